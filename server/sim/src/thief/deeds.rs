//! The use key: doing what the prompt offers, at once or over a few seconds.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skulk_shared::{
    Buttons, Deed, Event, Fraction, Holder, Posture, Prompt, ThiefId, Tick, Ticks, TileState, Tuning, limits,
};

use super::prompt::{Offer, Reach, Target};
use super::team::Team;
use super::{Kit, Thief};
use crate::events::Events;
use crate::npc::Staff;
use crate::roster::Roster;
use crate::site::items::Items;
use crate::site::{Occupant, Site};

/// A deed under way.
#[derive(Clone, Copy, Hash)]
pub struct Task {
    pub offer: Offer,
    began: Tick,
    takes: Ticks,
}

impl Task {
    pub fn progress(&self, now: Tick) -> Fraction {
        Fraction::of((now - self.began).0.into(), self.takes.0.into())
    }
}

fn duration(deed: Deed, tuning: &Tuning) -> Ticks {
    match deed {
        Deed::Pick => tuning.pick_time,
        Deed::Revive => tuning.revive_time,
        Deed::Sweep => tuning.sweep_time,
        _ => Ticks::ZERO,
    }
}

/// All that a deed can change, teammates aside.
#[derive(SystemParam)]
pub struct Hands<'w, 's> {
    site: ResMut<'w, Site>,
    items: ResMut<'w, Items>,
    staff: Staff<'w, 's>,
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
            (thief.health, thief.motion.posture) = (hands.site.tuning().health.div_ceil(2), Posture::Free);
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
            let reach = Reach { thief, kit, site: &self.site, items: &self.items, crowd: &self.staff.crowd, team };
            let offer = reach.offer(thief.input.delay.min(limits::REWIND))?;
            thief.task = Some(Task { offer, began: now, takes: duration(offer.prompt.deed, self.site.tuning()) });
        }
        thief.task.take_if(|task| task.progress(now) == Fraction::ONE).map(|task| task.offer)
    }

    /// Someone else may have done it meanwhile.
    fn is_still_to_do(&self, offer: Offer, team: &Team) -> bool {
        match offer.target {
            Target::Tile(door) => self.site.map().is_locked(door),
            Target::Item(rubble) => self.items.get(rubble).is_some(),
            Target::Teammate(mate) => team.get(mate).is_some_and(|mate| mate.posture == Posture::Down),
            Target::Npc(_) => true,
        }
    }

    fn finish(&mut self, offer: Offer, thief: &mut Thief, kit: &mut Kit) {
        let Self { site, items, staff, events } = self;
        let Prompt { deed, at } = offer.prompt;
        let tile = at.tile();
        let is_switch =
            matches!(deed, Deed::Open | Deed::Shut | Deed::Unlock | Deed::Pick | Deed::LampOn | Deed::LampOff);
        if is_switch && !site.claim_switch(tile, thief.id, events.now()) {
            return;
        }
        events.publish(Event::Used { thief: thief.id, deed, at });
        match (deed, offer.target) {
            (Deed::Takedown, Target::Npc(npc)) => staff.fell(npc, thief.id, true, items, events),
            (Deed::Open, _) => site.set(tile, TileState::Open),
            (Deed::Shut, _) => site.shut(tile),
            (Deed::Unlock | Deed::Pick, _) => {
                if deed == Deed::Unlock {
                    kit.keys.pop();
                }
                site.unlock(tile);
                site.set(tile, TileState::Open);
            }
            (Deed::LampOn, _) => site.set(tile, TileState::Intact),
            (Deed::LampOff, _) => site.set(tile, TileState::Off),
            (Deed::Hide, _) => {
                site.lockers.insert(tile, Occupant::Thief(thief.id));
                (thief.motion.at, thief.motion.posture, thief.gait) = (at, Posture::Hidden, None);
            }
            (Deed::Emerge, _) => thief.emerge(site),
            (Deed::TakeLoot | Deed::TakeKey, Target::Item(id)) => kit.pocket(id, items),
            (Deed::Carry, Target::Item(id)) => {
                if items[id].holder == Holder::Locker {
                    site.lockers.remove(&tile);
                }
                items.put(id, at, Holder::Thief(thief.id));
                (kit.carried, thief.motion.posture) = (Some(id), Posture::Carrying);
            }
            (Deed::Stash | Deed::Drop, _) => {
                let load = kit.carried.take().expect("only offered to a thief with a load");
                if deed == Deed::Stash {
                    site.lockers.insert(tile, Occupant::Item(load));
                }
                items.put(load, at, if deed == Deed::Stash { Holder::Locker } else { Holder::Floor });
                thief.motion.posture = Posture::Free;
            }
            (Deed::Sweep, Target::Item(id)) => items.heap(id).into_iter().for_each(|rubble| items.remove(rubble)),
            // The caller revives, since that changes another thief.
            (Deed::Revive, _) => {}
            (Deed::Takedown | Deed::TakeLoot | Deed::TakeKey | Deed::Carry | Deed::Sweep, _) => {
                unreachable!("{deed:?} is offered only with its own kind of target")
            }
        }
    }
}
