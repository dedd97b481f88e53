//! Measures every candidate of a corpus once.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use serde::Deserialize;
use tweenpick::media::{ReadOptions, Reader};
use tweenpick::score::coherence::Terms;
use tweenpick::score::{Key, Metric, Scorer};
use tweenpick::vision::{PictureBuf, Plane};

use crate::damage::{blurred, erased, noisy, sharpened, torn, wobbly};

pub type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// The moving slots of one clip.
pub struct Clip {
    pub name: String,
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub index: u64,
    /// In the order of their names.
    pub candidates: Vec<Candidate>,
    /// Inbetweens, each with a spoilt copy of it.
    pub spoilt: Vec<[Terms; 2]>,
}

pub struct Candidate {
    pub render: String,
    pub terms: Terms,
    pub frozen: bool,
    /// How far it is from the true frame.
    pub distance: f64,
}

#[derive(Deserialize)]
struct Row {
    slot: usize,
    kind: String,
    candidate: String,
    deep: f64,
}

impl Clip {
    pub fn measure(folder: &Path) -> Outcome<Self> {
        let mut distances = BTreeMap::<usize, BTreeMap<String, f64>>::new();
        let mut renders = BTreeMap::new();
        for row in csv::Reader::from_path(folder.join("truth.csv"))?.deserialize() {
            let Row { slot, kind, candidate, deep } = row?;
            if kind == "moving" {
                if !renders.contains_key(&candidate) {
                    renders.insert(candidate.clone(), pictures(&folder.join(format!("renders/{candidate}.mp4")))?);
                }
                distances.entry(slot).or_default().insert(candidate, deep);
            }
        }
        let (source, truth) = (pictures(&folder.join("source.mp4"))?, pictures(&folder.join("truth.mp4"))?);
        let scorer = Scorer::new(Metric::Coherence, Default::default());
        let mut slots = Vec::new();
        for (index, distances) in distances {
            let ends = [index, index + 1].map(|frame| source[frame].picture());
            let prepared = ends.map(|picture| scorer.prepare(picture));
            let [a, c] = [0, 1].map(|end| Key { picture: ends[end], prepared: &prepared[end] });
            let analysis = scorer.analyse_moving(a, c);
            let measure = |b: &PictureBuf| {
                let scored = scorer.score(&analysis, a, b.picture(), c, 0.5);
                (scored.terms.expect("coherence has terms"), scored.score.frozen)
            };
            // True frames and best renders take turns, so that both stay ahead of their spoilt copies.
            let (best, _) = distances.iter().min_by(|x, y| x.1.total_cmp(y.1)).expect("a slot has a row");
            let sound = &[&truth, &renders[best]][index % 2][2 * index + 1];
            let original = measure(sound).0;
            let mut spoilt = spoilt(sound, index / 2).map(|picture| [original, measure(&picture).0]).to_vec();
            // Nor may a poor candidate gain by a disguise.
            let any = &renders.values().nth(index % renders.len()).expect("a slot has a row")[2 * index + 1];
            let original = measure(any).0;
            spoilt.extend([noisy(any, 2.0, 1), sharpened(any, 0.8)].map(|picture| [original, measure(&picture).0]));
            let candidate = |(render, distance): (String, f64)| {
                let (terms, frozen) = measure(&renders[&render][2 * index + 1]);
                Candidate { render, terms, frozen, distance }
            };
            slots.push(Slot {
                index: index as u64,
                spoilt,
                candidates: distances.into_iter().map(candidate).collect(),
            });
        }
        Ok(Self { name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(), slots })
    }
}

/// Half of the kinds of damage, by turns.
fn spoilt(sound: &PictureBuf, turn: usize) -> [PictureBuf; 4] {
    let (width, height) = (sound.luma.width(), sound.luma.height());
    if turn.is_multiple_of(2) {
        [noisy(sound, 1.5, 1), sharpened(sound, 0.4), torn(sound, width / 80), blurred(sound, 0.7)]
    } else {
        let erased = erased(sound, [width / 2, height / 2], height / 6);
        [noisy(sound, 2.0, 3), sharpened(sound, 1.0), wobbly(sound, width as f32 / 400.0), erased]
    }
}

fn pictures(path: &Path) -> Outcome<Vec<PictureBuf>> {
    let mut reader = Reader::open(path, &ReadOptions::default())?;
    let mut pictures = Vec::new();
    while let Some(decoded) = reader.next_frame()? {
        let picture = decoded.frame.picture();
        let chroma: [Plane<u8>; 2] = picture.chroma.map(|plane| plane.to_plane());
        pictures.push(PictureBuf { luma: picture.luma.to_plane(), chroma });
    }
    Ok(pictures)
}
