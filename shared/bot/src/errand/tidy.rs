//! Evidence goes into lockers, and when those are full, into the corners that least is seen of.

use skulk_shared::{Area, Barrier, Interaction, ItemKind, Map, Metres, Point, Posture, Terrain, Tile, ray};

use super::{Chooser, Errand};
use crate::sight::Sight;

/// How many hiding places it keeps in mind, and how far round itself it looks for them.
const NOOKS: usize = 3;
const NOOK_RANGE: i32 = 32;
/// How far it carries a body.
const AT_HAND: Metres = Metres::whole(12);

impl Chooser<'_> {
    /// In a heist, one piece of evidence is only a warning. Any more go into a locker, if there is one at hand.
    pub(super) fn hide_body(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let mut locker = || {
            let near = |tile: &Tile| tile.centre().within(AT_HAND, sight.at);
            self.flow_field.nearest(sight, false, |tile| sight.is_free_locker(tile) || !near(&tile)).filter(near)
        };
        let is_hunted = sight.view.npcs.iter().any(|npc| npc.hunting);
        if sight.me.motion.posture == Posture::Carrying {
            let stash =
                locker().filter(|_| !is_hunted).map(|locker| Errand::to_do(Interaction::Stash, locker.centre()));
            return Some(stash.unwrap_or(Errand::to_do(Interaction::Drop, sight.at)));
        }
        sight.lying().filter(|item| item.kind.is_evidence()).nth(1).filter(|_| !is_hunted)?;
        let bodies = sight.lying().filter(|item| matches!(item.kind, ItemKind::Body(_))).map(|body| body.at);
        let body =
            bodies.filter(|at| at.within(AT_HAND / 4, sight.at)).min_by_key(|at| at.distance_squared(sight.at))?;
        locker().map(|_| Errand::to_do(Interaction::Carry, body))
    }

    pub(super) fn tidy(&mut self) -> Option<Errand> {
        let sight = self.sight;
        let nooks = self.agenda.nooks.get_or_insert_with(|| nooks(sight)).clone();
        let locker = self.flow_field.nearest(sight, false, |tile| sight.is_free_locker(tile));
        if sight.me.motion.posture == Posture::Carrying {
            // Each piece has a corner to itself, since it takes two to bust the team.
            let is_bare = |nook: &&Tile| !sight.lying().any(|item| item.at.within(Metres::whole(2), nook.centre()));
            let nook = nooks.iter().find(is_bare).or(nooks.first()).map_or(sight.at, |nook| nook.centre());
            return Some(locker.map_or(Errand::to_do(Interaction::Drop, nook), |locker| {
                Errand::to_do(Interaction::Stash, locker.centre())
            }));
        }

        let is_hidden = |at: Point| locker.is_none() && nooks.iter().any(|nook| at.within(Metres::ONE, nook.centre()));
        let exposed = || sight.lying().filter(|item| item.kind.is_evidence() && !is_hidden(item.at));
        let unclaimed = self.closest(exposed().map(|item| item.at).filter(|at| !sight.mate_is_nearer(*at)));
        let piece = unclaimed.and_then(|at| exposed().find(|item| item.at == at));
        let deed = |kind| if kind == ItemKind::Rubble { Interaction::Sweep } else { Interaction::Carry };
        piece.map(|item| Errand::to_do(deed(item.kind), item.at)).or_else(|| self.explore())
    }
}

/// The corners that the fewest tiles have a view of, well apart, the best first.
fn nooks(sight: Sight) -> Vec<Tile> {
    let map = sight.map;
    let is_corner = |tile: &Tile| {
        let walls = tile.neighbours().map(|next| map.terrain(next) == Terrain::Wall);
        // The use key would find a door or a locker before the floor.
        let is_fitted = |near: Tile| map.terrain(near).is_door() || map.terrain(near) == Terrain::Locker;
        map.terrain(*tile).is_room()
            && (walls[0] || walls[2])
            && (walls[1] || walls[3])
            && !Area::around(*tile, 1).tiles().any(is_fitted)
    };
    let mut corners: Vec<_> = Area::around(sight.at.tile(), NOOK_RANGE).tiles().filter(is_corner).collect();
    corners.sort_by_cached_key(|corner| exposure(map, *corner));
    let mut nooks: Vec<Tile> = Vec::new();
    for corner in corners {
        if nooks.len() < NOOKS && nooks.iter().all(|nook| !map.clear(Barrier::Way, nook.centre(), corner.centre())) {
            nooks.push(corner);
        }
    }
    nooks
}

/// Doors count as open, since the inspector will open them.
fn exposure(map: &Map, place: Tile) -> usize {
    let blocks = |tile| matches!(map.terrain(tile), Terrain::Wall | Terrain::Brick);
    let sees = |tile: &Tile| ray::clear(place.centre(), tile.centre(), blocks);
    Area::around(place, 12).tiles().filter(sees).count()
}
