//! Joins shards into the output and reports of one plain run.

use std::path::{Path, PathBuf};

use super::shard::{Manifest, ShardFile};
use super::workspace::Workspace;
use super::{Destinations, fingerprint};
use crate::error::{Error, Result};
use crate::media::{Container, Format, Muxer, Passthrough, VideoPackets};
use crate::pipeline::{Cancel, Progress};
use crate::report::Summary;

/// The shards of one job, and what to make of them. Start from [`Merge::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merge {
    /// All of them, in any order.
    pub shards: Vec<PathBuf>,
    /// The video to write.
    pub output: PathBuf,
    /// Reports to write, over all shards.
    pub reports: Vec<PathBuf>,
    /// Where the source is now, if it has moved. Its other streams are copied from there.
    pub source: Option<PathBuf>,
    /// Replace outputs that exist.
    pub overwrite: bool,
    /// Leave out streams that the output's container cannot hold, instead of refusing.
    pub drop_unsupported: bool,
    /// Stops the merge.
    pub cancel: Cancel,
}

impl Merge {
    /// A merge of `shards` into `output`, with no reports.
    pub fn new(shards: impl IntoIterator<Item = impl Into<PathBuf>>, output: impl Into<PathBuf>) -> Self {
        let shards = shards.into_iter().map(Into::into).collect();
        Self {
            shards,
            output: output.into(),
            reports: Vec::new(),
            source: None,
            overwrite: false,
            drop_unsupported: false,
            cancel: Cancel::default(),
        }
    }

    /// Joins the shards without encoding again, and puts the source's other streams back.
    pub fn run(&self, progress: &dyn Progress) -> Result<Summary> {
        let Container::Muxed(format) = Container::of(&self.output)? else {
            return Err(Error::Settings("shards can only be merged into a video file such as .mkv or .mp4".to_owned()));
        };
        let shards = self.complete_set()?;
        let manifest = &shards[0].manifest;
        let source = self.find_source(manifest)?;
        let inputs = self
            .shards
            .iter()
            .chain([&source])
            .map(PathBuf::as_path)
            .chain(manifest.run.renders.iter().map(|render| Path::new(&render.path)));
        let destinations = Destinations::check(Some(&self.output), &self.reports, self.overwrite, inputs)?;
        let (mut workspace, _) =
            Workspace::open(destinations.workspace(), Some(&self.output), "merge", false, progress)?;
        let muxed = workspace.file("muxed");
        let others = Passthrough::plan(
            &source,
            &self.output,
            format,
            manifest.excerpt,
            self.drop_unsupported || manifest.drop_unsupported,
            &muxed,
        )?;
        others.iter().flat_map(|others| &others.warnings).for_each(|warning| progress.warning(warning));
        self.join(&shards, &muxed, format, others.as_ref())?;
        let records = shards.iter().flat_map(|shard| {
            let (records, failure) =
                shard.records().map_or_else(|error| (None, Some(Err(error))), |records| (Some(records), None));
            records.into_iter().flatten().chain(failure)
        });
        let summary = destinations.write_reports(&manifest.run, records, &self.cancel)?;
        destinations.publish_video(&muxed)?;
        workspace.complete(0);
        Ok(summary)
    }

    /// The shards in order, if they are all of one job and each is there once.
    fn complete_set(&self) -> Result<Vec<ShardFile>> {
        let mut shards = self.shards.iter().map(|path| ShardFile::open(path)).collect::<Result<Vec<_>>>()?;
        let kin = |shard: &ShardFile| (shard.manifest.job.clone(), shard.manifest.shard.count);
        let usual =
            shards.iter().rev().max_by_key(|shard| shards.iter().filter(|other| kin(other) == kin(shard)).count());
        let usual = usual.ok_or_else(|| Error::Settings("there are no shards to merge".to_owned()))?;
        if let Some(foreign) = shards.iter().find(|shard| kin(shard) != kin(usual)) {
            let cause = format!(
                "is a shard of another job than {}: its inputs, options or number of shards differ",
                usual.path.display()
            );
            return Err(Error::file(&foreign.path, cause));
        }
        let count = usual.manifest.shard.count;
        shards.sort_by_key(|shard| shard.manifest.shard.index);
        if let Some([first, again]) = shards.windows(2).find(|pair| pair[0].manifest.shard == pair[1].manifest.shard) {
            return Err(Error::file(
                &again.path,
                format!("repeats shard {}/{count}, which {} is too", first.manifest.shard.index, first.path.display()),
            ));
        }
        match (1..=count)
            .find(|&index| shards.get(index as usize - 1).is_none_or(|shard| shard.manifest.shard.index != index))
        {
            Some(missing) => {
                Err(Error::Job(format!("shard {missing}/{count} is missing; {} of {count} were given", shards.len())))
            }
            None => Ok(shards),
        }
    }

    fn find_source(&self, manifest: &Manifest) -> Result<PathBuf> {
        let known = [PathBuf::from(&manifest.source), PathBuf::from(&manifest.run.source.path)];
        let places = self.source.as_ref().map_or(&known[..], std::slice::from_ref);
        let found =
            places.iter().find(|path| fingerprint(path).is_ok_and(|found| found == manifest.run.source.fingerprint));
        found.cloned().ok_or_else(|| {
            Error::file(&places[0], "is missing or is not the source of these shards; say where that is with --source")
        })
    }

    fn join(&self, shards: &[ShardFile], muxed: &Path, format: Format, others: Option<&Passthrough>) -> Result<()> {
        // With more shards than frames, some are empty.
        let filled: Vec<_> = shards.iter().filter(|shard| shard.manifest.packets > 0).collect();
        let first = filled.first().ok_or_else(|| Error::Job("the shards hold no frames".to_owned()))?;
        let model = VideoPackets::open(&first.path)?;
        let parameters = model.parameters(first.manifest.time_base.into(), first.manifest.rate.into());
        let mut muxer = Muxer::create(muxed, &self.output, format, &parameters, others)?;
        for shard in filled {
            let mut packets = VideoPackets::open(&shard.path)?;
            if packets.headers() != model.headers() {
                return Err(Error::file(
                    &shard.path,
                    "was encoded differently from the first shard, probably by another version of FFmpeg",
                ));
            }
            for times in shard.times()? {
                let mut packet = self.cancel.check().and_then(|()| packets.expect_next())?;
                packet.set_times(times?);
                muxer.write(packet)?;
            }
        }
        muxer.finish()
    }
}
