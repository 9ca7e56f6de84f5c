//! Carries out the user's actions and commands.

use engine_glue::Tab;
use url::Url;
use webmcp::TabId;

use super::tab_state::origin_of;
use super::{Action, Command, Shared, TabAction, Window, Wish};
use crate::profile::bookmarks::Bookmark;
use crate::profile::now;
use crate::tabs::InternalPage;

const ZOOMS: [u16; 15] = [
    30, 50, 67, 75, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300, 400,
];

impl Window {
    pub(super) fn perform(&mut self, action: Action, shared: &mut Shared) {
        self.host.invalidate();
        if let Err(error) = self.try_perform(action, shared) {
            self.chrome.message = Some(format!("{error:#}"));
        }
    }

    fn try_perform(&mut self, action: Action, shared: &mut Shared) -> anyhow::Result<()> {
        let shown = self.tabs.shown_entry().map(|entry| entry.id);
        let downloads = if self.private {
            &mut self.downloads
        } else {
            &mut shared.downloads
        };
        match (action, shown, self.tabs.shown().map(Tab::view)) {
            (Action::Command(command), Some(shown), _) => self.obey(command, shown, shared)?,
            (Action::Agent(command), ..) => self.agent.send(command),
            (Action::Tab(id, action), ..) => self.act_on_tab(id, action),
            (Action::Load(url), Some(shown), _) => {
                // A dialog would hold up the navigation.
                self.states.entry(shown).or_default().drop_prompts();
                self.tabs.load(shown, &url)?;
                self.page_wants_keyboard = InternalPage::at(url.as_str()).is_none();
            }
            (Action::Open(url), ..) => drop(self.tabs.open(Some(&url))?),
            (Action::OpenBehind(url), Some(shown), _) => drop(self.tabs.open_behind(shown, &url)?),
            (Action::OpenPrivately(url), ..) => {
                shared.wishes.push(Wish::Window { private: true, url })
            }
            (Action::FocusPage, _, Some(view)) => view.focus(),
            (Action::Find(text), _, Some(view)) => view.find(&text),
            (Action::Edit(edit), _, Some(view)) => view.edit(edit),
            (Action::Download(url), _, Some(view)) => view.download(&url),
            (Action::Answer { input, remember }, ..) => self.answer(input, remember, shared),
            (Action::Library(action), ..) => self.change_library(action, shared),
            (Action::CancelDownload(place), ..) => downloads
                .get(place)
                .into_iter()
                .for_each(|download| download.cancel()),
            (Action::ClearDownloads, ..) => downloads.retain(engine_glue::Download::is_running),
            (Action::OpenPath(path), ..) => {
                let mailbox = self.mailbox.clone();
                self.host
                    .desktop()
                    .open(&path, move |cause| mailbox.send(Action::Say(cause)));
            }
            (Action::Say(message), ..) => self.chrome.message = Some(message),
            (Action::Dismiss, ..) if self.chrome.message.is_some() => self.chrome.message = None,
            (Action::Dismiss, ..) => shared.library.dismiss_problem(),
            // Its tab has gone, or shows no web page.
            _ => {}
        }
        Ok(())
    }

    fn act_on_tab(&mut self, id: TabId, action: TabAction) {
        let (Some(place), Some(entry)) = (self.tabs.place(id), self.tabs.entry(id)) else {
            return;
        };
        match action {
            TabAction::Show => self.tabs.show(id),
            TabAction::MoveTo(place) => self.tabs.move_to(id, place),
            TabAction::ToggleMute => entry
                .tab()
                .into_iter()
                .for_each(|tab| tab.view().set_muted(!tab.view().is_muted())),
            TabAction::Duplicate => {
                let copy = self.tabs.restore(place + 1, entry.save(true));
                self.tabs.show(copy);
            }
            TabAction::CloseOthers => {
                self.tabs.show(id);
                let others: Vec<_> = self
                    .tabs
                    .entries()
                    .iter()
                    .map(|other| other.id)
                    .filter(|other| *other != id)
                    .collect();
                others
                    .into_iter()
                    .rev()
                    .for_each(|other| self.act_on_tab(other, TabAction::Close));
            }
            TabAction::Close => {
                let saved = (place, entry.save(true));
                let state = self.states.entry(id).or_default();
                // A page that can answer may have something unsaved to warn of. It is asked once.
                match entry.tab().filter(|tab| {
                    state.prompts.is_empty()
                        && state.closing.is_none()
                        && tab.failure().is_none()
                        && !tab.view().is_hung()
                }) {
                    Some(tab) => {
                        state.closing = Some(saved);
                        tab.view().ask_to_close();
                    }
                    None => {
                        self.states.remove(&id);
                        self.remember_closed(saved);
                        self.tabs.close(id);
                    }
                }
            }
        }
    }

