//! A heist: keys that are at hand, then the loot, then the exit.

use skulk_shared::{Barrier, Interaction, ItemKind, Point, Terrain};

use super::{Chooser, Errand, HANDY};

impl Chooser<'_> {
    pub(super) fn steal(&mut self) -> Option<Errand> {
        let (sight, status) = (self.sight, self.sight.view.status);
        if let Some(errand) = self.hide_body().or_else(|| self.stalk()) {
            return Some(errand);
        }
        if status.done >= status.total {
            let exit = self.flow_field.nearest(sight, false, |tile| sight.map.terrain(tile) == Terrain::Exit);
            return exit
                .or_else(|| sight.map.plan().tiles_of(Terrain::Exit).next())
                .map(|exit| Errand::go(exit.centre()));
        }
        let lying = |kind| sight.lying().filter(move |item| item.kind == kind).map(|item| item.at);
        let is_handy = |key: &Point| sight.at.within(HANDY, *key) && sight.map.clear(Barrier::Body, sight.at, *key);
        if let Some(key) = self.closest(lying(ItemKind::Key).filter(is_handy)) {
            return Some(Errand::to_do(Interaction::TakeKey, key));
        }
        let is_all_found = status.done as usize + lying(ItemKind::Loot).count() >= status.total as usize;
        let loot = self.closest(lying(ItemKind::Loot).filter(|loot| is_all_found || !sight.mate_is_nearer(*loot)));
        if loot.is_none() && self.agenda.exploring.is_none() {
            let vault = self.closest(self.survey.vaults(self.rooms).filter(|vault| !sight.mate_is_nearer(*vault)));
            self.agenda.exploring = vault.map(Point::tile);
        }
        loot.map(|loot| Errand::to_do(Interaction::TakeLoot, loot))
            .or_else(|| (!is_all_found).then(|| self.explore())?)
    }
}
