//! A triplet's annotation, in the layout of ATD-12K.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, InFile, Result};
use crate::evaluate::measure::Region;
use crate::score::Difficulty;

const MOST_BYTES: u64 = 1 << 20;

/// What the data set says about a triplet. Any part may be missing.
#[derive(Clone, Debug, Default)]
pub(super) struct Annotation {
    pub level: Option<Difficulty>,
    pub tags: Vec<String>,
    /// The region of interest's left and right, and its top and bottom, as shares of the picture.
    spans: Option<[[f64; 2]; 2]>,
}

#[derive(Deserialize)]
struct Stored {
    level: Option<f64>,
    image_size: Option<[f64; 2]>,
    #[serde(rename = "motion_RoI", alias = "motion_roi", alias = "motion_ROI")]
    region: Option<StoredRegion>,
    general_motion_type: Option<Tags>,
    behavior: Option<Tags>,
}

#[derive(Deserialize)]
struct StoredRegion {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a tag must be text or a list of texts")]
enum Tags {
    One(String),
    Several(Vec<String>),
}

impl Annotation {
    /// Reads `NAME/NAME.json`, or `NAME.json`, under `tree`.
    pub fn read(tree: &Path, name: &str) -> Result<Self> {
        let file = format!("{name}.json");
        let path = Some(tree.join(&file)).filter(|flat| flat.exists()).unwrap_or_else(|| tree.join(name).join(&file));
        let mut bytes = Vec::new();
        if File::open(&path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)).in_file(&path)? as u64
            > MOST_BYTES
        {
            return Err(Error::file(path, "is larger than the limit of 1 MiB for an annotation"));
        }
        let stored = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| cause.to_string());
        stored.and_then(Self::check).map_err(|cause| Error::file(path, format!("is not a valid annotation: {cause}")))
    }

    fn check(stored: Stored) -> std::result::Result<Self, String> {
        let levels = [(0.0, Difficulty::Easy), (1.0, Difficulty::Medium), (2.0, Difficulty::Hard)];
        let level = |level| {
            levels.into_iter().find(|known| known.0 == level).ok_or(format!("`level` is {level}, not 0, 1 or 2"))
        };
        let level = stored.level.map(level).transpose()?.map(|(_, level)| level);

        let spans = |StoredRegion { x, y, width, height }| {
            let size = stored.image_size.filter(|size| size[0] > 0.0 && size[1] > 0.0);
            let size = size.ok_or("`motion_RoI` needs an `image_size` above 0")?;
            let span =
                |start: f64, length: f64, whole: f64| [start, start + length].map(|at| (at / whole).clamp(0.0, 1.0));
            let spans = [span(x, width, size[0]), span(y, height, size[1])];
            spans
                .iter()
                .all(|[start, end]| start < end)
                .then_some(spans)
                .ok_or("`motion_RoI` covers nothing of `image_size`")
        };
        let spans = stored.region.map(spans).transpose()?;

        let listed = [stored.general_motion_type, stored.behavior].into_iter().flatten().flat_map(|tags| match tags {
            Tags::One(tag) => vec![tag],
            Tags::Several(tags) => tags,
        });
        let mut tags: Vec<_> = listed.map(|tag| tag.trim().to_lowercase()).filter(|tag| !tag.is_empty()).collect();
        tags.sort();
        tags.dedup();
        if level.is_none() && spans.is_none() && tags.is_empty() {
            return Err("it has no `level`, `motion_RoI`, `general_motion_type` or `behavior`".to_owned());
        }
        Ok(Self { level, tags, spans })
    }

    /// The region of interest in a picture of this size, to the nearest pixel and never empty.
    pub fn region(&self, (width, height): (usize, usize)) -> Option<Region> {
        let pixels = |span: [f64; 2], whole: usize| {
            let [start, end] = span.map(|share| (share * whole as f64).round() as usize);
            (start.min(whole - 1), (end - start).max(1))
        };
        let [across, down] = self.spans?;
        let ((x, width), (y, height)) = (pixels(across, width), pixels(down, height));
        Some(Region { x, y, width, height })
    }
}
