use super::{Plane, View};

/// One of the eight ways to turn and mirror a picture: transpose first, then flip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// Rows become columns.
    pub transpose: bool,
    /// Left becomes right.
    pub flip_x: bool,
    /// Top becomes bottom.
    pub flip_y: bool,
}

impl Orientation {
    /// All eight, starting with the one that changes nothing.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { transpose: bits & 4 != 0, flip_x: bits & 1 != 0, flip_y: bits & 2 != 0 })
    }

    /// Whether it changes nothing.
    pub fn is_upright(self) -> bool {
        self == Self::default()
    }

    /// The size of a picture after turning, and equally before.
    pub fn size(self, (width, height): (usize, usize)) -> (usize, usize) {
        if self.transpose { (height, width) } else { (width, height) }
    }

    /// Turns a plane.
    pub fn apply<T: Copy>(self, plane: View<T>) -> Plane<T> {
        if self.is_upright() {
            return plane.to_plane();
        }
        let (width, height) = self.size((plane.width(), plane.height()));
        Plane::from_fn(width, height, |x, y| {
            let x = if self.flip_x { width - 1 - x } else { x };
            let y = if self.flip_y { height - 1 - y } else { y };
            if self.transpose { plane.at(y, x) } else { plane.at(x, y) }
        })
    }
}
