//! `wrybill generate DIR`: the man pages and shell completions, for packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

#[derive(Args)]
pub struct Arguments {
    /// A data folder, such as ~/.local/share
    #[arg(value_name = "DIR")]
    share: PathBuf,
}

pub fn run(Arguments { share }: &Arguments) -> Result<ExitCode> {
    write(share).with_context(|| format!("cannot write in {}", share.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn write(share: &Path) -> std::io::Result<()> {
    let folder = |name| {
        let folder = share.join(name);
        fs::create_dir_all(&folder).map(|()| folder)
    };
    let mut command = super::Arguments::command();
    clap_mangen::generate_to(command.clone(), folder("man/man1")?)?;
    for (shell, place, name) in [
        (Shell::Bash, "bash-completion/completions", "wrybill"),
        (Shell::Zsh, "zsh/site-functions", "_wrybill"),
        (Shell::Fish, "fish/vendor_completions.d", "wrybill.fish"),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "wrybill", &mut script);
        fs::write(folder(place)?.join(name), script)?;
    }
    Ok(())
}
