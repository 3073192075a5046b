//! The one palette, for the world, the menus and picture files.

use skulk_shared::{State, ThiefId, limits};

use crate::Colour;

/// Outlines, shadows, and the darkest panels.
pub const INK: Colour = Colour::hex(0x0b0d1c);
/// The blueprint's paper, and so the background of everything.
pub const BLUEPRINT: Colour = Colour::hex(0x0d1f45);
/// A panel on the blueprint.
pub const PANEL: Colour = Colour::hex(0x16305f);
/// The blueprint's lines, and quiet text.
pub const CHALK: Colour = Colour::hex(0x8fb8ee);
/// Text, and whatever is calm.
pub const PAPER: Colour = Colour::hex(0xfff4dc);
/// Loot, and the accent of the interface.
pub const GOLD: Colour = Colour::hex(0xffc83d);
/// Suspicion.
pub const AMBER: Colour = Colour::hex(0xffa02e);
/// Alarm and harm.
pub const DANGER: Colour = Colour::hex(0xff4545);
/// The exit, success, and an NPC that is no threat.
pub const SAFE: Colour = Colour::hex(0x4fe3a1);
/// Evidence, and the inspector's gaze.
pub const EVIDENCE: Colour = Colour::hex(0xd98cff);
/// Glass and gems.
pub const ICE: Colour = Colour::hex(0x8fe3ff);
/// Brick, whole or in pieces.
pub(crate) const BRICK: Colour = Colour::hex(0xc0603f);

const THIEVES: [u32; limits::THIEVES] = [
    0x2ee6d6, 0xff6fb5, 0xa6e83a, 0xffd23f, 0x9d8cff, 0xff8a4c, 0x5cb3ff, 0xf4f4f4, 0x3ccf7a, 0xe06bff, 0xffb3a0,
    0xc9c25a, 0x9ff0ff, 0xd1526e, 0xc8ffc2, 0xc79a6b,
];

/// The colour of a thief's scarf, name and pings.
pub const fn thief(id: ThiefId) -> Colour {
    Colour::hex(THIEVES[id.index() % THIEVES.len()])
}

/// The colour of an NPC's cone and icon.
pub const fn state(state: State) -> Colour {
    match state {
        State::Patrol | State::Rest | State::Interact | State::Inspect => PAPER,
        State::Suspicious => GOLD,
        State::Search => AMBER,
        State::Howl | State::Alert | State::Chase | State::Attack => DANGER,
        State::Escape | State::Wait => SAFE,
    }
}
