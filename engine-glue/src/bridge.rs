//! The browser's end of each frame's line. A frame can be reached only by answering one of its
//! posts, so the latest few are held until there is something to say.

use std::collections::{HashMap, VecDeque};

use webmcp::protocol::{ToFrame, Token};

use crate::platform::Reply;

const HELD_POSTS: usize = 4;

#[derive(Default)]
pub struct Bridge {
    lines: HashMap<Token, Line>,
    /// The lines with new messages, in the order that they got them.
    due: Vec<Token>,
}

#[derive(Default)]
struct Line {
    posts: VecDeque<Reply>,
    outbox: Vec<ToFrame>,
}

impl Bridge {
    /// Holds a post, and gives its sender and its batch of messages.
    pub fn accept<'a>(&mut self, packet: &'a str, reply: Reply) -> Option<(Token, &'a str)> {
        let (token, batch) = packet.split_once(' ')?;
        let token = Token(token.parse().ok()?);
        self.lines.entry(token).or_default().posts.push_back(reply);
        Some((token, batch))
    }

    pub fn send(&mut self, to: Token, message: ToFrame) {
        if let Some(line) = self.lines.get_mut(&to) {
            if line.outbox.is_empty() {
                self.due.push(to);
            }
            line.outbox.push(message);
        }
    }

    pub fn close(&mut self, token: Token) {
        self.lines.remove(&token);
    }

    /// Delivers what can be delivered. `poster` is the frame whose post has just been accepted.
    pub fn flush(&mut self, poster: Option<Token>) {
        for token in self.due.drain(..).chain(poster) {
            if let Some(line) = self.lines.get_mut(&token) {
                line.flush();
            }
        }
    }
}

impl Line {
    fn flush(&mut self) {
        if !self.outbox.is_empty()
            && let Some(post) = self.posts.pop_front()
        {
            let packet = serde_json::to_string(&std::mem::take(&mut self.outbox));
            post.send(&packet.expect("messages are plain data"));
        }
        let surplus = self.posts.len().saturating_sub(HELD_POSTS);
        self.posts.drain(..surplus).for_each(|post| post.send(""));
    }
}
