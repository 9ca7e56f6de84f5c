//! The on-screen keyboard.

use agent_panel::widgets::Icon;
use egui::{Rect, Ui, pos2, vec2};

use super::Action;
use super::controls::{Fill, Legend, key};

const ROW: f32 = 48.0;
pub const HEIGHT: f32 = 4.0 * ROW;
const WIDEST: f32 = 820.0;

const LAYERS: [[&str; 3]; 3] = [
    ["qwertyuiop", "asdfghjkl'", "zxcvbnm,?"],
    ["1234567890", "-/:;()$&+\"", "_!#%*=€£\\"],
    ["áàâäãåæçéè", "êëíìîïñóòô", "öõøœßúùûü"],
];
/// On the key that leads from each layer to the next.
const NEXT_LAYER: [&str; 3] = ["123", "àéü", "abc"];

#[derive(Default)]
pub struct Keyboard {
    pub open: bool,
    layer: usize,
    shift: bool,
}

#[derive(Clone, Copy)]
enum Key {
    Types(char),
    Shift,
    Layer,
    Hide,
}

impl Keyboard {
    pub fn show(&mut self, ui: &mut Ui, out: &mut Vec<Action>) {
        let area = Rect::from_center_size(
            ui.max_rect().center(),
            vec2(ui.available_width().min(WIDEST), HEIGHT),
        );
        for (index, row) in self.rows().into_iter().enumerate() {
            let unit = area.width() / row.iter().map(|(_, width)| width).sum::<f32>();
            let mut corner = pos2(area.left(), area.top() + index as f32 * ROW);
            for (which, width) in row {
                if self.is_tapped(
                    ui,
                    Rect::from_min_size(corner, vec2(width * unit, ROW)),
                    which,
                ) {
                    self.press(which, out);
                    ui.request_repaint();
                }
                corner.x += width * unit;
            }
        }
    }

    /// Each key with its width.
    fn rows(&self) -> [Vec<(Key, f32)>; 4] {
        let cased = |letter: char| match letter.to_uppercase() {
            mut upper if self.shift && upper.len() == 1 => upper.next().unwrap_or(letter),
            _ => letter,
        };
        let types = |character, width| (Key::Types(character), width);
        let [mut top, mut middle, mut bottom] = LAYERS[self.layer]
            .map(|row| Vec::from_iter(row.chars().map(|letter| types(cased(letter), 1.0))));
        top.push(types('\u{8}', 1.5));
        middle.push(types('\n', 1.5));
        bottom.insert(0, (Key::Shift, 1.5));
        bottom.push(types('.', 1.0));
        [
            top,
            middle,
            bottom,
            vec![
                (Key::Layer, 1.5),
                types('@', 1.0),
                types(' ', 6.5),
                types('-', 1.0),
                (Key::Hide, 1.5),
            ],
        ]
    }

    fn is_tapped(&self, ui: &Ui, cell: Rect, which: Key) -> bool {
        let mut text = [0; 4];
        let legend = match which {
            Key::Types('\u{8}') => Legend::Icon(Icon::Delete, "Backspace"),
            Key::Types('\n') => Legend::Icon(Icon::CornerDownLeft, "Enter"),
            Key::Types(' ') => Legend::Icon(Icon::Space, "Space"),
            Key::Types(character) => Legend::Text(character.encode_utf8(&mut text)),
            Key::Shift => Legend::Icon(Icon::ArrowBigUp, "Shift"),
            Key::Layer => Legend::Text(NEXT_LAYER[self.layer]),
            Key::Hide => Legend::Icon(Icon::ChevronDown, "Hide the keyboard"),
        };
        let lit = matches!(
            (which, self.shift),
            (Key::Types('\n'), _) | (Key::Shift, true)
        );
        key(
            ui,
            cell,
            legend,
            if lit { Fill::Accent } else { Fill::Raised },
        )
    }

    fn press(&mut self, which: Key, out: &mut Vec<Action>) {
        match which {
            Key::Types(character) => {
                out.push(Action::Press(character));
                self.shift = false;
            }
            Key::Shift => self.shift ^= true,
            Key::Layer => self.layer = (self.layer + 1) % LAYERS.len(),
            Key::Hide => *self = Self::default(),
        }
    }
}
