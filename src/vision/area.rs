use super::View;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The left column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// Its width and height.
    pub size: (usize, usize),
}

impl Area {
    /// All of a picture of this size.
    pub fn whole(size: (usize, usize)) -> Self {
        Self { x: 0, y: 0, size }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.size.0).max(other.x + other.size.0);
        let bottom = (self.y + self.size.1).max(other.y + other.size.1);
        Self { x, y, size: (right - x, bottom - y) }
    }

    /// What lies inside a picture's black borders; None if all of it is black.
    pub fn lit(luma: View<u8>) -> Option<Self> {
        // Means, since compression rings into a border.
        let span = |sums: Vec<usize>, count: usize| {
            let is_lit = |sum: &usize| *sum > 24 * count;
            let (first, last) = (sums.iter().position(is_lit)?, sums.iter().rposition(is_lit)?);
            Some((first, last + 1 - first))
        };
        let mut columns = vec![0; luma.width()];
        for row in luma.rows() {
            columns.iter_mut().zip(row).for_each(|(sum, &sample)| *sum += usize::from(sample));
        }
        let rows = luma.rows().map(|row| row.iter().map(|&sample| usize::from(sample)).sum()).collect();
        let ((x, width), (y, height)) = (span(columns, luma.height())?, span(rows, luma.width())?);
        Some(Self { x, y, size: (width, height) })
    }
}
