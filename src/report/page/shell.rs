//! What every page has: one offline file with the shared styles and helpers, and data that stays data.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use askama::Template;
use serde::Serialize;

use crate::error::{InFile, Result};
use crate::pending::PendingFile;

/// The top of a page. Its policy forbids every request, so the page cannot depend on a network or leak to one.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{{ title }} · tweenpick</title>
<style>
{{ shared_style|safe }}{{ style|safe }}</style>
</head>
<body>
<noscript><p>This page needs JavaScript. It works offline.</p></noscript>
{{ body|safe }}
"#
)]
struct Top<'a> {
    title: &'a str,
    shared_style: &'a str,
    style: &'a str,
    body: &'a str,
}

/// A page being written. The user's text goes only into its title and its data.
pub(crate) struct Page {
    file: BufWriter<PendingFile>,
    path: PathBuf,
}

impl Page {
    /// Starts a page with our own CSS, which follows shell.css, and our own markup.
    pub fn create(path: &Path, overwrite: bool, title: &str, style: &'static str, body: &'static str) -> Result<Self> {
        let mut file = BufWriter::new(PendingFile::create(path, overwrite)?);
        Top { title, shared_style: include_str!("shell.css"), style, body }.write_into(&mut file).in_file(path)?;
        Ok(Self { file, path: path.to_owned() })
    }

    /// Embeds a value, which scripts get from `readData(id)`. An `id` is made of letters, digits and hyphens.
    pub fn data(&mut self, id: &str, value: &impl Serialize) -> Result<()> {
        write!(self.file, "<script type=\"application/json\" id=\"data-{id}\">").in_file(&self.path)?;
        serde_json::to_writer(NoTags(&mut self.file), value).in_file(&self.path)?;
        self.file.write_all(b"</script>\n").in_file(&self.path)
    }

    /// Ends the page with shell.js and `scripts`, joined into one module, and gives the file its name.
    ///
    /// The scripts are ES modules to the type checker. Here they share one scope, so their `import` lines are dropped:
    /// each import must fit on a line, and each script must come after those that it uses as it loads.
    pub fn finish(mut self, scripts: &[&'static str]) -> Result<()> {
        let lines = [include_str!("shell.js")].iter().chain(scripts).flat_map(|script| script.lines());
        let module = lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
        writeln!(self.file, "<script type=\"module\">\n{module}\n</script>\n</body>\n</html>").in_file(&self.path)?;
        self.file.into_inner().in_file(&self.path)?.commit()
    }
}

/// Writes JSON with every `<` escaped, so that no string in it can end its element.
struct NoTags<W>(W);

impl<W: Write> Write for NoTags<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.contains(&b'<') {
            return self.0.write(bytes);
        }
        for &byte in bytes {
            self.0.write_all(if byte == b'<' { br"\u003c" } else { std::slice::from_ref(&byte) })?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
