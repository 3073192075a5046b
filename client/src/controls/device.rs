//! Which device the player is using. A gamepad counts only while the window has the focus, and its sticks only from
//! when it is touched, so that one that drifts on the desk steers nothing.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseButtonInput;
use bevy::input_focus::InputFocusSystems;
use bevy::prelude::*;
use bevy::window::WindowFocused;

/// A stick that leans less than this is at rest, and one that moves further than this was touched.
const DEAD_ZONE: f32 = 0.25;
/// A stick that leans further than this has a thumb on it.
const FIRM_LEAN: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Device>().init_resource::<PadInUse>().init_resource::<HasFocus>().add_systems(
        PreUpdate,
        (notice_focus, notice_device).chain().after(InputSystems).before(InputFocusSystems::Dispatch),
    );
}

/// What the player touched last. It decides how they aim, and which buttons the screen names.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

impl Device {
    pub fn pick<'a>(self, keyboard: &'a str, gamepad: &'a str) -> &'a str {
        match self {
            Self::Keyboard => keyboard,
            Self::Gamepad => gamepad,
        }
    }
}

/// There is none while the player uses the keyboard and the mouse.
#[derive(Resource, Default)]
struct PadInUse(Option<Entity>);

/// What the system last said. Bevy's `Window::focused` is true until then, so also in a window that opened behind another.
#[derive(Resource, Default)]
struct HasFocus(bool);

/// The way to read gamepads. The system tells every program what they do, whichever has the focus.
#[derive(SystemParam)]
pub struct Pads<'w, 's> {
    pads: Query<'w, 's, &'static Gamepad>,
    has_focus: Res<'w, HasFocus>,
    in_use: Res<'w, PadInUse>,
}

impl Pads<'_, '_> {
    /// Those whose buttons count.
    pub fn iter(&self) -> impl Iterator<Item = &Gamepad> {
        self.pads.iter().filter(|_| self.has_focus.0)
    }

    /// How a stick of the gamepad in use leans, with y up.
    pub fn stick(&self, which: fn(&Gamepad) -> Vec2) -> Option<Vec2> {
        let pad = self.pads.get(self.in_use.0?).ok()?;
        Some(which(pad)).filter(|lean| self.has_focus.0 && lean.length() > DEAD_ZONE)
    }
}

fn notice_focus(mut changes: MessageReader<WindowFocused>, mut has_focus: ResMut<HasFocus>) {
    if let Some(change) = changes.read().last() {
        has_focus.0 = change.focused;
    }
}

fn sticks(pad: &Gamepad) -> [Vec2; 2] {
    [pad.left_stick(), pad.right_stick()]
}

/// `anchors` holds where each gamepad's sticks were when they last moved, or when the keyboard took over.
fn notice_device(
    mut presses: MessageReader<KeyboardInput>,
    mut clicks: MessageReader<MouseButtonInput>,
    mut pointing: MessageReader<CursorMoved>,
    pads: Query<(Entity, &Gamepad)>,
    has_focus: Res<HasFocus>,
    mut in_use: ResMut<PadInUse>,
    mut device: ResMut<Device>,
    mut anchors: Local<EntityHashMap<[Vec2; 2]>>,
) {
    // A bump against the mouse, or a key that is held for another program, must not stop a thief who is being steered with a stick.
    let held = in_use.0.and_then(|pad| pads.get(pad).ok());
    let is_steering = held.is_some_and(|(_, pad)| sticks(pad).iter().any(|lean| lean.length() > FIRM_LEAN));
    let keys = presses.read().filter(|key| key.state.is_pressed() && !key.repeat).count();
    let buttons = clicks.read().filter(|click| click.state.is_pressed()).count();
    let takes_over = keys + buttons + pointing.read().count() > 0 && !is_steering;
    if takes_over {
        in_use.0 = None;
    }

    for (entity, pad) in &pads {
        let mut touched = pad.get_just_pressed().next().is_some();
        for (anchor, lean) in anchors.entry(entity).or_default().iter_mut().zip(sticks(pad)) {
            let moved = anchor.distance(lean) > DEAD_ZONE;
            touched |= moved && lean.length() > DEAD_ZONE;
            if moved || takes_over {
                *anchor = lean;
            }
        }
        if touched && has_focus.0 {
            in_use.0 = Some(entity);
        }
    }
    *device = if in_use.0.is_some() { Device::Gamepad } else { Device::Keyboard };
}
