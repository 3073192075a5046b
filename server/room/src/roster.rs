//! Which members have a thief on the map, and how many have had one.

use std::collections::{BTreeMap, HashSet};

use skulk_protocol::{Crew, MemberId, Player};
use skulk_shared::{Order, ThiefId, Tick, Ticks, limits};

use super::members::Members;
use crate::game::Game;

/// Each thief that joins is written to the replay, so only this many join at once, and then one each [`JOIN_PERIOD`].
const JOIN_BURST: u32 = 3 * limits::THIEVES as u32;
const JOIN_PERIOD: Ticks = Ticks::seconds(2);

pub struct Roster {
    /// Whose each thief on the map is; nobody's, if their seat was lost in a crash.
    owners: BTreeMap<ThiefId, Option<MemberId>>,
    /// All who have had a thief in this match.
    pub crew: Crew,
    /// The people who are counted in `crew`.
    counted: HashSet<Player>,
    /// When a whole burst of joins will be allowed again.
    joins_restored: Tick,
}

impl Roster {
    /// For a match that is resumed, `crew` is the count so far.
    pub fn new(game: &Game, members: &Members, crew: Crew) -> Self {
        let owner = |thief| members.iter().find(|member| member.thief == Some(thief));
        let thieves = || game.crew().keys().copied();
        Self {
            owners: thieves().map(|thief| (thief, owner(thief).map(|member| member.id))).collect(),
            crew,
            counted: thieves().filter_map(|thief| owner(thief)?.player).collect(),
            joins_restored: Tick::START,
        }
    }

    /// Those who have a thief on the map.
    pub fn members(&self) -> impl Iterator<Item = MemberId> {
        self.owners.values().flatten().copied()
    }

    pub fn is_on_map(&self, thief: ThiefId) -> bool {
        self.owners.contains_key(&thief)
    }

    /// Adds the orders that make the thieves on the map those of the room's members.
    pub fn muster(&mut self, now: Tick, members: &Members, orders: &mut Vec<Order>) {
        let gone = self.owners.extract_if(.., |_, owner| members.iter().all(|member| Some(member.id) != *owner));
        orders.extend(gone.map(|(thief, _)| Order::Leave { thief }));

        // People go first, so that a leader who keeps changing the bots holds nobody up.
        let people = members.iter().filter(|member| member.player.is_some());
        for member in people.chain(members.iter().filter(|member| member.player.is_none())) {
            let Some(thief) = member.thief.filter(|thief| !self.is_on_map(*thief)) else { continue };
            let restored = self.joins_restored.max(now) + JOIN_PERIOD;
            if restored - now > JOIN_PERIOD * JOIN_BURST {
                break;
            }
            self.joins_restored = restored;
            self.owners.insert(thief, Some(member.id));
            self.count(member.player);
            orders.push(Order::Join { thief, name: member.name.to_string() });
        }
    }

    fn count(&mut self, player: Option<Player>) {
        match player {
            Some(player) if self.counted.insert(player) => self.crew.people = self.crew.people.saturating_add(1),
            Some(_) => {}
            None => self.crew.bots = self.crew.bots.saturating_add(1),
        }
    }
}
