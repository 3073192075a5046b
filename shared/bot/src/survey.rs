//! Which tiles the team has had in view, and so where loot or evidence may still be.

use skulk_shared::{Area, Event, Grid, Interaction, Map, Point, Room, RoomId, Rooms, Terrain, Tile};

use crate::sight::Sight;

pub(crate) struct Survey {
    unseen: Grid<bool>,
    /// The rooms with an exit, where nobody leaves a prize.
    outdoors: Vec<bool>,
    /// The rooms with a lock on every way in, and nothing taken from them yet: the likeliest.
    vaults: Vec<RoomId>,
    /// Whose eyes to look through next, besides its own.
    turn: usize,
    last: Option<Tile>,
}

impl Survey {
    pub fn new(map: &Map, rooms: &Rooms) -> Self {
        let has_exit = |tiles: &[Tile]| tiles.iter().any(|tile| map.terrain(*tile) == Terrain::Exit);
        let outdoors = rooms.all().iter().map(|room| has_exit(&room.tiles)).collect();
        let is_locked = |room: &RoomId| {
            let round = rooms[*room].tiles.iter().flat_map(|tile| tile.neighbours()).map(|next| map.terrain(next));
            let mut ways = round.filter(|terrain| !terrain.is_room() && !terrain.is_solid()).peekable();
            ways.peek().is_some() && ways.all(|way| way == Terrain::LockedDoor)
        };
        let vaults = (0..rooms.all().len() as u32).map(RoomId).filter(is_locked).collect();
        Self { unseen: map.plan().terrain.map(|terrain| terrain.is_room()), outdoors, vaults, turn: 0, last: None }
    }

    pub fn hear(&mut self, rooms: &Rooms, event: &Event) {
        if let Event::Used { deed: Interaction::TakeLoot, at, .. } = event {
            self.vaults.retain(|vault| rooms.at(at.tile()) != Some(*vault));
        }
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
            if self.is_unseen(tile) && sight.shows_from(eye, tile.centre()) {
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

    /// An unseen tile in each vault that has one: as near its middle as there is.
    pub fn vaults(&self, rooms: &Rooms) -> impl Iterator<Item = Point> {
        self.vaults.iter().filter_map(|vault| {
            let Room { bounds, tiles } = &rooms[*vault];
            let middle = (bounds.min.centre() + bounds.max.centre()) / 2;
            let unseen = tiles.iter().filter(|tile| self.is_unseen(**tile));
            unseen.map(|tile| tile.centre()).min_by_key(|place| place.distance_squared(middle))
        })
    }

    /// The nearest unseen tile in a straight line, for a map too large to search from where the thief stands.
    pub fn nearest_unseen(&self, sight: Sight, allowed: impl Fn(Tile) -> bool) -> Option<Tile> {
        let unseen = self.unseen.iter().filter(|(tile, unseen)| **unseen && allowed(*tile));
        unseen.map(|(tile, _)| tile).min_by_key(|tile| tile.centre().distance_squared(sight.at))
    }
}
