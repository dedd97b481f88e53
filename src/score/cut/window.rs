//! Finds letterbox bars, whose edges stay put across any cut.

use crate::vision::View;

/// The part of a picture inside its letterbox or pillarbox.
#[derive(Clone, Copy)]
pub(super) struct Window {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
}

impl Window {
    /// Leaves out the outer lines that are alike in both pictures and largely black: subtitles may lie on a bar.
    pub fn inside_bars([a, c]: [View<u8>; 2]) -> Self {
        let black = a.at(0, 0);
        let inside = |lines: usize, length: usize, pair: &dyn Fn(usize, usize) -> [u8; 2]| {
            let is_bar = |&line: &usize| {
                let pairs = || (0..length).map(|along| pair(line, along));
                let blacks = || pairs().filter(|[a, _]| a.abs_diff(black) <= 1).count();
                black < 32 && pairs().all(|[a, c]| a.abs_diff(c) <= 3) && 3 * blacks() >= length
            };
            let bars = [(0..lines).take_while(is_bar).count(), (0..lines).rev().take_while(is_bar).count()];
            // Bars come in pairs. One more line goes, which holds the bar's edge.
            let bar = bars[0].max(bars[1]) + 1;
            if bars[0].min(bars[1]) > 0 && 8 * bar < 3 * lines { (bar, lines - 2 * bar) } else { (0, lines) }
        };
        let (y, height) = inside(a.height(), a.width(), &|y, x| [a.at(x, y), c.at(x, y)]);
        let (x, width) = inside(a.width(), height, &|x, row| [a.at(x, y + row), c.at(x, y + row)]);
        Self { x, y, width, height }
    }

    pub fn of<T>(self, plane: View<T>) -> View<T> {
        plane.crop(self.x, self.y, self.width, self.height)
    }
}
