//! How a render lined up, in words.

use std::fmt;

use super::Geometry;

/// A long render can slip in every other slot; the first few tell the story.
const LISTED: usize = 8;

/// A place where a render has more or fewer frames than its ratio calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slip {
    /// The slot in which it was noticed.
    pub slot: u64,
    /// Frames gained, or lost if negative.
    pub frames: i64,
}

/// How one render lined up with the source.
#[derive(Clone, Debug)]
pub struct Story {
    /// Render frames per source frame.
    pub ratio: f64,
    /// Where the source's first frame lies, or would lie, among the render's.
    pub offset: i64,
    /// The render's width and height.
    pub size: (usize, usize),
    /// The source's width and height.
    pub source_size: (usize, usize),
    /// Where the source's picture lies in the render's.
    pub geometry: Geometry,
    /// The first few slips.
    pub slips: Vec<Slip>,
    /// The number of slips.
    pub slip_count: u64,
    /// The number of slots seen.
    pub slots: u64,
    /// The number of slots with candidates.
    pub covered: u64,
    /// The number of slots without candidates although the source changes in them.
    pub missed: u64,
    /// The first few runs of missed slots, each from its first to its last.
    pub gaps: Vec<(u64, u64)>,
    /// The number of slots whose colours were corrected.
    pub recoloured: u64,
    /// The largest shift in brightness, in 8-bit codes, that inbetweens alone had.
    pub inbetween_shift: f32,
}

impl Story {
    pub(super) fn slipped(&mut self, slot: u64, frames: i64) {
        self.slip_count += 1;
        if self.slips.len() < LISTED {
            self.slips.push(Slip { slot, frames });
        }
    }

    pub(super) fn miss(&mut self, slot: u64) {
        self.missed += 1;
        let has_room = self.gaps.len() < LISTED;
        match self.gaps.last_mut() {
            Some((_, last)) if *last + 1 == slot => *last = slot,
            _ if has_room => self.gaps.push((slot, slot)),
            _ => {}
        }
    }

    /// Says where the render had no candidate, if that happened where it matters.
    pub fn gaps_in_words(&self) -> Option<String> {
        let runs = self
            .gaps
            .iter()
            .map(|&(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") });
        let unlisted = self.missed - self.gaps.iter().map(|(first, last)| last - first + 1).sum::<u64>();
        let noun = if self.missed == 1 { "slot" } else { "slots" };
        (self.missed > 0).then(|| format!("no candidate in {noun} {}", listed(runs, unlisted)))
    }

    pub(crate) fn corrections(&self) -> Vec<String> {
        let Geometry { area, orientation } = self.geometry;
        let size = |(width, height): (usize, usize)| format!("{width}x{height}");
        let mirrored = orientation.transpose ^ orientation.flip_x ^ orientation.flip_y;
        let shade = if self.inbetween_shift < 0.0 { "darker" } else { "brighter" };
        let corrections = [
            (area.size != self.size, format!("padding cropped from {} to {}", size(self.size), size(area.size))),
            (!orientation.is_upright(), if mirrored { "mirrored back" } else { "rotated back" }.to_owned()),
            (
                orientation.size(area.size) != self.source_size,
                format!("scaled from {} to {}", size(area.size), size(self.source_size)),
            ),
            (self.recoloured > 0, format!("colours matched in {} slots", self.recoloured)),
            (
                self.inbetween_shift != 0.0,
                format!("inbetweens alone were {:.1} codes {shade}", self.inbetween_shift.abs()),
            ),
        ];
        corrections.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
    }
}

fn listed(items: impl Iterator<Item = String>, unlisted: u64) -> String {
    let text = items.collect::<Vec<_>>().join(", ");
    match (text.is_empty(), unlisted) {
        (true, _) => "none".to_owned(),
        (false, 0) => text,
        (false, more) => format!("{text} and {more} more"),
    }
}

fn frames(count: i64) -> String {
    format!("{} frame{}", count.abs(), if count.abs() == 1 { "" } else { "s" })
}

/// Five indented lines.
impl fmt::Display for Story {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let uneven = if self.ratio.fract() == 0.0 { "" } else { ", so its inbetweens lie at uneven phases" };
        writeln!(out, "  factor       {}x{uneven}", (self.ratio * 1e4).round() / 1e4)?;
        match self.offset {
            0 => writeln!(out, "  offset       0: it starts with the source"),
            early @ 1.. => writeln!(out, "  offset       {early:+}: it has {} before the source starts", frames(early)),
            late => writeln!(out, "  offset       {late:+}: it lacks its first {}", frames(late)),
        }?;
        let slips = self.slips.iter().map(|slip| {
            format!("{} {} at slot {}", frames(slip.frames), if slip.frames < 0 { "lost" } else { "extra" }, slip.slot)
        });
        writeln!(out, "  slips        {}", listed(slips, self.slip_count - self.slips.len() as u64))?;
        writeln!(out, "  corrections  {}", listed(self.corrections().into_iter(), 0))?;
        write!(out, "  covered      {} of {} slots", self.covered, self.slots)?;
        self.gaps_in_words().map_or(Ok(()), |gaps| write!(out, "; {gaps}"))
    }
}
