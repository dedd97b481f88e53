//! What an output's name asks for, and what that kind of file can hold.

use std::ffi::CStr;
use std::path::{Path, PathBuf};

use super::sequence::Pattern;
use crate::error::{Error, Result};
use crate::pending::folder_of;

/// A file format that FFmpeg muxes for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Matroska,
    Webm,
    Mp4,
    Mov,
    Avi,
    Nut,
}

/// The kind of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Muxed(Format),
    Y4m,
    Images { folder: PathBuf, pattern: Pattern },
}

impl Container {
    /// `-` is Y4M on standard output, and a name without an extension is a folder of PNG images.
    pub fn of(path: &Path) -> Result<Self> {
        if let Some(pattern) = Pattern::parse(path) {
            return Ok(Self::Images { folder: folder_of(path).to_owned(), pattern });
        }
        let extension = path.extension().map(|found| found.to_string_lossy().to_lowercase());
        let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/") || extension.is_none();
        Ok(Self::Muxed(match extension.as_deref() {
            _ if path == Path::new("-") => return Ok(Self::Y4m),
            _ if is_folder => {
                let pattern = Pattern::parse(Path::new("%08d.png")).expect("it is a pattern");
                return Ok(Self::Images { folder: path.components().collect(), pattern });
            }
            Some("y4m") => return Ok(Self::Y4m),
            Some("mkv") => Format::Matroska,
            Some("webm") => Format::Webm,
            Some("mp4" | "m4v") => Format::Mp4,
            Some("mov") => Format::Mov,
            Some("avi") => Format::Avi,
            Some("nut") => Format::Nut,
            _ => {
                let known = ".mkv, .mp4, .mov, .webm, .avi, .nut, .y4m, a folder, or a pattern such as frame_%06d.png";
                return Err(Error::Settings(format!("{}: unknown kind of output; use {known}", path.display())));
            }
        }))
    }

    /// The encoders to try when the user names none, best first.
    pub(super) fn default_encoders(&self, hdr: bool) -> Vec<&'static str> {
        let usual: &[&str] = if hdr { &["libx265", "libx264"] } else { &["libx264", "libx265"] };
        match self {
            Self::Muxed(Format::Matroska) => [usual, &["ffv1"]].concat(),
            Self::Muxed(Format::Mp4) => usual.to_vec(),
            Self::Muxed(Format::Mov) => [usual, &["prores_ks", "png"]].concat(),
            Self::Muxed(Format::Webm) => vec!["libvpx-vp9"],
            Self::Muxed(Format::Avi | Format::Nut) => vec!["ffv1"],
            Self::Y4m => Vec::new(),
            Self::Images { pattern, .. } => vec![match pattern.extension().as_str() {
                "jpg" | "jpeg" => "mjpeg",
                "tif" | "tiff" => "tiff",
                "webp" => "libwebp",
                "bmp" => "bmp",
                _ => "png",
            }],
        }
    }

    /// Whether each frame has a timestamp of its own.
    pub fn holds_timestamps(&self) -> bool {
        matches!(self, Self::Muxed(format) if *format != Format::Avi)
    }

    pub(super) fn holds_rotation(&self) -> bool {
        matches!(self, Self::Muxed(Format::Mp4 | Format::Mov))
            || (cfg!(ffmpeg_6_1) && *self == Self::Muxed(Format::Matroska))
    }
}

impl Format {
    pub(super) fn muxer(self) -> &'static CStr {
        match self {
            Self::Matroska => c"matroska",
            Self::Webm => c"webm",
            Self::Mp4 => c"mp4",
            Self::Mov => c"mov",
            Self::Avi => c"avi",
            Self::Nut => c"nut",
        }
    }

    pub(super) fn is_quicktime(self) -> bool {
        matches!(self, Self::Mp4 | Self::Mov)
    }

    /// The header of an element of `length` bytes that players skip at the end of such a file.
    pub fn padding_header(self, length: u64) -> Option<Vec<u8>> {
        match self {
            Self::Matroska | Self::Webm => Some([&[0xEC][..], &(length | 1 << 56).to_be_bytes()].concat()),
            Self::Mp4 | Self::Mov => Some([&b"\0\0\0\x01free"[..], &(length + 16).to_be_bytes()].concat()),
            Self::Avi | Self::Nut => None,
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Matroska => "Matroska",
            Self::Webm => "WebM",
            Self::Mp4 => "MP4",
            Self::Mov => "QuickTime",
            Self::Avi => "AVI",
            Self::Nut => "NUT",
        })
    }
}
