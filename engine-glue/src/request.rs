//! What a page needs from the person at the window. Dropping a request refuses it.

use url::Url;
use webmcp::Origin;

use crate::Download;

pub enum Request {
    Prompt(Prompt),
    Download(Download),
    /// The context menu, for what is under the pointer.
    Menu(Target),
    /// A link was clicked with the middle button, or with Ctrl.
    OpenBehind(Url),
}

pub struct Prompt {
    /// Who asks. For a dialog this is the top frame's: the engine does not say which frame it was.
    pub origin: Option<Origin>,
    pub question: Question,
    /// No gesture led to it, and any frame may be behind it, so a standing yes must not count.
    pub is_unbidden: bool,
    reply: Option<Box<dyn FnOnce(Option<Input>)>>,
}

/// Texts come from the page or its server.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Alert(String),
    Confirm(String),
    Text {
        message: String,
        default: String,
    },
    /// From `beforeunload`.
    Leave,
    Login {
        realm: String,
        failed_before: bool,
    },
    Permission(Permission),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Permission {
    Camera,
    Microphone,
    CameraAndMicrophone,
    Screen,
    Location,
    Notifications,
    Clipboard,
    /// Lets this embedded site use its own cookies.
    Cookies(String),
    /// Hands a link to another application.
    Launch(Url),
}

/// What was typed into a prompt.
#[derive(Clone, Default)]
pub struct Input {
    /// The text, or the user name.
    pub text: String,
    pub password: String,
}

impl Prompt {
    pub(crate) fn new(
        origin: Option<Origin>,
        question: Question,
        reply: impl FnOnce(Option<Input>) + 'static,
    ) -> Self {
        Self {
            origin,
            question,
            is_unbidden: false,
            reply: Some(Box::new(reply)),
        }
    }

    pub fn accept(mut self, input: Input) {
        if let Some(reply) = self.reply.take() {
            reply(Some(input));
        }
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        if let Some(reply) = self.reply.take() {
            reply(None);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Target {
    /// From the page's top left corner, in points.
    pub position: (f32, f32),
    pub link: Option<Url>,
    pub image: Option<Url>,
    pub media: Option<Url>,
    pub editable: bool,
    pub selection: bool,
}
