//! The fields of the form. Each draws a value and returns an edit, which its parent passes up.

use agent::Fault;
use egui::text::LayoutJob;
use egui::{Align, Frame, Id, Label, Margin, Rect, TextFormat, Ui, vec2};
use serde_json::{Map, Value};

use super::choices;
use super::shape::{Kind, Shape};
use crate::lazy_list::when_near;
use crate::theme::{Palette, font, space};
use crate::widgets::{Chip, Field, Icon, IconButton, caption, line, paragraph};
use crate::wording;

/// Deeper values, and later fields or items, are edited as JSON.
const MAX_DEPTH: usize = 6;
const MAX_FIELDS: usize = 1000;

pub enum Edit {
    Set(Value),
    Remove,
}

/// What is being typed in a field whose value would be written differently, such as `1.50`.
pub struct Draft {
    field: Id,
    text: String,
}

pub struct Form<'a> {
    pub faults: &'a [Fault],
    pub draft: &'a mut Option<Draft>,
    pub insist: bool,
}

/// Where a value is in the arguments.
#[derive(Default)]
struct Place {
    pointer: String,
    /// Its own name, and its whole path for a screen reader.
    label: String,
    path: String,
    depth: usize,
    presence: Presence,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Presence {
    #[default]
    Required,
    Optional,
    Item,
}

impl Place {
    fn inner(&self, key: &str, label: String, presence: Presence) -> Self {
        let key = key.replace('~', "~0").replace('/', "~1");
        Self {
            pointer: format!("{}/{key}", self.pointer),
            path: format!("{} {label}", self.path).trim_start().into(),
            label,
            depth: self.depth + 1,
            presence,
        }
    }

    /// What emptying its field means.
    fn emptied(&self) -> Edit {
        match self.presence {
            Presence::Optional => Edit::Remove,
            Presence::Required | Presence::Item => Edit::Set("".into()),
        }
    }
}

impl Form<'_> {
    /// Returns the arguments after an edit.
    pub fn show(&mut self, ui: &mut Ui, shape: Shape, value: &Value) -> Option<Value> {
        let Kind::Object(properties) = shape.kind() else {
            return None;
        };
        self.object(ui, &Place::default(), shape, properties, value.as_object()?)
    }

    fn object(
        &mut self,
        ui: &mut Ui,
        place: &Place,
        shape: Shape,
        properties: &Map<String, Value>,
        members: &Map<String, Value>,
    ) -> Option<Value> {
        let mut edited = None;
        ui.spacing_mut().item_spacing.y = 10.0;
        for (name, schema) in properties.iter().take(MAX_FIELDS) {
            when_near(ui, name, 56.0, |ui| {
                let presence = match shape.requires(name) {
                    true => Presence::Required,
                    false => Presence::Optional,
                };
                let place = place.inner(name, wording::line(name, 60), presence);
                if let Some(edit) = self.field(ui, &place, shape.inner(schema), members.get(name)) {
                    let members = edited.insert(members.clone());
                    match edit {
                        Edit::Set(value) => members.insert(name.clone(), value),
                        Edit::Remove => members.shift_remove(name),
                    };
                }
            });
        }
        left_out(ui, properties.len());
        edited.map(Value::Object)
    }

    fn list(&mut self, ui: &mut Ui, place: &Place, item: Shape, items: &[Value]) -> Option<Value> {
        let mut edited = None;
        ui.spacing_mut().item_spacing.y = space::S;
        for (index, value) in items.iter().enumerate().take(MAX_FIELDS) {
            when_near(ui, index, 56.0, |ui| {
                let label = format!("#{}", index + 1);
                let place = place.inner(&index.to_string(), label, Presence::Item);
                if let Some(edit) = self.field(ui, &place, item, Some(value)) {
                    let items = edited.insert(items.to_vec());
                    match edit {
                        Edit::Set(value) => items[index] = value,
                        Edit::Remove => drop(items.remove(index)),
                    }
                }
            });
        }
        left_out(ui, items.len());
        edited.map(Value::Array)
    }

    /// A title, a description, the control that suits the value, and what is wrong with it.
    fn field(
        &mut self,
        ui: &mut Ui,
        place: &Place,
        shape: Shape,
        value: Option<&Value>,
    ) -> Option<Edit> {
        ui.spacing_mut().item_spacing.y = space::XS;
        let kind = fitting(shape.kind(), value, place);
        let is_group = matches!(kind, Kind::Object(_) | Kind::List(_));
        let can_remove = match place.presence {
            Presence::Required => false,
            Presence::Optional => value.is_some(),
            Presence::Item => true,
        };
        let removed = title(ui, place, shape, can_remove);
        if let Some(text) = shape.text("description").or(shape.text("title")) {
            ui.add_space(-space::XS);
            caption(ui, &wording::line(text, 300));
        }

        let is_blank = value.is_none_or(|it| it == "");
        let faults = if is_blank && !self.insist {
            &[]
        } else {
            self.faults
        };
        let fault = faults.iter().find(|fault| {
            let rest = fault.pointer.strip_prefix(&place.pointer);
            rest.is_some_and(|rest| rest.is_empty() || (!is_group && rest.starts_with('/')))
        });
        let edit = match kind {
            Kind::Choice(all) => choices::one(ui, &place.path, &all, value),
            Kind::Object(properties) => match value.and_then(Value::as_object) {
                Some(members) => {
                    nested(ui, |ui| self.object(ui, place, shape, properties, members))
                }
                None => add(ui, "Fill in", place).then(|| Edit::Set(shape.example())),
            },
            Kind::List(item) => self.items(ui, place, item, value),
            kind => self.typed(ui, place, shape, &kind, value, fault.is_some()),
        };
        if let Some(fault) = fault {
            mistake(ui, &fault.message);
        }
        edit.or(removed.then_some(Edit::Remove))
    }

