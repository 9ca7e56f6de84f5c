//! `wrybill kiosk FILE`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;

use super::{Shared, finish, terminal};
use crate::kiosk::{self, Kiosk};
use crate::shell::Shell;

#[derive(Args)]
pub struct Arguments {
    /// The kiosk's settings, in TOML
    file: PathBuf,
    /// Only check the file
    #[arg(long, conflicts_with = "bundle")]
    check: bool,
    /// Pack the kiosk, with this program, into one archive
    #[arg(long)]
    bundle: bool,
    /// Where the archive goes. A name that ends in .tar leaves it uncompressed
    #[arg(
        long,
        value_name = "FILE",
        requires = "bundle",
        default_value = "wrybill-kiosk.tar.gz"
    )]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, headless: bool, shared: &Shared) -> Result<ExitCode> {
    ensure!(
        !shared.yes,
        "a kiosk has no --yes: list the tools that may run unasked in its file"
    );
    ensure!(
        !headless,
        "a kiosk needs a screen, so it cannot be --headless"
    );
    let kiosk = Kiosk::read(&arguments.file)?;
    if arguments.check {
        terminal::print(&describe(&kiosk))?;
    } else if arguments.bundle {
        kiosk::bundle::write(&kiosk, &arguments.output)?;
        terminal::print(&format!("{}\n", arguments.output.display()))?;
    } else {
        let options = shared.shell_options(false)?;
        ensure!(
            options.model.is_none(),
            "a kiosk's model is set in its file, not by --model"
        );
        return finish(Shell::start_kiosk(options, kiosk)?, std::future::pending());
    }
    Ok(ExitCode::SUCCESS)
}

/// What was understood, so that a default comes as no surprise.
fn describe(kiosk: &Kiosk) -> String {
    let settings = &kiosk.settings;
    let home = match &kiosk.folder {
        Some(folder) => format!("{} from {}", kiosk.home, folder.root.display()),
        None => kiosk.home.to_string(),
    };
    let (idle, countdown) = (settings.idle_reset_seconds.0, settings.countdown_seconds.0);
    let exit = match settings.pin {
        Some(_) => "with the PIN",
        None => "only by a signal, since there is no PIN",
    };
    let mut text = format!(
        "Home:   {home}\nAllows: {}\nReset:  after {idle} s idle and a {countdown} s countdown\nExit:   {exit}\n",
        kiosk.allowlist
    );
    if let Some((agent, model)) = settings.agent.as_ref().zip(kiosk.model.as_ref()) {
        let (visitor, day) = (agent.requests_per_visitor.0, agent.requests_per_day.0);
        let tools = match &agent.tools {
            Some(tools) => Vec::from_iter(tools.iter().cloned()).join(", "),
            None => "all, asking before any that changes something".into(),
        };
        text += &format!(
            "Model:  {model}, {visitor} requests a visitor and {day} a day\nTools:  {tools}\n"
        );
    }
    text
}
