//! ORB and the FMIS scores against OpenCV 5.1, whose values for the sample animation are pinned here.

use tweenpick::score::Metric;
use tweenpick::score::fmis::{Described, Pair, Params};
use tweenpick::vision::{Plane, orb};

use crate::support::{pictures, sample};

const FAMILY: [Metric; 4] = [Metric::Fmis, Metric::DaFmis, Metric::BaFmis, Metric::BdaFmis];

#[test]
fn keypoints_descriptors_and_sharpness_are_opencvs() {
    const FULL: [usize; 8] = [109, 90, 75, 63, 52, 44, 36, 31];
    // Frame, crop, keypoints per level, sums of x, y and angle, set descriptor bits, mean Laplacian.
    let pinned = [
        (0, [640, 360], FULL, [143913.12, 112111.83, 80353.9], 61378, 64.537700),
        (24, [640, 360], FULL, [171890.04, 113354.54, 83109.46], 61367, 62.274722),
        (40, [640, 360], FULL, [164534.52, 92895.94, 94721.37], 64187, 45.230139),
        (8, [333, 251], [109, 90, 75, 63, 52, 31, 16, 6], [79734.75, 75430.23, 77573.03], 57467, 48.846344),
    ];
    let source = pictures(&sample("source.mp4"));
    for (frame, [width, height], per_level, sums, bits, sharpness) in pinned {
        let luma = source[frame].luma.view().crop(0, 0, width, height);
        let orb::Features { keypoints, descriptors } = orb::detect(luma);
        assert_eq!(std::array::from_fn(|i| keypoints.iter().filter(|k| usize::from(k.level) == i).count()), per_level);
        for (index, wanted) in sums.into_iter().enumerate() {
            let sum: f64 = keypoints.iter().map(|k| f64::from([k.x, k.y, k.angle][index])).sum();
            assert!((sum - wanted).abs() < 0.02, "frame {frame}: {sum} is not {wanted}");
        }
        assert_eq!(descriptors.as_flattened().iter().map(|word| word.count_ones()).sum::<u32>(), bits);
        assert!((Described::new(luma).sharpness() - sharpness).abs() < 1e-6);
    }
}

#[test]
fn scores_are_opencvs() {
    // The slot of alpha.mp4; the four scores; the same with OpenCV's keypoints put in our order, which settles ties.
    let pinned = [
        (2, [665.0, 661.0, 997.5, 991.5], [666.0, 662.0, 999.0, 993.0]),
        (7, [413.0, 364.0, 619.5, 543.0], [413.0, 364.0, 619.5, 543.0]),
        (13, [81.0, 20.0, 117.34, 13.04], [81.0, 22.0, 117.34, 15.93]),
        (24, [686.0, 680.0, 1029.0, 1017.0], [688.0, 682.0, 1032.0, 1020.0]),
        (27, [-22.0, -133.0, -33.0, -211.5], [-22.0, -133.0, -33.0, -211.5]),
        (36, [479.0, 454.0, 718.5, 681.0], [481.0, 456.0, 721.5, 684.0]),
    ];
    let (source, render) = (pictures(&sample("source.mp4")), pictures(&sample("renders/alpha.mp4")));
    for (slot, opencv, reordered) in pinned {
        let [a, b, c] =
            [&source[slot], &render[2 * slot + 1], &source[slot + 1]].map(|f| Described::new(f.luma.view()));
        let triplet = Pair::new(&a, &c).triplet(&a, &b, &c);
        for ((metric, opencv), reordered) in FAMILY.into_iter().zip(opencv).zip(reordered) {
            let value = triplet.score(metric, Params::default()).value;
            assert!((value - opencv).abs() <= 4.0 && (value - reordered).abs() < 0.01, "{slot} {metric:?}: {value}");
        }
    }
}

#[test]
fn p_and_k_change_only_the_metrics_that_have_them() {
    let truth = pictures(&sample("truth.mp4"));
    let [a, b, c] = [8, 9, 10].map(|frame| Described::new(truth[frame].luma.view()));
    let triplet = Pair::new(&a, &c).triplet(&a, &b, &c);
    let values = |p, k| FAMILY.map(|metric| triplet.score(metric, Params { p, k }).value);
    let [fmis, da, ba, bda] = values(Some(1.0), 2.0);
    assert_eq!((da, bda), (fmis, ba));
    let [same, strict, doubled_bonus, _] = values(Some(0.001), 1.0);
    assert_eq!(same, fmis);
    assert!(strict < 0.0);
    assert!((doubled_bonus - fmis - 2.0 * (ba - fmis)).abs() < 0.01);

    let score = triplet.score(Metric::BdaFmis, Params::default());
    let [consistent, matched, unmatched, sharpness] =
        ["consistent", "matched", "unmatched", "sharpness"].map(|name| score.parts[name]);
    assert_eq!((consistent + matched + unmatched) as usize, b.keypoints().len());
    assert!(((2.0 * consistent + matched - unmatched) * (1.0 + sharpness / 2.0) - score.value).abs() < 0.01);
}

#[test]
fn flat_neighbours_leave_every_keypoint_unmatched_and_sharpness_whole() {
    let flat = Described::new(Plane::filled(640, 360, 90).view());
    let drawn = Described::new(pictures(&sample("source.mp4"))[0].luma.view());
    let pair = Pair::new(&flat, &flat);
    let value = |b| pair.score(&flat, b, &flat, Metric::BdaFmis, Params::default()).value;
    assert_eq!([value(&flat), value(&drawn)], [0.0, -750.0]);
}
