//! What the use key would do. The prompt on screen and the key itself both ask here, so they mean the same deed.

use skulk_shared::{Angle, Area, Barrier, Interaction, ItemId, ItemKind, Metres, NpcId, Point, Posture, Prompt};
use skulk_shared::{ThiefId, Ticks, Tile};

use super::team::Team;
use super::{Kit, Thief};
use crate::device;
use crate::map_state::MapState;
use crate::map_state::items::Items;
use crate::npc::spatial_index::SpatialIndex;
use crate::save::{choice, record};

/// Of several things in reach, the nearest to a point this far ahead is chosen, so that aiming picks one.
const HAND: Metres = Metres::new(0.55);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Npc(NpcId),
    Teammate(ThiefId),
    /// The device on this tile.
    Tile(Tile),
    Item(ItemId),
}

choice!(Target { 0 => Npc(npc), 1 => Teammate(thief), 2 => Tile(tile), 3 => Item(item) });

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub prompt: Prompt,
    pub target: Target,
}

record!(Offer { prompt, target });

impl Offer {
    pub fn new(deed: Interaction, at: Point, target: Target) -> Self {
        Self { prompt: Prompt { deed, at }, target }
    }

    /// A deed on the device that stands on a tile.
    pub fn at_tile(deed: Interaction, tile: Tile) -> Self {
        Self::new(deed, tile.centre(), Target::Tile(tile))
    }
}

/// One thief, and what is round them.
pub struct Reach<'a> {
    pub thief: &'a Thief,
    pub kit: &'a Kit,
    pub map_state: &'a MapState,
    pub items: &'a Items,
    pub spatial_index: &'a SpatialIndex,
    pub team: &'a Team,
}

impl Reach<'_> {
    /// A takedown is judged against NPCs as they were `delay` ago, when the player saw them.
    pub fn offer(&self, delay: Ticks) -> Option<Offer> {
        let at = self.thief.at();
        match (self.thief.motion.posture, self.kit.carried) {
            (Posture::Down, _) => None,
            (Posture::Hidden, _) => Some(Offer::at_tile(Interaction::Emerge, at.tile())),
            (_, Some(load)) => {
                self.nearest(self.devices()).or(Some(Offer::new(Interaction::Drop, at, Target::Item(load))))
            }
            (_, None) => {
                self.nearest(self.takedowns(delay)).or_else(|| self.nearest(self.revivals())).or_else(|| self.chore())
            }
        }
    }

    /// The nearest item or device. Loot comes before rubble, since the shards of its case often lie in front of it.
    fn chore(&self) -> Option<Offer> {
        let nearest = self.nearest(self.things().chain(self.devices()))?;
        let loot = || self.nearest(self.things().filter(|offer| offer.prompt.deed == Interaction::TakeLoot));
        (nearest.prompt.deed == Interaction::Sweep).then(loot).flatten().or(Some(nearest))
    }

    fn nearest(&self, offers: impl Iterator<Item = Offer>) -> Option<Offer> {
        let hand = self.thief.at() + self.thief.facing.offset(HAND);
        offers.filter(|offer| self.reaches(offer.prompt.at)).min_by_key(|offer| offer.prompt.at.distance_squared(hand))
    }

    fn reaches(&self, place: Point) -> bool {
        let at = self.thief.at();
        at.within(self.map_state.tuning().use_reach, place)
            && self.map_state.map().cast(Barrier::Body, at, place).is_none_or(|hit| hit.tile == place.tile())
    }

    fn takedowns(&self, delay: Ticks) -> impl Iterator<Item = Offer> {
        let at = self.thief.at();
        // The range is widened by as far as the fastest NPC can have run during the delay.
        let near = self.spatial_index.near(at, self.map_state.tuning().use_reach + Metres::new(0.3) * delay.0 as i32);
        near.filter(|(_, npc)| npc.abilities.can_be_downed).filter_map(move |(id, _)| {
            let npc = self.spatial_index.recall(id, delay)?;
            let from_behind =
                npc.facing.gap(npc.at.angle_to(at)) > Angle::QUARTER && npc.watches != Some(self.thief.id);
            (!npc.hunting && from_behind).then(|| Offer::new(Interaction::Takedown, npc.at, Target::Npc(id)))
        })
    }

    fn revivals(&self) -> impl Iterator<Item = Offer> {
        let fallen = self.team.iter().filter(|mate| mate.posture == Posture::Down && mate.id != self.thief.id);
        fallen.map(|mate| Offer::new(Interaction::Revive, mate.at, Target::Teammate(mate.id)))
    }

    fn things(&self) -> impl Iterator<Item = Offer> {
        self.items.lying_near(self.thief.at(), self.map_state.tuning().use_reach).map(|id| {
            let deed = match self.items[id].kind {
                ItemKind::Loot => Interaction::TakeLoot,
                ItemKind::Key => Interaction::TakeKey,
                ItemKind::Evidence | ItemKind::Body(_) => Interaction::Carry,
                ItemKind::Rubble => Interaction::Sweep,
            };
            Offer::new(deed, self.items[id].at, Target::Item(id))
        })
    }

    fn devices(&self) -> impl Iterator<Item = Offer> {
        Area::near(self.thief.at(), self.map_state.tuning().use_reach).tiles().filter_map(|tile| self.device(tile))
    }

    /// What the device on a tile offers, if there is one.
    pub fn device(&self, tile: Tile) -> Option<Offer> {
        (device::at(tile, self.map_state)?.offer)(self, tile)
    }
}
