//! Which render frame belongs to which slot, judged by the pictures alone.
//!
//! A render's copies of the source frames are its *anchors*. `probe` finds the first few, and from them the
//! render's geometry, colours and ratio. A `Tracker` then follows the anchors through the clip, and offers the
//! frames between two of them as that slot's inbetweens.

mod brightness;
mod cadence;
mod cells;
mod comparison;
mod geometry;
mod mark;
mod probe;
mod search;
mod signature;
mod story;
mod tone;
mod tracker;
mod window;

pub use geometry::Geometry;
pub(crate) use mark::{Mark, Marks};
pub use probe::Unusable;
pub(crate) use probe::{Calibration, Hints, Opening, probe};
pub(crate) use signature::{Grid, Signature};
pub use story::{Slip, Story};
pub(crate) use tone::Tone;
pub(crate) use tracker::{BRIDGE, Offer, Tracker};
pub(crate) use window::{Arrival, Footage, Window};
