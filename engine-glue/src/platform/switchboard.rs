//! Takes each post to the view that it came from.
//!
//! A popup shares its opener's message handler, and WebKit does not say which view posted. So while
//! there are popups, a new document's posts wait until it is known whose it is: a top document is
//! found by asking each view for its token, and a frame belongs with the parent that names it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

use gtk::gio::Cancellable;
use gtk::glib::WeakRef;
use gtk::prelude::*;
use javascriptcore::ValueExt;
use webkit2gtk::{UserContentManager, WebView, WebViewExt};

use super::{Reply, posts};
use crate::runtime::{TOKEN_EXPRESSION, WORLD};

pub struct Switchboard {
    /// The handler lives as long as its manager, which must outlast the first view.
    _manager: Option<UserContentManager>,
    /// The first view, then its popups and theirs.
    parties: RefCell<Vec<Rc<Party>>>,
    /// The posts of documents whose view is not yet known, by token.
    waiting: RefCell<HashMap<String, Vec<(String, Reply)>>>,
}

type Handler = Box<dyn Fn(&str, Reply)>;

struct Party {
    view: WeakRef<WebView>,
    handle: Handler,
    /// Its documents that had to wait. All the others are the first view's.
    tokens: RefCell<HashSet<String>>,
}

impl Switchboard {
    pub fn of(view: &WebView) -> Rc<Self> {
        Rc::new_cyclic(|board: &Weak<Self>| {
            let (board, manager) = (board.clone(), view.user_content_manager());
            if let Some(manager) = &manager {
                posts::receive(manager, WORLD, move |packet, reply| {
                    if let Some(board) = board.upgrade() {
                        board.route(packet, reply);
                    }
                });
            }
            Self {
                _manager: manager,
                parties: RefCell::default(),
                waiting: RefCell::default(),
            }
        })
    }

    pub fn join(&self, view: &WebView, handle: impl Fn(&str, Reply) + 'static) {
        self.parties.borrow_mut().push(Rc::new(Party {
            view: view.downgrade(),
            handle: Box::new(handle),
            tokens: RefCell::default(),
        }));
    }

    fn route(self: &Rc<Self>, packet: &str, reply: Reply) {
        let (token, batch) = packet.split_once(' ').unwrap_or_default();
        let is_new = batch.starts_with(r#"[{"hello":"#) && self.has_popups();
        if !is_new && !self.waiting.borrow().contains_key(token) {
            return self.deliver(&self.party_of(token), packet, reply);
        }
        let post = (packet.into(), reply);
        let mut waiting = self.waiting.borrow_mut();
        waiting.entry(token.into()).or_default().push(post);
        drop(waiting);
        // Quotation marks in a page's own text are escaped, so none of it can match here.
        if is_new && batch.contains(r#""top":true"#) {
            self.ask_views();
        } else if batch.contains(r#"{"orphaned":"#) || batch.contains(r#"{"bye":"#) {
            self.waiting.borrow_mut().remove(token);
        }
    }

    fn has_popups(&self) -> bool {
        let mut parties = self.parties.borrow_mut();
        let mut is_first = true;
        parties.retain(|party| std::mem::take(&mut is_first) || party.view.upgrade().is_some());
        parties.len() > 1
    }

    fn party_of(&self, token: &str) -> Rc<Party> {
        let parties = self.parties.borrow();
        let mut known = parties.iter();
        let found = known.find(|party| party.tokens.borrow().contains(token));
        found.unwrap_or(&parties[0]).clone()
    }

    fn ask_views(self: &Rc<Self>) {
        for party in self.parties.borrow().iter() {
            let (board, asked) = (self.clone(), party.clone());
            let Some(view) = party.view.upgrade() else {
                continue;
            };
            let (world, never) = (Some(WORLD), Cancellable::NONE);
            view.evaluate_javascript(TOKEN_EXPRESSION, world, None, never, move |token| {
                if let Ok(token) = token {
                    board.release(&token.to_str(), &asked);
                }
            });
        }
    }

    fn release(&self, token: &str, party: &Party) {
        let Some(posts) = self.waiting.borrow_mut().remove(token) else {
            return;
        };
        party.tokens.borrow_mut().insert(token.into());
        for (packet, reply) in posts {
            self.deliver(party, &packet, reply);
        }
    }

    /// A child's first posts must arrive before its parent's account of it.
    fn deliver(&self, party: &Party, packet: &str, reply: Reply) {
        if !self.waiting.borrow().is_empty() {
            for rest in packet.split(r#":{"child":"#).skip(1) {
                self.release(rest.split([',', '}']).next().unwrap_or_default(), party);
            }
        }
        (party.handle)(packet, reply);
    }
}
