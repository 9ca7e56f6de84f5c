//! The widget above egui's canvas that holds the web views. Holes cut in it let popups show.

use std::cell::RefCell;
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use egui::{Color32, Rect, Vec2};
use engine_glue::Stage;
use gtk::cairo::{self, FillRule, RectangleInt, Region};
use gtk::glib::Propagation;
use gtk::prelude::*;

use super::PageLayout;

pub struct PageHolder {
    widget: gtk::EventBox,
    stage: Stage,
    layout: Rc<RefCell<Option<PageLayout>>>,
}

impl PageHolder {
    pub fn new(overlay: &gtk::Overlay) -> Self {
        let stage = Stage::builder().visible(true).build();
        let widget = gtk::EventBox::builder()
            .child(&stage)
            .no_show_all(true)
            .build();
        overlay.add_overlay(&widget);
        overlay.set_overlay_pass_through(&widget, true);
        let layout = Rc::new(RefCell::new(None));
        let drawn = layout.clone();
        widget.connect_draw(move |widget, canvas| {
            if let (Some(layout), Some(child)) = (&*drawn.borrow(), widget.child()) {
                // A cairo error only spoils this one frame.
                let _ = draw(widget, &child, canvas, layout);
            }
            Propagation::Stop
        });
        Self {
            widget,
            stage,
            layout,
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage.clone()
    }

    /// `None` hides the page.
    pub fn arrange(&self, layout: Option<PageLayout>, window: Vec2) {
        if *self.layout.borrow() == layout {
            return;
        }
        self.widget.set_visible(layout.is_some());
        if let Some(layout) = &layout {
            // With margins, the page follows a resized window before egui has run.
            let rect = layout.rect;
            self.widget.set_margin_start(rect.left().round() as i32);
            self.widget.set_margin_top(rect.top().round() as i32);
            self.widget
                .set_margin_end((window.x - rect.right()).round().max(0.0) as i32);
            self.widget
                .set_margin_bottom((window.y - rect.bottom()).round().max(0.0) as i32);
            if let Some(window) = self.widget.window() {
                window.shape_combine_region(
                    (!layout.holes.is_empty())
                        .then(|| visible_region(layout))
                        .as_ref(),
                    0,
                    0,
                );
            }
        }
        self.layout.replace(layout);
        self.widget.queue_draw();
    }
}

fn draw(
    widget: &gtk::EventBox,
    child: &gtk::Widget,
    canvas: &cairo::Context,
    layout: &PageLayout,
) -> Result<(), cairo::Error> {
    // A clip made of whole pixels keeps GTK's fast path for pages drawn with GL.
    canvas.add_region(&visible_region(layout));
    canvas.clip();
    widget.propagate_draw(child, canvas);

    // What egui draws around a popup is hidden by the page, so its shadow is drawn again here.
    for &(hole, radius) in &layout.holes {
        let corner = hole.min - layout.rect.min;
        canvas.save()?;
        canvas.translate(corner.x.into(), f64::from(corner.y) + 2.0);
        for spread in 1..=8 {
            rounded_rectangle(
                canvas,
                -f64::from(spread),
                (hole.width().into(), hole.height().into()),
                radius.into(),
            );
            canvas.set_source_rgba(0.0, 0.0, 0.0, 0.018);
            canvas.fill()?;
        }
        canvas.restore()?;
    }

    let (width, height) = (
        f64::from(widget.allocated_width()),
        f64::from(widget.allocated_height()),
    );
    let radius = f64::from(layout.radius);
    if radius > 0.0 {
        canvas.rectangle(0.0, 0.0, width, height);
        rounded_rectangle(canvas, 0.0, (width, height), radius);
        canvas.set_fill_rule(FillRule::EvenOdd);
        set_color(canvas, layout.surround);
        canvas.fill()?;
        rounded_rectangle(canvas, 0.5, (width, height), radius);
        canvas.set_line_width(1.0);
        set_color(canvas, layout.outline);
        canvas.stroke()?;
    }
    Ok(())
}

fn rounded_rectangle(
    canvas: &cairo::Context,
    inset: f64,
    (width, height): (f64, f64),
    radius: f64,
) {
    let (right, bottom) = (width - radius, height - radius);
    canvas.new_sub_path();
    for (quarter, (x, y)) in [
        (right, bottom),
        (radius, bottom),
        (radius, radius),
        (right, radius),
    ]
    .into_iter()
    .enumerate()
    {
        canvas.arc(
            x,
            y,
            radius - inset,
            quarter as f64 * FRAC_PI_2,
            (quarter + 1) as f64 * FRAC_PI_2,
        );
    }
    canvas.close_path();
}

fn set_color(canvas: &cairo::Context, color: Color32) {
    let [red, green, blue, alpha] = color
        .to_srgba_unmultiplied()
        .map(|channel| f64::from(channel) / 255.0);
    canvas.set_source_rgba(red, green, blue, alpha);
}

/// The page without its holes, whose corners are rounded in steps of a pixel.
fn visible_region(layout: &PageLayout) -> Region {
    let region =
        Region::create_rectangle(&RectangleInt::new(0, 0, i16::MAX.into(), i16::MAX.into()));
    let cut = |rect: Rect| {
        let rect = super::output::to_rectangle(rect.translate(-layout.rect.min.round().to_vec2()));
        let _ = region.subtract_rectangle(&RectangleInt::new(
            rect.x(),
            rect.y(),
            rect.width(),
            rect.height(),
        ));
    };
    for &(hole, radius) in &layout.holes {
        for row in 0..=radius as u8 {
            let rise = (radius - f32::from(row) - 0.5).max(0.0);
            let inset = radius - (radius * radius - rise * rise).sqrt();
            cut(hole.shrink2(Vec2::new(inset.round(), row.into())));
        }
    }
    region
}
