//! A shard is a playable video with a trailer that players skip. The trailer holds what merging needs:
//!
//! ```text
//! each packet's exact times | the journal | the manifest, as JSON | the manifest's length | MAGIC
//! ```

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::{Record, records};
use crate::error::{Error, InFile, Result};
use crate::media::{Excerpt, Format, Packet, PacketTimes};
use crate::pipeline::timeline::Timeline;
use crate::pipeline::{Job, Shard};
use crate::report::RunInfo;

/// Its last byte is the trailer's version.
const MAGIC: &[u8; 16] = b"tweenpick shard1";
const TIMES_BYTES: u64 = size_of::<PacketTimes>() as u64;

/// What a shard is a part of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub shard: Shard,
    /// Equal for shards with the same inputs and options.
    pub job: String,
    pub run: RunInfo,
    /// Absolute, since merging may happen in another folder.
    pub source: std::ffi::OsString,
    pub excerpt: Excerpt,
    pub drop_unsupported: bool,
    pub time_base: (i32, i32),
    pub rate: (i32, i32),
    pub packets: u64,
    journal_bytes: u64,
}

impl Manifest {
    pub fn new(job: &Job, shard: Shard, job_id: String, run: &RunInfo, timeline: &Timeline, excerpt: Excerpt) -> Self {
        Self {
            shard,
            job: job_id,
            run: run.clone(),
            source: std::path::absolute(&job.source).unwrap_or_else(|_| job.source.clone()).into(),
            excerpt,
            drop_unsupported: job.drop_unsupported,
            time_base: (timeline.time_base.0, timeline.time_base.1),
            rate: (timeline.rate.0, timeline.rate.1),
            packets: 0,
            journal_bytes: 0,
        }
    }
}

/// Makes a muxed video, which will be named `path`, a shard.
pub(super) fn append_trailer(
    video: File,
    format: Format,
    manifest: &Manifest,
    packets: impl Iterator<Item = Result<Packet>>,
    mut journal: File,
    path: &Path,
) -> Result<()> {
    let times = packets.map(|packet| packet.map(|packet| packet.times())).collect::<Result<Vec<_>>>()?;
    let write = || {
        let manifest =
            Manifest { packets: times.len() as u64, journal_bytes: journal.metadata()?.len(), ..manifest.clone() };
        let text = serde_json::to_vec(&manifest)?;
        let ending = [&text[..], &(text.len() as u64).to_le_bytes(), MAGIC].concat();
        let length = manifest.packets * TIMES_BYTES + manifest.journal_bytes + ending.len() as u64;
        let mut out = BufWriter::new(video);
        out.write_all(&format.padding_header(length).expect("the job's format was checked"))?;
        times.iter().flatten().try_for_each(|time| out.write_all(&time.to_le_bytes()))?;
        io::copy(&mut journal, &mut out)?;
        out.write_all(&ending).and_then(|()| out.flush())
    };
    write().in_file(path)
}

/// A shard whose trailer has been found.
pub(super) struct ShardFile {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Where the trailer starts.
    start: u64,
}

impl ShardFile {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(|cause| Error::file(path, format!("cannot be read: {cause}")))?;
        let mut find = || {
            let (mut length, mut magic) = ([0; 8], [0; MAGIC.len()]);
            let end = file.seek(SeekFrom::End(-((length.len() + magic.len()) as i64))).ok()?;
            file.read_exact(&mut length)
                .and_then(|()| file.read_exact(&mut magic))
                .ok()
                .filter(|()| magic == *MAGIC)?;
            let length = u64::from_le_bytes(length);
            let start = file.seek(SeekFrom::Start(end.checked_sub(length)?)).ok()?;
            let manifest: Manifest = serde_json::from_reader(BufReader::new((&mut file).take(length))).ok()?;
            let start =
                start.checked_sub(manifest.journal_bytes)?.checked_sub(manifest.packets.checked_mul(TIMES_BYTES)?)?;
            Some(Self { path: path.to_owned(), manifest, start })
        };
        find().ok_or_else(|| {
            Error::file(path, "is not a shard from `assemble --shard`, or was cut short or remuxed since")
        })
    }

    fn read_from(&self, offset: u64) -> Result<File> {
        let mut file = File::open(&self.path).in_file(&self.path)?;
        file.seek(SeekFrom::Start(self.start + offset)).in_file(&self.path)?;
        Ok(file)
    }

    /// Of each packet, in order. The container may have rounded them.
    pub fn times(&self) -> Result<impl Iterator<Item = Result<PacketTimes>>> {
        let mut file = BufReader::new(self.read_from(0)?);
        Ok((0..self.manifest.packets).map(move |_| {
            let mut times = [[0; 8]; 3];
            file.read_exact(times.as_flattened_mut()).in_file(&self.path).map(|()| times.map(i64::from_le_bytes))
        }))
    }

    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>>> {
        Ok(records(self.read_from(self.manifest.packets * TIMES_BYTES)?.take(self.manifest.journal_bytes), &self.path))
    }
}
