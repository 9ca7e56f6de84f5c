//! What the settings and the kiosk's files have in common.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

/// All or nothing: a crash or a power cut leaves the old file or the new.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// The line on which a span starts, from 1.
pub fn line_of(text: &str, span: Option<Range<usize>>) -> usize {
    let before = &text.as_bytes()[..span.map_or(0, |span| span.start)];
    1 + memchr::memchr_iter(b'\n', before).count()
}
