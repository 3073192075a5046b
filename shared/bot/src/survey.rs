//! Which tiles the team has had in view, and so where loot or evidence may still be.

use skulk_shared::{Area, Barrier, Grid, Map, Point, Rooms, Terrain, Tile};

use crate::sight::Sight;

pub(crate) struct Survey {
    unseen: Grid<bool>,
    /// The rooms with an exit, where nobody leaves a prize.
    outdoors: Vec<bool>,
    /// Whose eyes to look through next, besides its own.
    turn: usize,
    last: Option<Tile>,
}

impl Survey {
    pub fn new(map: &Map, rooms: &Rooms) -> Self {
        let has_exit = |tiles: &[Tile]| tiles.iter().any(|tile| map.terrain(*tile) == Terrain::Exit);
        let outdoors = rooms.all().iter().map(|room| has_exit(&room.tiles)).collect();
        Self { unseen: map.plan().terrain.map(|terrain| terrain.is_room()), outdoors, turn: 0, last: None }
    }

    /// Gives how many tiles this thief saw for the first time.
    pub fn look(&mut self, sight: Sight) -> usize {
        self.turn += 1;
        if let Some(mate) = sight.mates().nth(self.turn % sight.view.thieves.len()) {
            self.look_from(sight, mate.motion.at);
        }
        // A door may open while it stands still.
        let has_moved = self.last.replace(sight.at.tile()) != Some(sight.at.tile());
        if has_moved || self.turn.is_multiple_of(4) { self.look_from(sight, sight.at) } else { 0 }
    }

    fn look_from(&mut self, sight: Sight, eye: Point) -> usize {
        let mut count = 0;
        for tile in Area::near(eye, sight.tuning.team_sight).tiles() {
            if self.is_unseen(tile)
                && eye.within(sight.tuning.team_sight, tile.centre())
                && sight.map.clear(Barrier::Sight, eye, tile.centre())
                && !sight.map.smoked(&sight.view.smoke, eye, tile.centre())
            {
                self.unseen[tile] = false;
                count += 1;
            }
        }
        count
    }

    pub fn is_unseen(&self, tile: Tile) -> bool {
        self.unseen.get(tile) == Some(&true)
    }

    /// In the midst of unseen floor, indoors: worth a look before the odd corner is.
    pub fn is_promising(&self, rooms: &Rooms, tile: Tile) -> bool {
        self.is_unseen(tile)
            && rooms.at(tile).is_some_and(|room| !self.outdoors[room.index()])
            && Area::around(tile, 1).tiles().filter(|tile| self.is_unseen(*tile)).count() >= 7
    }

    /// On a map too large to search from where the thief stands.
    pub fn nearest_unseen(&self, sight: Sight, allowed: impl Fn(Tile) -> bool) -> Option<Tile> {
        let unseen = self.unseen.iter().filter(|(tile, unseen)| **unseen && allowed(*tile));
        unseen.map(|(tile, _)| tile).min_by_key(|tile| tile.centre().distance_squared(sight.at))
    }
}
