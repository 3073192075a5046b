//! What a missile does to whatever it meets: actors, lamps, walls and the floor.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{BODY_RADIUS, Cloud, Event, Metres, MissileKind, NpcId, Point, Sound, ThiefId, Ticks, ray};

use super::{Flight, Sender};
use crate::device::lamp;
use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::senses::Senses;
use crate::npc::sorts::construct::{Construct, Contact, LARGEST_HULL};
use crate::npc::spawner::Spawner;
use crate::npc::{Npc, Wounds};
use crate::roster::Roster;
use crate::thief::Thief;

enum Victim {
    Thief(ThiefId, NpcId),
    Npc(NpcId, ThiefId),
    Construct(NpcId, ThiefId, Contact),
}

/// All that a missile can strike.
#[derive(SystemParam)]
pub struct Targets<'w, 's> {
    pub(super) map_state: ResMut<'w, MapState>,
    items: ResMut<'w, Items>,
    spawner: Spawner<'w, 's>,
    npcs: Query<'w, 's, (&'static Npc, &'static mut Senses, &'static mut Wounds)>,
    constructs: Query<'w, 's, &'static mut Construct>,
    team: Res<'w, Roster<ThiefId>>,
    thieves: Query<'w, 's, &'static mut Thief>,
    pub(super) events: ResMut<'w, Events>,
}

impl Targets<'_, '_> {
    /// A bolt flies a stretch, which may end at a wall. True if it struck an actor on the way.
    pub(super) fn hit(
        &mut self,
        flight: &Flight,
        from: Point,
        to: Point,
        wall: Option<ray::Hit>,
        just_fired: bool,
    ) -> bool {
        let victim = self.first_victim(flight.sender, from, to, just_fired);
        let end = victim.as_ref().map_or(to, |(at, _)| *at);
        lamp::shoot_out(flight, from, end, &mut self.map_state, &mut self.events);
        if let Some((at, victim)) = victim {
            self.events.publish(Event::faint(Sound::Impact, at));
            self.wound(victim, flight.origin);
            return true;
        }
        if let Some(wall) = wall {
            self.events.publish(Event::faint(Sound::Impact, to));
            self.map_state.strike(wall.at, flight.thief(), &mut self.items, &mut self.events);
        }
        false
    }

    pub(super) fn land(&mut self, flight: &Flight, at: Point) -> Option<Cloud> {
        let tuning = self.map_state.tuning();
        let is_coin = flight.kind == MissileKind::Coin;
        let (sound, range) = if is_coin { (Sound::Coin, tuning.coin_noise) } else { (Sound::Smoke, Metres::ZERO) };
        self.events.publish(Event::Noise { sound, at, range, thief: flight.thief() });
        (!is_coin).then(|| Cloud { at, until: self.events.now() + tuning.smoke_time })
    }

    /// The nearest actor on a stretch of a bolt's way. A thief's bolt passes thieves, and an NPC's passes NPCs.
    fn first_victim(&mut self, sender: Sender, from: Point, to: Point, just_fired: bool) -> Option<(Point, Victim)> {
        let graze = |body: Point| Some(body.nearest_on(from, to)).filter(|at| at.within(BODY_RADIUS, body));
        let mut victims = Vec::new();
        match sender {
            Sender::Npc(npc) => self.team.each(&mut self.thieves, |thief| {
                victims.extend(
                    graze(thief.at()).filter(|_| thief.is_about()).map(|at| (at, Victim::Thief(thief.id, npc))),
                );
            }),
            Sender::Thief(thief) => {
                for (id, npc) in self.spawner.spatial_index.near(to, from.distance(to) + LARGEST_HULL) {
                    if npc.abilities.can_be_downed {
                        victims.extend(graze(npc.at).map(|at| (at, Victim::Npc(id, thief))));
                    } else if let Some(construct) = self.spawner.roster.find(&mut self.constructs, id) {
                        // The construct's last step counts as well as the bolt's, unless the bolt was fired since.
                        let before = self.spawner.spatial_index.recall(id, Ticks::ONE).filter(|_| !just_fired);
                        let contact = construct.contact([from, to], [before.map_or(npc.at, |it| it.at), npc.at]);
                        victims.extend(contact.map(|contact| (contact.at, Victim::Construct(id, thief, contact))));
                    }
                }
            }
        }
        victims.into_iter().min_by_key(|(at, _)| at.distance_squared(from))
    }

    fn wound(&mut self, victim: Victim, origin: Point) {
        let Self { map_state, items, spawner, npcs, constructs, team, thieves, events } = self;
        let (id, thief, contact) = match victim {
            Victim::Thief(id, npc) => {
                if let Some(mut thief) = team.find(thieves, id) {
                    thief.hurt(1, npc, events);
                }
                return;
            }
            Victim::Npc(id, thief) => (id, thief, None),
            Victim::Construct(id, thief, contact) => (id, thief, Some(contact)),
        };
        let Some((npc, mut senses, mut wounds)) = spawner.roster.find(npcs, id) else { return };
        if senses.focus.turns_to_hit(thief, events.now()) {
            senses.shot_from = Some(origin);
        }
        events.publish(Event::NpcShot { npc: id, thief });

        if let Some((contact, mut construct)) = contact.zip(spawner.roster.find(constructs, id)) {
            construct.take_bolt(id, contact, thief, map_state.tuning(), spawner, events);
        } else {
            wounds.0 = wounds.0.saturating_add(1);
            if wounds.0 >= npc.traits.strength {
                spawner.fell(id, thief, false, items, events);
            }
        }
    }
}
