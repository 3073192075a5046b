//! The use key: doing what the prompt offers, at once or over a few seconds.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{
    Buttons, Event, Fraction, Holder, Interaction, Posture, Prompt, ThiefId, Tick, Ticks, TileState, Tuning, limits,
};

use super::prompt::{Offer, Reach, Target};
use super::team::Team;
use super::{Kit, Thief};
use crate::events::Events;
use crate::map_state::items::Items;
use crate::map_state::{MapState, Occupant};
use crate::npc::spawner::Spawner;
use crate::roster::Roster;
use crate::save::record;

/// A deed under way.
#[derive(Clone, Copy)]
pub struct Task {
    pub offer: Offer,
    began: Tick,
    takes: Ticks,
}

record!(Task { offer, began, takes } check |task, _| task.is_slow());

impl Task {
    /// Only these deeds take time, and so are ever under way between two ticks.
    fn is_slow(&self) -> bool {
        matches!(
            (self.offer.prompt.deed, self.offer.target),
            (Interaction::Pick, Target::Tile(_))
                | (Interaction::Revive, Target::Teammate(_))
                | (Interaction::Sweep, Target::Item(_))
        )
    }

    pub fn progress(&self, now: Tick) -> Fraction {
        Fraction::of((now - self.began).0.into(), self.takes.0.into())
    }
}

fn duration(deed: Interaction, tuning: &Tuning) -> Ticks {
    match deed {
        Interaction::Pick => tuning.pick_time,
        Interaction::Revive => tuning.revive_time,
        Interaction::Sweep => tuning.sweep_time,
        _ => Ticks::ZERO,
    }
}

/// All that a deed can change, teammates aside.
#[derive(SystemParam)]
pub struct Hands<'w, 's> {
    map_state: ResMut<'w, MapState>,
    items: ResMut<'w, Items>,
    spawner: Spawner<'w, 's>,
    events: ResMut<'w, Events>,
}

pub fn use_things(
    roster: Res<Roster<ThiefId>>,
    mut thieves: Query<(&mut Thief, &mut Kit)>,
    team: Res<Team>,
    mut hands: Hands,
) {
    let mut revivals = Vec::new();
    roster.each(&mut thieves, |(mut thief, mut kit)| {
        if thief.motion.posture == Posture::Down {
            kit.drop_haul(thief.at(), &mut hands.items);
        }
        if let Some(offer) = hands.work(&mut thief, &kit, &team) {
            hands.finish(offer, &mut thief, &mut kit);
            if let Target::Teammate(mate) = offer.target {
                revivals.push((mate, thief.id));
            }
        }
    });

    for (mate, by) in revivals {
        if let Some((mut thief, _)) = roster.find(&mut thieves, mate).filter(|(thief, _)| thief.health == 0) {
            thief.health = hands.map_state.tuning().health.div_ceil(2);
            thief.motion.posture = Posture::Free;
            hands.events.publish(Event::Revived { thief: mate, by });
        }
    }
}

impl Hands<'_, '_> {
    /// Starts, breaks off or goes on with a deed, and gives it when its time is up.
    fn work(&self, thief: &mut Thief, kit: &Kit, team: &Team) -> Option<Offer> {
        let now = self.events.now();
        thief.task.take_if(|task| thief.gait.is_some() || !self.is_still_to_do(task.offer, team));
        if thief.task.is_none() && thief.pressed(Buttons::USE) {
            let reach = Reach {
                thief,
                kit,
                map_state: &self.map_state,
                items: &self.items,
                spatial_index: &self.spawner.spatial_index,
                team,
            };
            let offer = reach.offer(thief.input.delay.min(limits::REWIND))?;
            thief.task = Some(Task { offer, began: now, takes: duration(offer.prompt.deed, self.map_state.tuning()) });
        }
        thief.task.take_if(|task| task.progress(now) == Fraction::ONE).map(|task| task.offer)
    }

    /// Someone else may have done it meanwhile.
    fn is_still_to_do(&self, offer: Offer, team: &Team) -> bool {
        match offer.target {
            Target::Tile(door) => self.map_state.map().is_locked(door),
            Target::Item(rubble) => self.items.get(rubble).is_some(),
            Target::Teammate(mate) => team.get(mate).is_some_and(|mate| mate.posture == Posture::Down),
            Target::Npc(_) => true,
        }
    }

    fn finish(&mut self, offer: Offer, thief: &mut Thief, kit: &mut Kit) {
        let Self { map_state, items, spawner, events } = self;
        let Prompt { deed, at } = offer.prompt;
        let tile = at.tile();
        let is_switch = matches!(
            deed,
            Interaction::Open
                | Interaction::Shut
                | Interaction::Unlock
                | Interaction::Pick
                | Interaction::LampOn
                | Interaction::LampOff
        );
        if is_switch && !map_state.claim_switch(tile, thief.id, events.now()) {
            return;
        }
        events.publish(Event::Used { thief: thief.id, deed, at });
        match (deed, offer.target) {
            (Interaction::Takedown, Target::Npc(npc)) => spawner.fell(npc, thief.id, true, items, events),
            (Interaction::Open, _) => map_state.set(tile, TileState::Open),
            (Interaction::Shut, _) => map_state.shut(tile),
            (Interaction::Unlock | Interaction::Pick, _) => {
                if deed == Interaction::Unlock {
                    kit.keys.pop();
                }
                map_state.unlock(tile);
                map_state.set(tile, TileState::Open);
            }
            (Interaction::LampOn, _) => map_state.set(tile, TileState::Intact),
            (Interaction::LampOff, _) => map_state.set(tile, TileState::Off),
            (Interaction::Hide, _) => {
                map_state.lockers.insert(tile, Occupant::Thief(thief.id));
                thief.motion.at = at;
                thief.motion.posture = Posture::Hidden;
                thief.gait = None;
            }
            (Interaction::Emerge, _) => thief.emerge(map_state),
            (Interaction::TakeLoot | Interaction::TakeKey, Target::Item(id)) => kit.pocket(id, items),
            (Interaction::Carry, Target::Item(id)) => {
                if items[id].holder == Holder::Locker {
                    map_state.lockers.remove(&tile);
                }
                items.put(id, at, Holder::Thief(thief.id));
                kit.carried = Some(id);
                thief.motion.posture = Posture::Carrying;
            }
            (Interaction::Stash | Interaction::Drop, _) => {
                let load = kit.carried.take().expect("only offered to a thief with a load");
                if deed == Interaction::Stash {
                    map_state.lockers.insert(tile, Occupant::Item(load));
                }
                items.put(load, at, if deed == Interaction::Stash { Holder::Locker } else { Holder::Floor });
                thief.motion.posture = Posture::Free;
            }
            (Interaction::Sweep, Target::Item(id)) => {
                items.heap(id).into_iter().for_each(|rubble| items.remove(rubble))
            }
            // The caller revives, since that changes another thief.
            (Interaction::Revive, _) => {}
            (
                Interaction::Takedown
                | Interaction::TakeLoot
                | Interaction::TakeKey
                | Interaction::Carry
                | Interaction::Sweep,
                _,
            ) => {
                unreachable!("{deed:?} is offered only with its own kind of target")
            }
        }
    }
}
