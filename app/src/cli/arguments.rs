//! What the command line accepts.

use std::path::PathBuf;
use std::time::Duration;

use agent::{Approver, Limits, ModelChoice};
use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};
use url::Url;

use super::{ask, call, check, eval, tools};
use crate::profile::Profile;
use crate::{address, shell};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Parser)]
#[command(version, about, subcommand_precedence_over_arg = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Pages to open
    #[arg(value_name = "URL", value_parser = address::from_argument)]
    pub urls: Vec<Url>,
    /// Keep the pages open with no window
    #[arg(long, global = true)]
    pub headless: bool,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the tools of every frame of a page
    Tools(tools::Arguments),
    /// Call one of a page's tools
    Call(call::Arguments),
    /// Have a model work on a page through its tools
    Ask(ask::Arguments),
    /// Show one site and an assistant, full screen and unattended
    Kiosk(super::kiosk::Arguments),
    /// Write the man pages and shell completions
    #[command(hide = true)]
    Generate(super::generate::Arguments),
    /// Look for faults in the tools of some pages
    Check(check::Arguments),
    /// Run the cases of an eval file
    Eval(eval::Arguments),
    /// Let an MCP client use the browser, over standard input and output
    Mcp,
}

#[derive(Args, Clone)]
pub struct Shared {
    /// Keep cookies, settings and chats in this folder
    #[arg(long, global = true, value_name = "DIR")]
    profile: Option<PathBuf>,
    /// Allow every call that would ask first
    #[arg(long, global = true)]
    pub yes: bool,
    /// How long to wait for a page, and for each call [default: 30]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// The model: openai:, anthropic:, gemini: or ollama:, then its name. `eval` takes several, and NAME@URL gives one its own server
    #[arg(long, global = true, value_name = "PROVIDER:NAME")]
    model: Vec<String>,
    /// Where the model is served, such as http://localhost:8080/v1
    #[arg(long, global = true, value_name = "URL", requires = "model")]
    base_url: Option<String>,
    /// Run web pages without the sandbox. A page that breaks the engine can then do all that you can
    #[arg(long, global = true)]
    no_sandbox: bool,
}

impl Shared {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    pub fn models(&self) -> Result<Vec<ModelChoice>> {
        let models = self.model.iter().map(|model| match model.find("@http") {
            Some(at) => ModelChoice::parse(&model[..at], Some(&model[at + 1..])),
            None => ModelChoice::parse(model, self.base_url.as_deref()),
        });
        Ok(models.collect::<Result<_, _>>()?)
    }

    /// For a command that only reads `--profile`, where a new one would be a mistake.
    pub fn existing_profile(&self) -> Result<Option<Profile>> {
        let open = |folder: &PathBuf| {
            ensure!(
                folder.is_dir(),
                "there is no profile at {}",
                folder.display()
            );
            Profile::in_folder(folder)
        };
        self.profile.as_ref().map(open).transpose()
    }

    /// For a shell whose tabs bring their own storage and models.
    pub fn for_copies(&self) -> Self {
        Self {
            profile: None,
            model: Vec::new(),
            ..self.clone()
        }
    }

    pub fn shell_options(&self, headless: bool) -> Result<shell::Options> {
        self.options(headless, headless)
    }

    /// Never the user's own profile, even with a window, unless `--profile` names it.
    pub fn throwaway_shell_options(&self, headless: bool) -> Result<shell::Options> {
        self.options(headless, true)
    }

    fn options(&self, headless: bool, throwaway: bool) -> Result<shell::Options> {
        ensure!(
            self.model.len() <= 1,
            "only eval takes more than one --model"
        );
        let mut limits = Limits::default();
        if headless || self.timeout.is_some() {
            limits.call_timeout = self.timeout();
        }
        limits.load_timeout = self.timeout.unwrap_or(limits.load_timeout);
        Ok(shell::Options {
            model: self.models()?.pop(),
            profile: match &self.profile {
                Some(folder) => Profile::in_folder(folder)?,
                None if throwaway => Profile::throwaway(),
                None => Profile::of_user()?,
            },
            headless,
            sandbox: !self.no_sandbox,
            approver: match (self.yes, headless) {
                (true, _) => Approver::Yes,
                (false, true) => Approver::Nobody,
                (false, false) => Approver::Person,
            },
            limits,
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(YEAR)))
        .ok_or("give a number of seconds above 0")
}