    fn items(
        &mut self,
        ui: &mut Ui,
        place: &Place,
        item: Shape,
        value: Option<&Value>,
    ) -> Option<Edit> {
        let items = value.and_then(Value::as_array).map_or(&[][..], |it| it);
        if let Kind::Choice(all) = item.kind()
            && choices::can_tick(&all, items)
        {
            return choices::several(ui, &place.path, &all, items);
        }
        let mut edit = None;
        if !items.is_empty() {
            edit = nested(ui, |ui| self.list(ui, place, item, items));
        }
        if add(ui, "Add an item", place) {
            let longer = items.iter().cloned().chain([item.example()]);
            edit = Some(Edit::Set(longer.collect()));
        }
        edit
    }

    /// Text that is not the number or JSON that was asked for is kept as a string, and blamed.
    fn typed(
        &mut self,
        ui: &mut Ui,
        place: &Place,
        shape: Shape,
        kind: &Kind,
        value: Option<&Value>,
        invalid: bool,
    ) -> Option<Edit> {
        let id = ui.scope_id();
        let draft = self.draft.take_if(|draft| draft.field == id);
        let mut text = match (draft, value) {
            (Some(draft), _) => draft.text,
            (None, None) => String::new(),
            (None, Some(Value::String(text))) if matches!(kind, Kind::Text) || text.is_empty() => {
                text.clone()
            }
            (None, Some(value)) => value.to_string(),
        };
        let hint = match (shape.hint(), kind) {
            (hint, Kind::Other) if hint.is_empty() => "JSON".into(),
            (hint, _) => hint,
        };
        let is_code = matches!(kind, Kind::Other) || text.contains('\n');
        let field = Field::new(&mut text, &place.path)
            .hint(&hint)
            .invalid(invalid);
        let field = ui.add(if is_code { field.code() } else { field });
        let edit = field.changed().then(|| match kind {
            _ if text.is_empty() => place.emptied(),
            Kind::Text => Edit::Set(text.as_str().into()),
            Kind::Number => Edit::Set(
                text.trim()
                    .parse()
                    .map_or(text.as_str().into(), Value::Number),
            ),
            _ => Edit::Set(text.parse().unwrap_or_else(|_| text.as_str().into())),
        });
        if field.has_focus() {
            *self.draft = Some(Draft { field: id, text });
        }
        edit
    }
}

/// A value that its control could not show is shown as JSON.
fn fitting<'a>(kind: Kind<'a>, value: Option<&Value>, place: &Place) -> Kind<'a> {
    let fits = match &kind {
        Kind::Text => value.is_none_or(Value::is_string),
        Kind::Object(_) => place.depth < MAX_DEPTH && value.is_none_or(Value::is_object),
        Kind::List(_) => place.depth < MAX_DEPTH && value.is_none_or(Value::is_array),
        Kind::Number | Kind::Choice(_) | Kind::Other => true,
    };
    if fits { kind } else { Kind::Other }
}

/// Returns whether the value is to be removed.
fn title(ui: &mut Ui, place: &Place, shape: Shape, can_remove: bool) -> bool {
    let palette = Palette::of(ui);
    let format = |font, color| TextFormat {
        line_height: Some(18.0),
        valign: Align::Center,
        ..TextFormat::simple(font, color)
    };
    let mut job = LayoutJob::simple_format(place.label.clone(), format(font::code(), palette.text));
    if place.presence == Presence::Required {
        job.append(
            "required",
            space::S,
            format(font::caption(), palette.accent),
        );
    }
    job.append(
        &shape.summary(),
        space::S,
        format(font::caption(), palette.muted),
    );
    let mut removed = false;
    let remove = |ui: &mut Ui| {
        let name = format!("Remove {}", place.path);
        removed = can_remove && ui.add(IconButton::new(Icon::X, &name).small()).clicked();
    };
    line(ui, 20.0, remove, |ui| {
        ui.add(Label::new(job).truncate());
    });
    removed
}

/// The members of an object or a list, set in beside a guide line.
fn nested(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> Option<Value>) -> Option<Edit> {
    let margin = Margin {
        left: space::M as i8,
        ..Margin::ZERO
    };
    let shown = Frame::new().inner_margin(margin).show(ui, add);
    let rect = shown.response.rect;
    let guide = Rect::from_min_size(rect.min + vec2(2.0, 0.0), vec2(1.0, rect.height()));
    ui.painter()
        .rect_filled(guide, 0.0, Palette::of(ui).press());
    shown.inner.map(Edit::Set)
}

fn add(ui: &mut Ui, label: &str, place: &Place) -> bool {
    let chip = ui.add(Chip::new(label).icon(Icon::Plus).clickable());
    (chip.accessible_name(format!("{label}: {}", place.path))).clicked()
}

fn left_out(ui: &mut Ui, count: usize) {
    if count > MAX_FIELDS {
        let more = wording::grouped((count - MAX_FIELDS) as u64);
        caption(ui, &format!("Edit the other {more} as JSON."));
    }
}

pub fn mistake(ui: &mut Ui, message: &str) {
    paragraph(ui, message, font::caption(), Palette::of(ui).error);
}
