//! What the rest of the client tells the world to show.

use std::collections::BTreeMap;

use bevy::prelude::*;
use skulk_scene::Own;
use skulk_shared::{Event, Known, NpcId, ThiefId, ThiefView, Tick, View};

/// The match on screen. The world is drawn while this exists: fill it each frame, before [`super::Drawing`].
///
/// Places are in metres, with y down, as in the rules.
#[derive(Resource)]
pub struct Stage {
    known: Known,
    /// The picture is `share` of the way from this view to `after`.
    pub before: View,
    pub after: View,
    pub share: f32,
    /// The player's thief; none for a spectator or in a replay.
    pub own: Option<Own>,
    /// Show the whole world, and not only what the team sees.
    pub omniscient: bool,
    /// Draw each NPC's state, route, rays and ranges.
    pub debug: bool,
    /// Pull back to the map.
    pub map: bool,
    /// Let blows and breaches shake the screen.
    pub shake: bool,
    /// What the camera follows when there is no thief of the player's own.
    pub focus: Focus,
    /// Steps towards the ground from the usual height, within [`Self::ZOOMS`].
    pub zoom: i32,
    pub names: BTreeMap<ThiefId, String>,
    /// What is written on the use key.
    pub use_key: String,
    /// Where the player aims a throw.
    pub throw: Option<Vec2>,
    /// An NPC to mark.
    pub selected: Option<NpcId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Focus {
    /// The first thief who is standing.
    #[default]
    Team,
    Thief(ThiefId),
    Npc(NpcId),
    Place(Vec2),
}

impl Stage {
    pub const ZOOMS: std::ops::RangeInclusive<i32> = -6..=2;

    pub fn new(known: &Known) -> Self {
        Self {
            known: known.clone(),
            before: View::default(),
            after: View::default(),
            share: 1.0,
            own: None,
            omniscient: false,
            debug: false,
            map: false,
            shake: true,
            focus: Focus::Team,
            zoom: 0,
            names: BTreeMap::new(),
            use_key: "E".to_owned(),
            throw: None,
            selected: None,
        }
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    /// The player's thief, as the server last told of it.
    pub fn own_thief(&self) -> Option<&ThiefView> {
        self.after.thief(self.own?.id)
    }

    /// Copies what has changed of the same floor plan, so it is cheap enough for every frame on the largest level.
    pub fn learn(&mut self, known: &Known) {
        skulk_scene::follow(&mut self.known.map, &known.map);
        copy_if_changed(&mut self.known.items, &known.items);
        copy_if_changed(&mut self.known.npcs, &known.npcs);
        copy_if_changed(&mut self.known.hulls, &known.hulls);
        copy_if_changed(&mut self.known.minds, &known.minds);
    }
}

fn copy_if_changed<T: Clone + PartialEq>(copy: &mut T, original: &T) {
    if copy != original {
        copy.clone_from(original);
    }
}

/// An event, written when the picture reaches its tick.
#[derive(Message, Clone, Debug)]
pub struct Happened {
    pub tick: Tick,
    pub event: Event,
}

/// The picture jumps, as after a seek: effects under way end, and the camera does not glide.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Cut;
