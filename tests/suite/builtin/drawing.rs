use tweenpick::vision::drawing::Drawing;
use tweenpick::vision::{PictureBuf, Plane};

use super::scene::Dice;

fn drawing(width: usize, height: usize, grey: impl FnMut(usize, usize) -> u8) -> Drawing {
    Drawing::new(PictureBuf::grey(Plane::from_fn(width, height, grey)).picture())
}

#[test]
fn a_drawn_line_gives_one_stroke_on_the_line() {
    for thickness in 1..=4 {
        let mut dice = Dice(1);
        let on_line = |x: usize, y: usize| (0..thickness).contains(&x.wrapping_sub(30 + y / 3));
        let lines = drawing(96, 64, |x, y| if on_line(x, y) { 20 } else { 200 } + dice.between(0.0, 4.0) as u8).lines;
        for y in 0..64 {
            let strokes = lines.row(y).chunk_by(|a, b| a == b).filter(|run| run[0] != 0).count();
            assert_eq!(strokes, 1, "row {y} of a line {thickness} thick");
            assert!((0..96).all(|x| !on_line(x, y) || lines.at(x, y) == 255));
        }
    }
}

#[test]
fn grain_makes_no_lines() {
    let mut dice = Dice(2);
    let drawing = drawing(96, 64, |_, _| dice.between(120.0, 128.0) as u8);
    assert!(drawing.lines.data().iter().all(|&line| line == 0));
    assert_eq!(drawing.pieces.list.len(), 1);
}

#[test]
fn a_narrow_gap_in_an_outline_does_not_leak() {
    let same_piece = |gap: usize| {
        let outline = |x: usize, y: usize| (29..=30).contains(&x.abs_diff(80).max(y.abs_diff(60)));
        let in_gap = |x: usize, y: usize| y < 60 && (70..70 + gap).contains(&x);
        let labels = drawing(160, 120, |x, y| if outline(x, y) && !in_gap(x, y) { 0 } else { 230 }).pieces.labels;
        labels.at(80, 60) == labels.at(5, 5)
    };
    assert_eq!([0, 2, 5, 16].map(same_piece), [false, false, false, true]);
}

#[test]
fn pieces_find_their_partners_by_colour_and_shape() {
    let shapes = |boxes: [([usize; 4], u8); 3]| {
        drawing(320, 180, |x, y| {
            let within =
                |[left, top, width, height]: [usize; 4]| x.wrapping_sub(left) < width && y.wrapping_sub(top) < height;
            boxes.iter().find(|shape| within(shape.0)).map_or(220, |shape| shape.1)
        })
    };
    let a = shapes([([20, 20, 30, 30], 60), ([120, 20, 30, 30], 150), ([200, 100, 60, 16], 60)]);
    let c = shapes([([130, 30, 30, 30], 60), ([30, 25, 30, 30], 150), ([40, 120, 60, 16], 60)]);
    let guide = a.guide(&a.matches(&c));
    let shifts = [(35, 35), (135, 35), (230, 108), (300, 10)].map(|(x, y)| guide.at(x, y));
    assert_eq!(shifts, [[110.0, 10.0], [-90.0, 5.0], [-160.0, 20.0], [0.0, 0.0]]);
}

#[test]
fn pieces_cover_a_picture_of_any_size() {
    for (width, height) in [(1, 1), (2, 1), (1, 40), (33, 2), (97, 65), (1100, 600)] {
        let mut dice = Dice(3);
        let drawing = drawing(width, height, |_, _| dice.between(0.0, 255.0) as u8);
        let pieces = &drawing.pieces;
        assert!(pieces.list.iter().all(|piece| piece.area > 0));
        assert_eq!(pieces.list.iter().map(|piece| piece.area).sum::<usize>(), pieces.labels.data().len());
        assert!(drawing.matches(&drawing).iter().all(|found| found.from == found.to && found.shift == [0.0; 2]));
    }
}