    fn obey(&mut self, command: Command, shown: TabId, shared: &mut Shared) -> anyhow::Result<()> {
        let place = self.tabs.place(shown).unwrap_or_default();
        if matches!(
            command,
            Command::NewTab
                | Command::FocusAddress
                | Command::Menu
                | Command::Show(_)
                | Command::ShowTools
                | Command::FocusChat
        ) {
            self.set_fullscreen(false);
        }
        match command {
            Command::NewTab => drop(self.tabs.open(Some(&InternalPage::NewTab.url()))?),
            Command::NewWindow | Command::NewPrivateWindow => {
                shared.wishes.push(Wish::Window {
                    private: command == Command::NewPrivateWindow,
                    url: InternalPage::NewTab.url(),
                });
            }
            Command::CloseTab => self.act_on_tab(shown, TabAction::Close),
            Command::ReopenTab => {
                if let Some((place, saved)) = self.closed_tabs.pop() {
                    let id = self.tabs.restore(place, saved);
                    self.tabs.show(id);
                }
            }
            Command::NextTab => self.tabs.show_neighbour(1),
            Command::PreviousTab => self.tabs.show_neighbour(-1),
            Command::MoveTabLeft => self.tabs.move_to(shown, place.saturating_sub(1)),
            Command::MoveTabRight => self.tabs.move_to(shown, place + 1),
            Command::NthTab(number) => {
                let entries = self.tabs.entries();
                if let Some(entry) = if number == 9 {
                    entries.last()
                } else {
                    entries.get(usize::from(number) - 1)
                } {
                    self.tabs.show(entry.id);
                }
            }
            Command::Show(page) => self.show_page(page, shown)?,
            Command::OpenFile => {
                let mailbox = self.mailbox.clone();
                let open = move |path| {
                    Url::from_file_path(path)
                        .into_iter()
                        .for_each(|url| mailbox.send(Action::Open(url)))
                };
                self.host.desktop().choose_file("Open a file", open);
            }
            Command::FocusAddress => self.chrome.address_bar.focus(),
            Command::SwitchFocus => {
                self.host.focus_chrome();
                let has_prompt = self
                    .states
                    .get(&shown)
                    .is_some_and(|state| !state.prompts.is_empty());
                self.chrome.prompt.wants_focus = has_prompt;
                if self.view.cards.is_empty() && !has_prompt {
                    self.chrome.address_bar.focus();
                }
            }
            Command::Menu => self.chrome.opens_menu = true,
            Command::Fullscreen => self.set_fullscreen(!self.chrome.fullscreen),
            Command::ToggleSidebar => self.chrome.sidebar_open ^= true,
            Command::ShowTools => self.chrome.open_sidebar().focus_tools(),
            Command::FocusChat => self.chrome.open_sidebar().focus_composer(),
            Command::CloseWindow => shared.wishes.push(Wish::Close(self.host.id())),
            Command::Quit => shared.wishes.push(Wish::Quit),
            Command::Find if self.tabs.shown().is_none() => self.chrome.pages.focus_search(),
            _ => self.obey_in_page(command, shared),
        }
        Ok(())
    }

    /// There is one tab for each internal page, and an empty tab gives way to it.
    fn show_page(&mut self, page: InternalPage, shown: TabId) -> Result<(), engine_glue::Error> {
        let is_blank =
            self.tabs.entry(shown).and_then(|entry| entry.page()) == Some(InternalPage::NewTab);
        self.last_shown = None;
        match self
            .tabs
            .entries()
            .iter()
            .find(|entry| entry.page() == Some(page))
        {
            Some(entry) => self.tabs.show(entry.id),
            None if is_blank => self.tabs.load(shown, &page.url())?,
            None => drop(self.tabs.open(Some(&page.url()))?),
        }
        Ok(())
    }

    fn obey_in_page(&mut self, command: Command, shared: &mut Shared) {
        let (Some(entry), Some(tab)) = (self.tabs.shown_entry(), self.tabs.shown()) else {
            return;
        };
        let (view, library) = (tab.view(), &mut shared.library);
        let percent = (view.zoom() * 100.0).round() as u16;
        let mut zoom = |percent: Option<&u16>| {
            let Some(&percent) = percent else { return };
            view.set_zoom(f64::from(percent) / 100.0);
            if let Some(origin) = origin_of(tab).filter(|_| !self.private) {
                library.set_zoom(origin.as_str(), percent);
            }
        };
        match command {
            Command::Back => tab.go_back(),
            Command::Forward => tab.go_forward(),
            Command::Reload | Command::ReloadFromNetwork => {
                self.states.entry(tab.id()).or_default().drop_prompts();
                tab.reload(command == Command::ReloadFromNetwork);
                self.page_wants_keyboard |= !self.chrome.keeps_keyboard(self.host.context());
            }
            Command::Stop => view.stop(),
            Command::Find => self.chrome.find_bar.open(),
            Command::FindNext => view.find_again(false),
            Command::FindPrevious => view.find_again(true),
            Command::ZoomIn => zoom(ZOOMS.iter().find(|step| **step > percent)),
            Command::ZoomOut => zoom(ZOOMS.iter().rfind(|step| **step < percent)),
            Command::ZoomReset => zoom(Some(&100)),
            Command::Print => view.print(),
            Command::Inspector => view.toggle_inspector(),
            Command::Bookmark if library.is_bookmarked(&entry.address()) => {
                library.remove_bookmark(&entry.address(), None)
            }
            Command::Bookmark => {
                library.add_bookmarks(vec![Bookmark {
                    url: entry.address(),
                    folder: String::new(),
                    title: entry.title(),
                    added: now(),
                }]);
            }
            _ => {}
        }
    }
}
