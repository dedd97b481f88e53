use super::simd::vectorised;

/// One channel of a picture, borrowed. Rows may be padded, as a decoder's are.
#[derive(Clone, Copy, Debug)]
pub struct View<'a, T> {
    data: &'a [T],
    width: usize,
    height: usize,
    stride: usize,
}

impl<'a, T> View<'a, T> {
    /// Views `data` as rows that start `stride` samples apart.
    ///
    /// # Panics
    /// If the rows overlap or do not fit in `data`.
    pub fn new(data: &'a [T], width: usize, height: usize, stride: usize) -> Self {
        assert!(width <= stride && (height == 0 || (height - 1) * stride + width <= data.len()));
        Self { data, width, height, stride }
    }

    /// Samples in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// Samples from the start of one row to the start of the next.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Every sample from the first on, padding included.
    #[inline]
    pub fn data(&self) -> &'a [T] {
        self.data
    }

    /// Row `y`, without padding.
    #[inline]
    pub fn row(&self, y: usize) -> &'a [T] {
        &self.data[y * self.stride..][..self.width]
    }

    /// The rows from top to bottom.
    #[inline]
    pub fn rows(self) -> impl ExactSizeIterator<Item = &'a [T]> {
        (0..self.height).map(move |y| self.row(y))
    }

    /// The rectangle whose top left corner is (`x`, `y`).
    pub fn crop(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        assert!(x + width <= self.width && y + height <= self.height);
        Self::new(&self.data[y * self.stride + x..], width, height, self.stride)
    }
}

impl<T: Copy> View<'_, T> {
    /// The sample in column `x` of row `y`.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> T {
        self.data[y * self.stride + x]
    }

    /// A new plane of `convert` applied to each sample.
    #[inline]
    pub fn map<U>(&self, mut convert: impl FnMut(T) -> U) -> Plane<U> {
        let mut data = Vec::with_capacity(self.width * self.height);
        for row in self.rows() {
            data.extend(row.iter().map(|&sample| convert(sample)));
        }
        Plane::from_vec(self.width, self.height, data)
    }

    /// An owned copy.
    pub fn to_plane(&self) -> Plane<T> {
        self.map(|sample| sample)
    }
}

/// One channel of a picture, owned, with no padding between rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plane<T> {
    data: Vec<T>,
    width: usize,
    height: usize,
}

impl<T> Plane<T> {
    /// Takes `data` as rows of `width` samples.
    ///
    /// # Panics
    /// If `data` is not `width × height` long.
    pub fn from_vec(width: usize, height: usize, data: Vec<T>) -> Self {
        assert_eq!(data.len(), width * height);
        Self { data, width, height }
    }

    /// A plane of `sample(x, y)`.
    #[inline]
    pub fn from_fn(width: usize, height: usize, mut sample: impl FnMut(usize, usize) -> T) -> Self {
        let mut data = Vec::with_capacity(width * height);
        for y in 0..height {
            data.extend((0..width).map(|x| sample(x, y)));
        }
        Self { data, width, height }
    }

    /// Borrows the plane.
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View { data: &self.data, width: self.width, height: self.height, stride: self.width }
    }

    /// Samples in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// All samples, row after row.
    #[inline]
    pub fn data(&self) -> &[T] {
        &self.data
    }

    /// All samples, row after row.
    #[inline]
    pub fn data_mut(&mut self) -> &mut [T] {
        &mut self.data
    }

    /// Gives up the samples.
    pub fn into_vec(self) -> Vec<T> {
        self.data
    }

    /// Row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.data[y * self.width..][..self.width]
    }

    /// Row `y`.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.data[y * self.width..][..self.width]
    }
}

impl<T: Copy> Plane<T> {
    /// A plane of one value.
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { data: vec![value; width * height], width, height }
    }

    /// The sample in column `x` of row `y`.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> T {
        self.data[y * self.width + x]
    }
}

/// How a video stores a sample: `u8` up to 8 bits, `u16` up to 16.
pub trait Sample: bytemuck::Pod + Default + Ord + Send + Sync + Into<u32> + Into<f32> {
    /// Narrows a value that is known to fit.
    fn narrow(value: u32) -> Self;
}

impl Sample for u8 {
    #[inline(always)]
    fn narrow(value: u32) -> Self {
        value as u8
    }
}

impl Sample for u16 {
    #[inline(always)]
    fn narrow(value: u32) -> Self {
        value as u16
    }
}

/// A frame as the analyses see it: 8-bit luma and two colour-difference planes.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// The stored luma of a YUV frame, or the grey of an RGB one.
    pub luma: View<'a, u8>,
    /// Cb and Cr, centred on 128. They cover the same area as `luma`, at any size no larger.
    pub chroma: [View<'a, u8>; 2],
}

/// An owned [`Picture`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PictureBuf {
    /// See [`Picture::luma`].
    pub luma: Plane<u8>,
    /// See [`Picture::chroma`].
    pub chroma: [Plane<u8>; 2],
}

impl PictureBuf {
    /// A colourless picture.
    pub fn grey(luma: Plane<u8>) -> Self {
        let neutral = Plane::filled(luma.width().div_ceil(2), luma.height().div_ceil(2), 128);
        Self { luma, chroma: [neutral.clone(), neutral] }
    }

    /// Converts red, green and blue planes. The grey is OpenCV's, which the FMIS scores are defined on.
    pub fn from_rgb([red, green, blue]: [View<u8>; 3]) -> Self {
        let mix = |[r, g, b]: [i32; 3], bias: i32| {
            let mut plane = Plane::filled(red.width(), red.height(), 0);
            for y in 0..red.height() {
                let samples = plane.row_mut(y).iter_mut().zip(red.row(y)).zip(green.row(y)).zip(blue.row(y));
                vectorised(
                    #[inline(always)]
                    || {
                        for (((mixed, &red), &green), &blue) in samples {
                            let sum = r * i32::from(red) + g * i32::from(green) + b * i32::from(blue);
                            *mixed = ((sum + (bias << 15) + 16384) >> 15).min(255) as u8;
                        }
                    },
                );
            }
            plane
        };
        Self {
            luma: mix([9798, 19235, 3735], 0),
            chroma: [mix([-5529, -10855, 16384], 128), mix([16384, -13720, -2664], 128)],
        }
    }

    /// Borrows the picture.
    pub fn picture(&self) -> Picture<'_> {
        Picture { luma: self.luma.view(), chroma: [self.chroma[0].view(), self.chroma[1].view()] }
    }
}
