//! What egui asks of the system: the clipboard and the pointer's shape.

use egui::{CursorIcon, Rect};
use gtk::gdk;
use gtk::prelude::*;

pub fn copy(text: &str) {
    gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD).set_text(text);
}

/// Offers selected text to a middle click.
pub fn select(text: &str) {
    gtk::Clipboard::get(&gdk::SELECTION_PRIMARY).set_text(text);
}

pub fn set_cursor(area: &gtk::GLArea, icon: CursorIcon) {
    if let Some(window) = area.window() {
        window.set_cursor(gdk::Cursor::from_name(&window.display(), css_name(icon)).as_ref());
    }
}

pub fn to_rectangle(rect: Rect) -> gdk::Rectangle {
    let (min, max) = (rect.min.round(), rect.max.round());
    gdk::Rectangle::new(
        min.x as i32,
        min.y as i32,
        (max.x - min.x) as i32,
        (max.y - min.y) as i32,
    )
}

fn css_name(icon: CursorIcon) -> &'static str {
    use CursorIcon::*;
    match icon {
        Default => "default",
        None => "none",
        ContextMenu => "context-menu",
        Help => "help",
        PointingHand => "pointer",
        Progress => "progress",
        Wait => "wait",
        Cell => "cell",
        Crosshair => "crosshair",
        Text => "text",
        VerticalText => "vertical-text",
        Alias => "alias",
        Copy => "copy",
        Move => "move",
        NoDrop => "no-drop",
        NotAllowed => "not-allowed",
        Grab => "grab",
        Grabbing => "grabbing",
        AllScroll => "all-scroll",
        ResizeHorizontal | ResizeEast | ResizeWest => "ew-resize",
        ResizeVertical | ResizeNorth | ResizeSouth => "ns-resize",
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => "nesw-resize",
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => "nwse-resize",
        ResizeColumn => "col-resize",
        ResizeRow => "row-resize",
        ZoomIn => "zoom-in",
        ZoomOut => "zoom-out",
    }
}
