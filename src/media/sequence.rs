//! Finds the images of a sequence, given as a folder or a printf pattern.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::{Error, InFile, Result};
use crate::pending::folder_of;

const IMAGE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp"];

/// Whether `path` can be read only once.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path == Path::new("-") || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The files that an input consists of: a sequence's images, or else the path itself.
pub(crate) fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(Sequence::find(path)?.map_or_else(|| vec![path.to_owned()], |sequence| sequence.files))
}

/// An image file name with one `%d` or `%06d` in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    prefix: String,
    digits: usize,
    suffix: String,
}

impl Pattern {
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str().filter(|name| is_image(name))?;
        let (prefix, rest) = name.rsplit_once('%')?;
        let (digits, suffix) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { prefix: prefix.to_owned(), digits, suffix: suffix.to_owned() })
    }

    pub fn name(&self, number: u64) -> String {
        format!("{}{number:0digits$}{}", self.prefix, self.suffix, digits = self.digits)
    }

    pub(super) fn extension(&self) -> String {
        self.suffix.rsplit('.').next().unwrap_or_default().to_lowercase()
    }

    /// The number in a name that fits the pattern. Padding is ignored, since numbers outgrow it.
    pub fn number(&self, name: &str) -> Option<u64> {
        let rest = name.strip_prefix(&self.prefix)?;
        let (digits, suffix) = rest.split_at_checked(rest.len().checked_sub(self.suffix.len())?)?;
        let fits = suffix.eq_ignore_ascii_case(&self.suffix) && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|_| fits)
    }
}

/// Whether a file name has the extension of an image that we read.
pub(crate) fn is_image(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| IMAGE_EXTENSIONS.contains(&extension.to_lowercase().as_str()))
}

/// Splits a name around the last number before its extension.
fn split_number(name: &str) -> Option<((String, String), u64)> {
    let stem = name.rsplit_once('.')?.0;
    let end = stem.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    let prefix = stem[..end].trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some(((prefix.to_lowercase(), name[end..].to_lowercase()), stem[prefix.len()..end].parse().ok()?))
}

/// Numbered images, in order.
pub(super) struct Sequence {
    pub files: Vec<PathBuf>,
    /// Says which numbers are missing, if any are.
    pub gaps: Option<String>,
}

impl Sequence {
    /// None if `path` is neither a folder nor a pattern.
    pub fn find(path: &Path) -> Result<Option<Self>> {
        let (folder, pattern) = match Pattern::parse(path) {
            _ if path.is_dir() => (path, None),
            Some(pattern) if !path.exists() => (folder_of(path), Some(pattern)),
            _ => return Ok(None),
        };
        let mut groups: BTreeMap<(String, String), Vec<(u64, PathBuf)>> = BTreeMap::new();
        for entry in folder.read_dir().in_file(path)? {
            let entry = entry.in_file(path)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let found = match &pattern {
                Some(pattern) => pattern.number(&name).map(|number| (Default::default(), number)),
                None => split_number(&name).filter(|_| is_image(&name) && !name.starts_with('.')),
            };
            if let Some((group, number)) = found {
                groups.entry(group).or_default().push((number, entry.path()));
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(Vec::len);
        let mut images =
            groups.pop().ok_or_else(|| Error::file(path, "holds no numbered PNG, JPEG, TIFF or WebP images"))?;
        images.sort();
        let name = |image: &(u64, PathBuf)| image.1.file_name().unwrap_or_default().display().to_string();
        if let Some(rival) = groups.last().filter(|rival| 2 * rival.len() > images.len()) {
            let (one, other) = (name(&images[0]), name(&rival[0]));
            return Err(Error::file(
                path,
                format!("holds two sequences ({one} and {other}); name one with a pattern such as frame_%04d.png"),
            ));
        }
        if let Some(twins) = images.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::file(path, format!("{} and {} have the same number", name(&twins[0]), name(&twins[1]))));
        }
        // Numbers that rise in twos or tens throughout have no gaps.
        let step = images.windows(2).map(|pair| pair[1].0 - pair[0].0).min().unwrap_or(1);
        let mut gaps = images.windows(2).filter(|pair| pair[1].0 - pair[0].0 > step);
        let gaps = gaps.next().map(|pair| {
            let more = match gaps.count() {
                0 => String::new(),
                count => format!(", and {count} more gaps follow"),
            };
            format!(
                "has a gap: image {} is missing between {} and {}{more}",
                pair[0].0 + step,
                name(&pair[0]),
                name(&pair[1])
            )
        });
        Ok(Some(Self { files: images.into_iter().map(|(_, file)| file).collect(), gaps }))
    }
}
