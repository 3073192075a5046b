//! The widget kit. Each frame a screen describes itself to [`Ui`], and learns there and then what was pressed.
//!
//! `mount` keeps Bevy's nodes equal to that description, and `focus` drives it from keys, mouse and gamepad.

mod art;
mod chord;
mod element;
mod focus;
mod intent;
mod keypad;
mod mount;
mod widgets;

pub use art::{Art, Icon, image};
use bevy::input_focus::InputFocusSystems;
use bevy::prelude::*;
use bevy::ui_widgets::ImeSystems;
pub use element::*;
use focus::Focus;
pub use focus::{Control, ControlKind, Response};
pub use widgets::ROW_HEIGHT;

use crate::common::Frame;
use crate::settings::Settings;

/// The window that lengths are given for. A larger one scales them up.
pub const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// Bevy keeps the glyphs of every size that it has drawn, so dragging the window must pass through few sizes.
pub const SCALE_STEP: f32 = 0.125;

pub fn plugin(app: &mut App) {
    app.add_plugins(chord::plugin)
        .init_resource::<Ui>()
        .init_resource::<Art>()
        // After the fields have had their keys, so that `steer` knows of letters still on their way.
        .add_systems(
            PreUpdate,
            (scale, intent::read, focus::steer)
                .chain()
                .after(InputFocusSystems::Dispatch)
                .after(ImeSystems::HandleEvents),
        )
        .add_systems(Update, mount::mount.after(Frame::Notices))
        .add_systems(Last, mount::survey);
}

/// An element and what is inside it.
#[derive(Default)]
struct Tree {
    element: Element,
    children: Vec<Tree>,
}

#[derive(Resource, Default)]
pub struct Ui {
    /// What has been described so far, inside the element that is open.
    described: Vec<Tree>,
    /// What goes over all of that.
    overlay: Vec<Tree>,
    focus: Focus,
    /// The parts of the window that plates should not hide in this frame.
    in_view: Vec<Rect>,
}

impl Ui {
    pub fn put(&mut self, element: Element) {
        self.nest(element, |_| ());
    }

    pub fn nest<T>(&mut self, element: Element, inside: impl FnOnce(&mut Self) -> T) -> T {
        let siblings = std::mem::take(&mut self.described);
        let result = inside(self);
        let children = std::mem::replace(&mut self.described, siblings);
        self.described.push(Tree { element, children });
        result
    }

    /// In pixels from the window's top left.
    pub fn keep_in_view(&mut self, area: Rect) {
        self.in_view.push(area);
    }

    /// Covers the window, over all that was described before. One page at a time has controls.
    pub fn page<T>(&mut self, name: &'static str, element: Element, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.focus.turn_to(name);
        self.nest(element.inset(0.0), inside)
    }
}

fn scale(window: Single<&Window>, settings: Res<Settings>, mut scale: ResMut<UiScale>) {
    let fit = (window.size() / DESIGN_SIZE).min_element();
    let wanted = (fit / SCALE_STEP).floor().max(1.0) * SCALE_STEP * settings.interface_scale.share();
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
