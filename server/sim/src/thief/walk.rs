//! Thieves move, are heard, and enter rooms.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Input, Metres, Posture, Sound, ThiefId};

use super::Thief;
use crate::events::Events;
use crate::map_state::MapState;
use crate::roster::Roster;

/// The distance from one footstep to the next.
const STRIDE: Metres = Metres::new(1.0);

pub fn walk(
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<&mut Thief>,
    map_state: Res<MapState>,
    mut events: ResMut<Events>,
) {
    roster.each(&mut thieves, |thief| {
        let thief = thief.into_inner();
        thief.input = thief.order.take().unwrap_or(Input { aim: thief.facing, ..Input::default() });
        thief.gait = thief.motion.step(map_state.map(), &thief.input);
        if thief.motion.posture != Posture::Down {
            thief.facing = thief.input.aim;
        }
        tread(thief, &map_state, &mut events);

        if let Some(room) = map_state.rooms.at(thief.at().tile()).filter(|room| thief.room != Some(*room)) {
            thief.room = Some(room);
            events.publish(Event::RoomEntered { thief: thief.id, room });
        }
    });
}

/// Makes a footstep after each [`STRIDE`]. The distance is kept through a halt, so tapping a key is no quieter.
fn tread(thief: &mut Thief, map_state: &MapState, events: &mut Events) {
    let Some(gait) = thief.gait else { return };
    let Some(range) = gait.noise(map_state.map().terrain(thief.at().tile()), map_state.tuning()) else { return };
    thief.stride += gait.speed(map_state.tuning()).0;
    if thief.stride >= STRIDE {
        thief.stride -= STRIDE;
        events.publish(Event::Noise { sound: Sound::Footstep, at: thief.at(), range, thief: Some(thief.id) });
    }
}
