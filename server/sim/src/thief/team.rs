//! How exposed each thief is in this tick: worked out once, for every NPC to read.

use bevy_ecs::prelude::*;
use skulk_shared::{Fraction, Point, Posture, RoomId, ThiefId};

use super::Thief;
use crate::map_state::MapState;
use crate::roster::Roster;
use crate::save::record;

#[derive(Clone, Copy)]
pub struct Mark {
    pub id: ThiefId,
    pub at: Point,
    pub posture: Posture,
    pub health: u8,
    pub room: Option<RoomId>,
    pub light: Fraction,
    /// They are sneaking or standing still in foliage.
    pub camouflaged: bool,
}

record!(Mark { id, at, posture, health, room, light, camouflaged });

/// It is saved, since it is made in the middle of a tick and read until the middle of the next.
#[derive(Resource, Default)]
pub struct Team(Vec<Mark>);

record!(Team(Vec<Mark>) check |team, _| team.0.is_sorted_by(|a, b| a.id < b.id));

impl Team {
    /// By id.
    pub fn iter(&self) -> std::slice::Iter<'_, Mark> {
        self.0.iter()
    }

    pub fn get(&self, id: ThiefId) -> Option<&Mark> {
        self.iter().find(|mark| mark.id == id)
    }

    pub fn is_standing(&self, id: ThiefId) -> bool {
        self.get(id).is_some_and(|mark| mark.posture != Posture::Down)
    }
}

pub fn survey(
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<&Thief>,
    map_state: Res<MapState>,
    mut team: ResMut<Team>,
) {
    team.0.clear();
    roster.each(&mut thieves, |thief| {
        let at = thief.at();
        team.0.push(Mark {
            id: thief.id,
            at,
            posture: thief.motion.posture,
            health: thief.health,
            room: map_state.rooms.at(at.tile()),
            light: map_state.map().light(at),
            camouflaged: map_state.map().camouflages(at, thief.gait),
        });
    });
}
