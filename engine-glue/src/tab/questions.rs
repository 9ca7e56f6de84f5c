//! What the browser asks a tab's documents.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use webmcp::protocol::Question;
use webmcp::{FormFacts, Page, Tool, ToolKind};

use super::{Tab, TabEvent};

impl Tab {
    /// Reads the top document's text. `None` means that there is no document, or that it went.
    pub fn read_text(&self, then: impl FnOnce(Option<String>) + 'static) {
        self.ask(Question::VisibleText, |_, text| then(text));
    }

    /// The top document's ordinary forms, as fill-only tools.
    pub fn plain_forms(&self, then: impl FnOnce(Vec<Arc<Tool>>) + 'static) {
        self.ask(Question::PlainForms, |page, _| then(page.plain_forms()));
    }

    /// The forms of the top document, and of each frame that has a form tool.
    pub fn form_facts(&self, then: impl FnOnce(Vec<FormFacts>) + 'static) {
        let page = self.summary();
        let forms = page.tools().filter(|tool| tool.kind != ToolKind::Script);
        let frames =
            forms.map(|tool| Some(tool.document).filter(|&id| Some(id) != self.top_document()));
        let gathered = Rc::new(RefCell::new((Vec::new(), Some(then))));
        let askers = BTreeSet::from_iter(frames.chain([None]));
        let left = Rc::new(Cell::new(askers.len()));
        for frame in askers {
            let (gathered, left) = (gathered.clone(), left.clone());
            self.ask_frame(frame, Question::FormFacts, move |_, answer| {
                let (found, then) = &mut *gathered.borrow_mut();
                found.extend(FormFacts::from_answer(&answer.unwrap_or_default(), frame));
                left.update(|left| left - 1);
                if let Some(then) = then.take_if(|_| left.get() == 0) {
                    then(std::mem::take(found));
                }
            });
        }
    }

    /// Gives a flag that is raised, with a [`TabEvent::Changed`], once the page has reported all
    /// that it has done so far. Until then it may be silent only because it is busy.
    pub fn catch_up(&self) -> Rc<Cell<bool>> {
        let flag = Rc::new(Cell::new(false));
        let (raised, id, listener) = (flag.clone(), self.id, self.state.borrow().listener.clone());
        self.state.borrow_mut().last_catch_up = Some((Instant::now(), flag.clone()));
        self.ask(Question::Nothing, move |_, _| {
            raised.set(true);
            listener(id, TabEvent::Changed);
        });
        flag
    }

    /// Whether the page has answered a [`Self::catch_up`] that was asked after its last change.
    pub fn has_caught_up(&self) -> bool {
        let state = self.state.borrow();
        let last = state.last_catch_up.as_ref();
        last.is_some_and(|(asked, answered)| *asked > state.revision.1 && answered.get())
    }

    fn ask(&self, question: Question, then: impl FnOnce(&Page, Option<String>) + 'static) {
        self.ask_frame(None, question, then);
    }

    fn ask_frame(
        &self,
        frame: Option<webmcp::DocumentId>,
        question: Question,
        then: impl FnOnce(&Page, Option<String>) + 'static,
    ) {
        let state = &mut *self.state.borrow_mut();
        state.last_query += 1;
        state.queries.insert(state.last_query, Box::new(then));
        state.page.ask(state.last_query, frame, question);
        state.apply(None);
    }
}
