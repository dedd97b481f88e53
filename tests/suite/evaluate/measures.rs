//! The measures against FFmpeg 5.1, scikit-image 0.26, SciPy 1.18 and NumPy, whose values are pinned.

use tweenpick::evaluate::{Lines, PSNR_OF_EQUALS, Spread, psnr, ssim, tau_b};
use tweenpick::vision::Plane;

use super::{ALPHA, TRUTH, assert_near};

/// A slot of alpha.mp4, FFmpeg's luma PSNR, and scikit-image's Gaussian SSIM with population covariance.
pub const PINNED: [(usize, f64, f64); 6] = [
    (2, 17.390539, 0.66168032),
    (7, 38.833385, 0.99477760),
    (10, 21.083815, 0.67469059),
    (13, 19.203028, 0.67481964),
    (17, 47.227173, 0.99813499),
    (27, 13.458580, 0.39847996),
];

#[test]
fn psnr_is_ffmpegs_and_ssim_is_scikit_images() {
    for (slot, wanted_psnr, wanted_ssim) in PINNED {
        let (truth, render) = (TRUTH[2 * slot + 1].luma.view(), ALPHA[2 * slot + 1].luma.view());
        assert_near(psnr(&[(truth, render)], 255), wanted_psnr, 1e-5);
        assert_near(ssim(truth, render, 255), wanted_ssim, 1e-5);

        let [truth, render] = [truth, render].map(|plane| plane.map(|sample| u16::from(sample) * 257));
        assert_near(psnr(&[(truth.view(), render.view())], 65535), wanted_psnr, 1e-5);
        assert_near(ssim(truth.view(), render.view(), 65535), wanted_ssim, 1e-5);
        assert_eq!(psnr(&[(truth.view(), truth.view())], 65535), PSNR_OF_EQUALS);
    }
}

#[test]
fn chamfer_distance_is_that_of_scipys_distance_transform() {
    let [one, other] =
        [&TRUTH[21], &ALPHA[27]].map(|frame| Lines::from_mask(frame.luma.view().map(|y| u8::from(y < 60)).view()));
    assert_near(one.distance(&other), 0.000_224_069_370_878, 1e-12);
    assert_eq!(one.distance(&one), 0.0);
}

#[test]
fn a_lost_line_counts_a_diagonal_per_pixel() {
    let [line, blank] =
        [3, 99].map(|column| Lines::from_mask(Plane::from_fn(40, 30, |x, _| u8::from(x == column)).view()));
    assert_near(line.distance(&blank), 30.0 / (2.0 * 40.0 * 30.0), 1e-12);
    assert_eq!(blank.distance(&blank), 0.0);
}

#[test]
fn tau_b_is_scipys_ties_included() {
    let tau = |x: &[u8], y: &[u8]| tau_b(&Vec::from_iter(x.iter().zip(y).map(|(&x, &y)| (x.into(), y.into()))));
    assert_near(tau(&[1, 2, 3, 4, 5], &[3, 1, 2, 5, 4]), 0.4, 1e-12);
    assert_near(tau(&[1, 1, 3, 4, 4, 6], &[2, 1, 2, 2, 6, 5]), 0.640_512_615_220_348_6, 1e-12);
    assert_near(tau(&[12, 2, 1, 12, 2], &[1, 4, 7, 1, 0]), -0.471_404_520_791_031_6, 1e-12);
    assert_near(tau(&[1, 2, 3], &[3, 3, 1]), -0.816_496_580_927_726, 1e-12);
    assert_eq!([tau(&[1, 2], &[3, 3]), tau(&[1], &[1]), tau(&[], &[])], [None; 3]);
}

#[test]
fn a_box_has_numpys_quartiles() {
    let spread = Spread::of(vec![1.0, 0.4, -0.8, 0.6, 0.2, 0.6, 0.8, 0.4, 1.0, 0.6]).unwrap();
    spread.quartiles.into_iter().zip([0.4, 0.6, 0.75]).for_each(|(value, wanted)| assert_near(value, wanted, 1e-12));
    assert_eq!((spread.whiskers, spread.outliers), ([0.2, 1.0], vec![-0.8]));
}
