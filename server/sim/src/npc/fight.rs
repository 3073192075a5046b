//! Where NPCs lay hands on thieves: blows, a construct's bolts, a sentry's touch, and a locker pulled open.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{Barrier, Deed, Event, Metres, MissileKind, NpcId, Point, Posture, Sound, Species, State, ThiefId};

use super::mind::Mind;
use super::senses::Senses;
use super::{Npc, Pose};
use crate::events::Events;
use crate::missile::{Air, Sender};
use crate::roster::Roster;
use crate::site::{Occupant, Site};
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
    site: ResMut<'w, Site>,
    air: ResMut<'w, Air>,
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
            |at: Point| at.within(ARMS_LENGTH, pose.at) && self.site.map().clear(Barrier::Body, pose.at, at);
        if let Some(locker) = mind.locker.take_if(|locker| is_at_hand(locker.centre()))
            && let Some(&Occupant::Thief(id)) = self.site.lockers.get(&locker)
            && let Some(mut thief) = self.roster.find(&mut self.thieves, id)
        {
            thief.emerge(&mut self.site);
            self.events.publish(Event::Used { thief: id, deed: Deed::Emerge, at: thief.at() });
        }
    }

    fn touch(&mut self, npc: &Npc, pose: &Pose) {
        for mark in self.team.iter().filter(|mark| mark.posture != Posture::Hidden) {
            if npc.minds(mark.room)
                && npc.reaches(pose, mark.at, &self.site)
                && let Some(mut thief) = self.roster.find(&mut self.thieves, mark.id).filter(|thief| thief.is_about())
            {
                self.events.publish(Event::Swung { npc: npc.id });
                thief.hurt(u8::MAX, npc.id, &mut self.events);
            }
        }
    }

    /// A wind-up ends in a blow, and the rest after a blow in the next wind-up.
    fn swing(&mut self, npc: &Npc, pose: &Pose, mind: &mut Mind) {
        let (tuning, shoots) = (self.site.tuning(), npc.species == Species::Construct);
        let rest = if shoots { tuning.construct_reload } else { tuning.recovery };
        mind.winding_up = !mind.winding_up;
        mind.deadline = Some(self.events.now() + if mind.winding_up { tuning.wind_up } else { rest });
        if mind.winding_up {
            return;
        }

        self.events.publish(Event::Swung { npc: npc.id });
        if shoots {
            let (aim, range) = (pose.at.angle_to(mind.last_known), tuning.bolt_range.max(npc.traits.reach));
            self.air.launch(MissileKind::ConstructBolt, Sender::Npc(npc.id), pose.at, aim, range);
            self.events.publish(Event::faint(Sound::Shot, pose.at));
        } else if let Some(mut thief) = mind.quarry.and_then(|(id, _)| self.roster.find(&mut self.thieves, id))
            && thief.is_about()
            && npc.reaches(pose, thief.at(), &self.site)
            && (thief.at() == pose.at || pose.facing.covers(pose.at.angle_to(thief.at()), SWING_ARC))
        {
            thief.hurt(1, npc.id, &mut self.events);
        }
    }
}
