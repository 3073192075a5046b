//! The use key: doing what the prompt offers, at once or over a few seconds.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{
    Buttons, Event, Fraction, Holder, Interaction, Posture, Prompt, ThiefId, Tick, Ticks, Tuning, limits,
};

use super::prompt::{Offer, Reach, Target};
use super::team::Team;
use super::{Kit, Thief};
use crate::device::{self, User, locker};
use crate::events::Events;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::spawner::Spawner;
use crate::roster::Roster;
use crate::save::record;

/// A deed that a thief has begun and not finished.
#[derive(Clone, Copy)]
pub struct Task {
    pub offer: Offer,
    began: Tick,
    takes: Ticks,
}

record!(Task { offer, began, takes } check |task, _| task.can_be_under_way());

impl Task {
    /// Of the deeds that are not a device's, only two take time.
    fn can_be_under_way(&self) -> bool {
        matches!(
            (self.offer.prompt.deed, self.offer.target),
            (_, Target::Tile(_)) | (Interaction::Revive, Target::Teammate(_)) | (Interaction::Sweep, Target::Item(_))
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

/// All that a deed can change, other than thieves.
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
        let reach = Reach {
            thief,
            kit,
            map_state: &self.map_state,
            items: &self.items,
            spatial_index: &self.spawner.spatial_index,
            team,
        };
        let mut task = thief.task.filter(|task| thief.gait.is_none() && is_still_to_do(task.offer, &reach));
        if task.is_none() && thief.pressed(Buttons::USE) {
            let offer = reach.offer(thief.input.delay.min(limits::REWIND));
            let tuning = self.map_state.tuning();
            task = offer.map(|offer| Task { offer, began: now, takes: duration(offer.prompt.deed, tuning) });
        }
        let finished = task.take_if(|task| task.progress(now) == Fraction::ONE);
        thief.task = task;
        finished.map(|task| task.offer)
    }

    fn finish(&mut self, offer: Offer, thief: &mut Thief, kit: &mut Kit) {
        let Self { map_state, items, spawner, events } = self;
        let Prompt { deed, at } = offer.prompt;
        let used = Event::Used { thief: thief.id, deed, at };
        if let Target::Tile(tile) = offer.target {
            if let Some(device) = device::at(tile, map_state)
                && (!device.toggles || map_state.devices.claim(tile, thief.id, events.now()))
            {
                events.publish(used);
                (device.work)(deed, tile, User { thief, kit, map_state, items });
            }
            return;
        }

        events.publish(used);
        match (deed, offer.target) {
            (Interaction::Takedown, Target::Npc(npc)) => spawner.fell(npc, thief.id, true, items, events),
            (Interaction::TakeLoot | Interaction::TakeKey, Target::Item(id)) => kit.pocket(id, items),
            (Interaction::Carry, Target::Item(id)) => {
                if items[id].holder == Holder::Locker {
                    locker::vacate(at.tile(), map_state);
                }
                items.put(id, at, Holder::Thief(thief.id));
                kit.carried = Some(id);
                thief.motion.posture = Posture::Carrying;
            }
            (Interaction::Drop, Target::Item(id)) => {
                items.put(id, at, Holder::Floor);
                kit.carried = None;
                thief.motion.posture = Posture::Free;
            }
            (Interaction::Sweep, Target::Item(id)) => {
                items.heap(id).into_iter().for_each(|rubble| items.remove(rubble));
            }
            // The caller revives, since that changes another thief.
            (Interaction::Revive, Target::Teammate(_)) => {}
            _ => unreachable!("{deed:?} is offered only with its own kind of target"),
        }
    }
}

/// Whether a deed that is under way is still possible. Someone else may have done it meanwhile.
fn is_still_to_do(offer: Offer, reach: &Reach) -> bool {
    match offer.target {
        Target::Tile(tile) => reach.device(tile) == Some(offer),
        Target::Item(rubble) => reach.items.get(rubble).is_some(),
        Target::Teammate(mate) => reach.team.get(mate).is_some_and(|mate| mate.posture == Posture::Down),
        Target::Npc(_) => true,
    }
}
