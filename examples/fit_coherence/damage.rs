//! Ways to spoil a sound inbetween. The fit must rank each below what it was made from, and so must the tests.

use tweenpick::vision::filter::{blur, resize};
use tweenpick::vision::flow::Flow;
use tweenpick::vision::{PictureBuf, Plane};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A Gaussian blur of `sigma` pixels.
pub fn blurred(picture: &PictureBuf, sigma: f32) -> PictureBuf {
    let soft = softened(picture, sigma);
    repainted(picture, |x, y, _| soft.at(x, y))
}

/// An unsharp mask.
pub fn sharpened(picture: &PictureBuf, amount: f32) -> PictureBuf {
    let soft = softened(picture, 1.0);
    repainted(picture, |x, y, luma| luma + amount * (luma - soft.at(x, y)))
}

/// Noise with a deviation of about `strength` grey levels, in grains of `size` pixels.
pub fn noisy(picture: &PictureBuf, strength: f32, size: usize) -> PictureBuf {
    let noise = random_field(picture, size, 1);
    repainted(picture, |x, y, luma| luma + strength * noise.at(x, y))
}

/// Straight lines made to wander by about `reach` pixels.
pub fn wobbly(picture: &PictureBuf, reach: f32) -> PictureBuf {
    let flow = Flow { x: random_field(picture, 24, 2), y: random_field(picture, 24, 3) }.scaled(reach);
    let moved = flow.warp_sharp(picture.luma.view());
    repainted(picture, |x, y, _| moved.at(x, y))
}

/// A band from the middle down, slid `shift` pixels sideways and six times as high.
pub fn torn(picture: &PictureBuf, shift: usize) -> PictureBuf {
    let (luma, height) = (&picture.luma, picture.luma.height());
    let band = height / 2..height / 2 + 6 * shift;
    repainted(picture, |x, y, own| if band.contains(&y) { luma.at(x.saturating_sub(shift), y).into() } else { own })
}

/// The square of `side` pixels around `centre`, painted over with its own mean.
pub fn erased(picture: &PictureBuf, centre: [usize; 2], side: usize) -> PictureBuf {
    let [columns, rows] = centre.map(|middle| middle - side / 2..middle - side / 2 + side);
    let square = picture.luma.view().crop(columns.start, rows.start, side, side);
    let mean = square.rows().flatten().map(|&luma| f32::from(luma)).sum::<f32>() / (side * side) as f32;
    repainted(picture, |x, y, own| if columns.contains(&x) && rows.contains(&y) { mean } else { own })
}

/// The picture with `paint(x, y, luma)` as its luma.
pub fn repainted(picture: &PictureBuf, paint: impl Fn(usize, usize, f32) -> f32) -> PictureBuf {
    let luma = &picture.luma;
    let luma = Plane::from_fn(luma.width(), luma.height(), |x, y| (paint(x, y, luma.at(x, y).into()) + 0.5) as u8);
    PictureBuf { luma, chroma: picture.chroma.clone() }
}

fn softened(picture: &PictureBuf, sigma: f32) -> Plane<f32> {
    blur(picture.luma.view().map(f32::from).view(), sigma)
}

/// Values around 0 with a deviation of about 1, which vary over `size` pixels.
fn random_field(picture: &PictureBuf, size: usize, seed: u64) -> Plane<f32> {
    let (width, height) = (picture.luma.width(), picture.luma.height());
    let coarse = Plane::from_fn(width.div_ceil(size), height.div_ceil(size), |x, y| {
        let dice = xxh3_64_with_seed(&((y * width + x) as u64).to_le_bytes(), seed).to_le_bytes();
        (dice.iter().map(|&die| f32::from(die)).sum::<f32>() - 1020.0) / 209.0
    });
    resize(coarse.view(), width, height, if size > 1 { 1.5 } else { 1.0 })
}
