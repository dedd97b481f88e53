//! Finding cases, and each method's candidates for them, in folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Case, Cases, stem};
use crate::error::{Error, InFile, Result};
use crate::media::is_image;
use crate::pipeline::{Render, unique_names};

const A_NAMES: [&str; 2] = ["a", "frame1"];
const C_NAMES: [&str; 2] = ["c", "frame3"];
const TRUTH_NAMES: [&str; 2] = ["truth", "frame2"];

impl Cases {
    /// Whether `path` is a folder of cases, and not a video or a sequence of images.
    pub fn are_in(path: &Path) -> bool {
        let has_an_end =
            |folder: &PathBuf| Images::of(folder).is_ok_and(|images| images.files.iter().any(|(stem, _)| is_end(stem)));
        Images::of(path).is_ok_and(|loose| loose.files.len() < 3)
            && entries(path).is_ok_and(|folders| folders.iter().any(has_an_end))
    }

    /// The folders in `root` that hold images, in natural order.
    ///
    /// Each has `a` and `c` (or `frame1` and `frame3`) and may have `truth` (or `frame2`). Its other images are the
    /// candidates, unless `methods` names folders of results, which have `CASE.png` or `CASE/frame2.png`.
    pub fn find(root: &Path, methods: &[Render]) -> Result<Self> {
        let mut folders = Vec::new();
        let is_method = |folder: &PathBuf| methods.iter().any(|method| same_folder(&method.path, folder));
        for folder in entries(root)?.into_iter().filter(|path| path.is_dir() && !is_method(path)) {
            folders.extend(Some(Images::of(&folder)?).filter(|images| !images.files.is_empty()));
        }
        if folders.is_empty() {
            return Err(Error::file(
                root,
                "holds no cases: folders with a.png and c.png, or frame1.png and frame3.png",
            ));
        }
        let results = methods.iter().map(|method| Images::of(&method.path)).collect::<Result<Vec<_>>>()?;
        let names = if methods.is_empty() { candidate_names(&folders) } else { unique_names(methods)? };
        let case = |images: &Images| {
            let name = images.folder.file_name().unwrap_or_default();
            let candidates: Result<_> = if methods.is_empty() {
                names.iter().map(|method| images.named(&[method])).collect()
            } else {
                results.iter().map(|results| results.result_for(Path::new(name))).collect()
            };
            let (a, c) = (images.required(A_NAMES)?, images.required(C_NAMES)?);
            Ok(Case {
                name: name.display().to_string(),
                a,
                c,
                truth: images.named(&TRUTH_NAMES)?,
                candidates: candidates?,
            })
        };
        let list = folders.iter().map(case).collect::<Result<Vec<_>>>()?;
        if names.is_empty() {
            return Err(Error::file(root, "holds no candidates; name a folder of results for each method after it"));
        }
        let mut idle =
            methods.iter().enumerate().filter(|&(index, _)| list.iter().all(|case| case.candidates[index].is_none()));
        if let Some((_, method)) = idle.next() {
            let name = &list[0].name;
            return Err(Error::file(
                &method.path,
                format!("has no result for any case, such as {name}.png or {name}/frame2.png"),
            ));
        }
        let method_folders = results.into_iter().map(|results| results.folder).collect();
        Ok(Self::new(root, names, method_folders, list))
    }
}

/// The images in one folder, each with its stem in lower case.
struct Images {
    folder: PathBuf,
    files: Vec<(String, PathBuf)>,
}

impl Images {
    fn of(folder: &Path) -> Result<Self> {
        let images = entries(folder)?.into_iter().filter(|path| is_image(&path.to_string_lossy()) && !path.is_dir());
        Ok(Self { folder: folder.to_owned(), files: images.map(|path| (stem(&path).to_lowercase(), path)).collect() })
    }

    fn named(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        let names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
        let mut found = self.files.iter().filter(|(stem, _)| names.contains(stem)).map(|(_, path)| path);
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => {
                Err(Error::file(one, format!("is the same frame as {}; keep one", other.display())))
            }
            (found, _) => Ok(found.cloned()),
        }
    }

    fn required(&self, names @ [one, other]: [&str; 2]) -> Result<PathBuf> {
        self.named(&names)?.ok_or_else(|| Error::file(&self.folder, format!("has no image named {one} or {other}")))
    }

    /// In a method's folder: `CASE.png`, or in `CASE/` the image named frame2 or else the only one.
    fn result_for(&self, case: &Path) -> Result<Option<PathBuf>> {
        let inner = self.folder.join(case);
        if !inner.is_dir() {
            return self.named(&[&case.to_string_lossy()]);
        }
        let mut images = Self::of(&inner)?;
        images.files.retain(|(stem, _)| !is_end(stem));
        match (images.named(&["frame2"])?, &images.files[..]) {
            (None, [_, _, ..]) => Err(Error::file(inner, "holds several images, and none is named frame2")),
            (named, files) => Ok(named.or(files.first().map(|(_, path)| path.clone()))),
        }
    }
}

fn is_end(stem: &str) -> bool {
    A_NAMES.contains(&stem) || C_NAMES.contains(&stem)
}

/// The names of the images that are not A, C or the truth, each as it is first spelt.
fn candidate_names(folders: &[Images]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let files = folders.iter().flat_map(|images| &images.files);
    let new = files.filter(|(stem, _)| !is_end(stem) && !TRUTH_NAMES.contains(&stem.as_str()) && seen.insert(stem));
    let mut names: Vec<_> = new.map(|(_, path)| stem(path)).collect();
    names.sort_by(|one, other| natord::compare_ignore_case(one, other));
    names
}

/// What a folder holds, but for hidden files, in natural order.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in folder.read_dir().in_file(folder)? {
        names
            .extend(Some(entry.in_file(folder)?.file_name()).filter(|name| !name.as_encoded_bytes().starts_with(b".")));
    }
    names.sort_by(|one, other| natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then(one.cmp(other)));
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

fn same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
