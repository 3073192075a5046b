//! The errands that teammates set: one is down, or has pinged a place.

use skulk_shared::{Interaction, ItemKind, Point, Posture, Ticks};

use super::{Chooser, Errand, HANDY};

/// How long it stays at a ping.
const PING_STAY: Ticks = Ticks::seconds(4);

impl Chooser<'_> {
    pub(super) fn revive(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let fallen = sight.mates().filter(|mate| mate.motion.posture == Posture::Down).map(|mate| mate.motion.at);
        let is_tended = |at: &Point| {
            sight.mates().any(|mate| mate.progress.is_some() && mate.prompt.is_some_and(|prompt| prompt.at == *at))
        };
        let place = self.closest(fallen.filter(|at| !is_tended(at)))?;
        let is_laden = sight.me.motion.posture == Posture::Carrying && sight.at.within(HANDY, place);
        Some(if is_laden {
            Errand::to_do(Interaction::Drop, sight.at)
        } else {
            Errand::to_do(Interaction::Revive, place)
        })
    }

    pub(super) fn answer_ping(&mut self) -> Option<Errand> {
        let sight = self.sight;
        self.agenda.ping.take_if(|(_, until)| sight.now >= *until);
        let (ping, until) = self.agenda.ping.as_mut()?;
        if let Some(loot) = sight.lying().find(|item| item.kind == ItemKind::Loot && item.at.within(HANDY / 2, *ping)) {
            return Some(Errand::to_do(Interaction::TakeLoot, loot.at));
        }
        if sight.at.within(HANDY / 2, *ping) {
            *until = (*until).min(sight.now + PING_STAY);
        }
        let beside = [ping.tile()].into_iter().chain(ping.tile().neighbours());
        let mut floor = beside.filter(|tile| sight.map.passable().is_open(*tile));
        floor.next().map(|tile| Errand::go(tile.centre()))
    }
}
