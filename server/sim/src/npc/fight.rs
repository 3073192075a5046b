//! Where NPCs lay hands on thieves: blows, a construct's bolts, a sentry's touch, and a locker pulled open.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{Barrier, Event, Interaction, Metres, MissileKind, NpcId, Point, Posture, Sound, State, ThiefId};

use super::mind::Mind;
use super::senses::Senses;
use super::{Npc, Pose};
use crate::device::locker;
use crate::events::Events;
use crate::map_state::MapState;
use crate::missile::{Projectiles, Sender};
use crate::roster::Roster;
use crate::thief::Thief;
use crate::thief::team::Team;

/// A blow lands on a thief within this cone, in degrees.
const SWING_ARC: u16 = 150;
/// How near an NPC must be to open a locker.
const ARMS_LENGTH: Metres = Metres::new(1.1);

#[derive(SystemParam)]
pub struct Brawl<'w, 's> {
    roster: Res<'w, Roster<ThiefId>>,
    thieves: Query<'w, 's, &'static mut Thief>,
    team: Res<'w, Team>,
    map_state: ResMut<'w, MapState>,
    projectiles: ResMut<'w, Projectiles>,
    events: ResMut<'w, Events>,
}

pub fn strike(roster: Res<Roster<NpcId>>, mut npcs: Query<(&Npc, &Pose, &Senses, &mut Mind)>, mut brawl: Brawl) {
    let may_strike = |(npc, _, _, mind): (&Npc, &Pose, &Senses, &Mind)| {
        (mind.is_alarmed() || mind.locker.is_some() || npc.traits.touch).then_some(npc.id)
    };
    roster.each_of(&mut npcs, may_strike, |(npc, pose, senses, mut mind)| {
        if let Some(sighting) = senses.thief.filter(|_| mind.is_alarmed())
            && let Some(mut thief) = brawl.roster.find(&mut brawl.thieves, sighting.thief)
        {
            thief.ghost = Some((sighting.at, brawl.events.now()));
        }
        if mind.locker.is_some() {
            brawl.open_locker(pose, &mut mind);
        }
        if npc.traits.touch {
            brawl.touch(npc, pose);
        } else if mind.state == State::Attack && mind.time_is_up(brawl.events.now()) {
            brawl.swing(npc, pose, &mut mind);
        }
    });
}

impl Brawl<'_, '_> {
    fn open_locker(&mut self, pose: &Pose, mind: &mut Mind) {
        let is_at_hand =
            |at: Point| at.within(ARMS_LENGTH, pose.at) && self.map_state.map().clear(Barrier::Body, pose.at, at);
        if let Some(locker) = mind.locker.take_if(|locker| is_at_hand(locker.centre()))
            && let Some(id) = locker::thief_in(locker, &self.map_state)
            && let Some(mut thief) = self.roster.find(&mut self.thieves, id)
        {
            locker::emerge(&mut thief, &mut self.map_state);
            self.events.publish(Event::Used { thief: id, deed: Interaction::Emerge, at: thief.at() });
        }
    }

    fn touch(&mut self, npc: &Npc, pose: &Pose) {
        for mark in self.team.iter().filter(|mark| mark.posture != Posture::Hidden) {
            if npc.minds(mark.room)
                && npc.reaches(pose, mark.at, &self.map_state)
                && let Some(mut thief) = self.roster.find(&mut self.thieves, mark.id).filter(|thief| thief.is_about())
            {
                self.events.publish(Event::Swung { npc: npc.id });
                thief.hurt(u8::MAX, npc.id, &mut self.events);
            }
        }
    }

    /// A wind-up ends in a blow, and the rest after a blow in the next wind-up.
    fn swing(&mut self, npc: &Npc, pose: &Pose, mind: &mut Mind) {
        let tuning = self.map_state.tuning();
        let shoots = npc.abilities.shoots;
        let rest = if shoots { tuning.construct_reload } else { tuning.recovery };
        mind.winding_up = !mind.winding_up;
        mind.deadline = Some(self.events.now() + if mind.winding_up { tuning.wind_up } else { rest });
        if mind.winding_up {
            return;
        }

        self.events.publish(Event::Swung { npc: npc.id });
        if shoots {
            let aim = pose.at.angle_to(mind.last_known);
            let range = tuning.bolt_range.max(npc.traits.reach);
            self.projectiles.launch(MissileKind::ConstructBolt, Sender::Npc(npc.id), pose.at, aim, range);
            self.events.publish(Event::faint(Sound::Shot, pose.at));
        } else if let Some(mut thief) = mind.quarry.and_then(|(id, _)| self.roster.find(&mut self.thieves, id))
            && thief.is_about()
            && npc.reaches(pose, thief.at(), &self.map_state)
            && (thief.at() == pose.at || pose.facing.covers(pose.at.angle_to(thief.at()), SWING_ARC))
        {
            thief.hurt(1, npc.id, &mut self.events);
        }
    }
}
