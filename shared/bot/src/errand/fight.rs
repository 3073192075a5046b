//! The errands that seek NPCs out: a construct to shoot, a guard to take down, and a pursuer to shake off.

use skulk_shared::{Barrier, Metres, State, Tile};

use super::{Chooser, Errand};
use crate::tools;

impl Chooser<'_> {
    /// The nearest place with a clear shot, at arm's length.
    pub(super) fn besiege(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let constructs = self.tracker.tracks.values().filter(|track| track.npc.abilities().has_hull);
        let construct = constructs.min_by_key(|track| track.npc.at.distance_squared(sight.at))?;
        let target = tools::nearest_cell(sight, &construct.npc)?;
        let range = sight.tuning.team_sight.min(sight.tuning.bolt_range);
        let (nearest, farthest) = (range / 2, range * 5 / 6);
        let has_a_shot = |tile: Tile| {
            (nearest..=farthest).contains(&tile.centre().distance(target))
                && sight.map.clear(Barrier::Body, tile.centre(), target)
        };
        let stand = self.flow_field.nearest(sight, false, has_a_shot);
        Some(Errand::go(stand.map_or(construct.npc.at, Tile::centre)))
    }

    /// Gets behind a guard who bars the way.
    pub(super) fn stalk(&mut self) -> Option<Errand> {
        self.agenda.victim.take_if(|(_, until)| self.sight.now >= *until);
        let npc = self.tracker.tracks.get(&self.agenda.victim()?).filter(|track| track.is_settled())?.npc;
        let behind =
            Some(npc.at - npc.facing.offset(Metres::ONE)).filter(|at| self.sight.map.passable().is_open(at.tile()));
        behind.map(Errand::go)
    }

    /// Shows itself to an NPC that would score, and then lies low until the hunt is over.
    pub(super) fn bait(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let tracks = &self.tracker.tracks;
        if tracks.values().any(|track| track.npc.hunting && track.npc.state != State::Alert && track.seen == sight.now)
        {
            return Some(Errand::go(sight.at));
        }
        let would_score = tracks.values().filter(|track| {
            let fights = track.traits.strength > sight.me.health;
            fights && !track.npc.abilities().inspects && self.agenda.outwitted.would_score(track.npc.id)
        });
        let mark = would_score.min_by_key(|track| track.npc.at.distance_squared(sight.at))?;
        let is_noticed = mark.npc.senses.is_some() || sight.at.within(Metres::whole(2), mark.npc.at);
        Some(Errand { bold: true, ..Errand::go(if is_noticed { sight.at } else { mark.npc.at }) })
    }
}
