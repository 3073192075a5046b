//! Thieves move, are heard, and enter rooms.

use bevy_ecs::prelude::*;
use skulk_shared::{Event, Gait, Input, Metres, Posture, Sound, Terrain, ThiefId};

use super::Thief;
use crate::events::Events;
use crate::roster::Roster;
use crate::site::Site;

/// The way from one footstep to the next.
const STRIDE: Metres = Metres::new(1.0);

pub fn walk(roster: Res<Roster<ThiefId>>, mut thieves: Query<&mut Thief>, site: Res<Site>, mut events: ResMut<Events>) {
    roster.each(&mut thieves, |thief| {
        let thief = thief.into_inner();
        thief.input = thief.order.take().unwrap_or(Input { aim: thief.facing, ..Input::default() });
        thief.gait = thief.motion.step(site.map(), &thief.input);
        if thief.motion.posture != Posture::Down {
            thief.facing = thief.input.aim;
        }
        tread(thief, &site, &mut events);

        if let Some(room) = site.rooms.at(thief.at().tile()).filter(|room| thief.room != Some(*room)) {
            thief.room = Some(room);
            events.publish(Event::RoomEntered { thief: thief.id, room });
        }
    });
}

/// The count survives a halt, so that tapping a key is no quieter than holding it.
fn tread(thief: &mut Thief, site: &Site, events: &mut Events) {
    let tuning = site.tuning();
    let (speed, range) = match thief.gait {
        None | Some(Gait::Sneak) => return,
        Some(Gait::Walk) => (tuning.walk_speed, tuning.walk_noise),
        Some(Gait::Run) => (tuning.run_speed, tuning.run_noise),
    };
    thief.stride += speed.0;
    if thief.stride >= STRIDE {
        thief.stride -= STRIDE;
        let range = if site.map().terrain(thief.at().tile()) == Terrain::LoudFloor { range * 2 } else { range };
        events.publish(Event::Noise { sound: Sound::Footstep, at: thief.at(), range, thief: Some(thief.id) });
    }
}
