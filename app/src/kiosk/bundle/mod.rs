//! The demo build: one archive that holds a whole kiosk, and no key.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, write::GzEncoder};
use memchr::memmem;
use toml_edit::{DocumentMut, value};
use walkdir::WalkDir;

use super::Kiosk;
use super::folder::Folder;

const TOP: &str = "wrybill-kiosk";
const PROGRAM: u32 = 0o755;
const PLAIN: u32 = 0o644;

/// A shorter value is a placeholder for a local server, and could be any word.
const SHORTEST_KEY: usize = 12;

const FIXED: [(&str, u32, &str); 8] = [
    ("run", PROGRAM, include_str!("run")),
    (
        "wrybill-kiosk.service",
        PLAIN,
        include_str!("wrybill-kiosk.service"),
    ),
    (
        "docs/kiosk.md",
        PLAIN,
        include_str!("../../../../docs/kiosk.md"),
    ),
    (
        "docs/install.md",
        PLAIN,
        include_str!("../../../../docs/install.md"),
    ),
    (
        "docs/apparmor",
        PLAIN,
        include_str!("../../../../packaging/data/apparmor"),
    ),
    (
        "docs/LICENSE-MIT",
        PLAIN,
        include_str!("../../../../LICENSE-MIT"),
    ),
    (
        "docs/LICENSE-fonts",
        PLAIN,
        include_str!("../../../../assets/fonts/OFL.txt"),
    ),
    (
        "docs/LICENSE-icons",
        PLAIN,
        include_str!("../../../../assets/fonts/LICENSE-Lucide.txt"),
    ),
];

/// `output` appears only once it is whole.
pub fn write(kiosk: &Kiosk, output: &Path) -> Result<()> {
    let mut settings: DocumentMut = kiosk.text.parse()?;
    let mut files = Vec::new();
    if let Some(folder) = &kiosk.folder {
        settings["home"] = value("site");
        files = site_files(folder, output)?;
    }
    if let Some((logo, _)) = &kiosk.logo {
        let name = Path::new("logo").with_extension(logo.extension().unwrap_or_default());
        settings["brand"]["logo"] = value(name.to_string_lossy().as_ref());
        files.push((name, logo.clone()));
    }
    let settings = settings.to_string();
    refuse_keys("the kiosk file".as_ref(), settings.as_bytes())?;

    let cannot_write = || format!("cannot write {}", output.display());
    let draft =
        tempfile::NamedTempFile::new_in(output.with_file_name(".")).with_context(cannot_write)?;
    if output.extension().is_some_and(|kind| kind == "tar") {
        pack(&draft, &settings, files)?;
    } else {
        pack(
            GzEncoder::new(&draft, Compression::fast()),
            &settings,
            files,
        )?
        .finish()?;
    }
    draft.persist(output).with_context(cannot_write)?;
    Ok(())
}

fn pack<W: Write>(sink: W, settings: &str, files: Vec<(PathBuf, PathBuf)>) -> Result<W> {
    let mut archive = tar::Builder::new(sink);
    for (name, source) in files {
        let contents = read(&source)?;
        refuse_keys(&source, &contents)?;
        add(&mut archive, name, PLAIN, &contents)?;
    }
    add(&mut archive, "kiosk.toml", PLAIN, settings.as_bytes())?;
    for (name, mode, text) in FIXED {
        add(&mut archive, name, mode, text.as_bytes())?;
    }
    let program = read(&env::current_exe()?)?;
    add(&mut archive, "wrybill", PROGRAM, &program)?;
    Ok(archive.into_inner()?)
}

/// Each file that is served, as its name in the bundle and its place now.
fn site_files(folder: &Folder, output: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let earlier_bundle = output.canonicalize().ok();
    let walk = WalkDir::new(&folder.root)
        .follow_links(true)
        .sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| folder.is_public(entry.path()))
    {
        let path = entry?.into_path();
        if path.is_file() && Some(&path) != earlier_bundle.as_ref() {
            files.push((
                Path::new("site").join(path.strip_prefix(&folder.root)?),
                path,
            ));
        }
    }
    Ok(files)
}

fn refuse_keys(file: &Path, contents: &[u8]) -> Result<()> {
    let (file, holds) = (file.display(), |text: &[u8]| {
        memmem::find(contents, text).is_some()
    });
    for (name, key) in env::vars_os() {
        let key = key.as_encoded_bytes().trim_ascii();
        if name.as_encoded_bytes().ends_with(b"_API_KEY") && key.len() >= SHORTEST_KEY && holds(key)
        {
            bail!(
                "{file} holds the key in {}. Take it out first",
                name.display()
            );
        }
    }
    ensure!(
        !holds(b"PRIVATE KEY-----\n") && !holds(b"PRIVATE KEY-----\r"),
        "{file} holds a private key. Take it out first"
    );
    Ok(())
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

fn add(
    archive: &mut tar::Builder<impl Write>,
    name: impl AsRef<Path>,
    mode: u32,
    contents: &[u8],
) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(contents.len() as u64);
    header.set_mode(mode);
    header.set_mtime(jiff::Timestamp::now().as_second().unsigned_abs());
    archive.append_data(&mut header, Path::new(TOP).join(name), contents)
}
