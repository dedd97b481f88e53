use tweenpick::vision::{Plane, Pyramid, View, filter};

#[test]
fn halving_averages_blocks_and_keeps_odd_edges() {
    let padded = [0, 10, 100, 255, 20, 30, 200, 255, 7, 9, 50];
    assert_eq!(filter::halve(View::new(&padded, 3, 3, 4)), Plane::from_vec(2, 2, vec![15, 150, 8, 50]));
}

#[test]
fn softening_an_impulse_gives_the_binomial_kernel() {
    let impulse = Plane::from_fn(3, 3, |x, y| if (x, y) == (1, 1) { 160 } else { 0 });
    assert_eq!(filter::soften(impulse.view()).data(), [10, 20, 10, 20, 40, 20, 10, 20, 10]);
}

#[test]
fn a_blur_keeps_the_total_and_has_the_width_asked_for() {
    for sigma in [0.7, 1.0, 2.5, 6.0] {
        let impulse = Plane::from_fn(41, 41, |x, y| f32::from((x, y) == (20, 20)));
        let blurred = filter::blur(impulse.view(), sigma);
        let cells = || blurred.data().iter().enumerate();
        let spread: f32 = cells().map(|(index, weight)| weight * ((index % 41) as f32 - 20.0).powi(2)).sum();
        assert!((blurred.data().iter().sum::<f32>() - 1.0).abs() < 1e-4);
        assert!((spread.sqrt() / sigma - 1.0).abs() < 0.06, "{sigma} came out as {}", spread.sqrt());
    }
}

#[test]
fn resizing_keeps_pixel_centres() {
    let ramp = Plane::from_vec(2, 1, vec![0.0, 4.0]);
    assert_eq!(filter::resize(ramp.view(), 4, 1, 2.0).data(), [0.0, 2.0, 6.0, 8.0]);
    let ramp = Plane::from_fn(120, 2, |x, _| x as f32);
    for factor in [1, 2, 3, 6] {
        let expected = Plane::from_fn(120 / factor, 1, |x, _| (x * factor) as f32 + (factor - 1) as f32 / 2.0);
        assert_eq!(filter::resize(ramp.view(), 120 / factor, 1, 1.0), expected);
    }
}

#[test]
fn a_pyramid_keeps_only_the_levels_asked_for() {
    let finest = Pyramid::level_within(1920, 1080, 480 * 270);
    let pyramid = Pyramid::new(Plane::filled(1920, 1080, 9).view(), finest);
    assert_eq!((pyramid.finest(), pyramid.coarsest()), (2, 6));
    assert_eq!([0, 2, 3, 9].map(|level| pyramid.level(level).height()), [270, 270, 135, 17]);
}
