//! Where each sort of NPC can go. The sim moves them by this, and a level's routes are checked by it.

use crate::{
    Abilities, Area, BODY_RADIUS, Barrier, Grid, Hull, Map, Metres, Part, Point, RoomId, Rooms, Tile, ray, slide,
};

/// A map with its rooms.
pub trait Layout {
    fn map(&self) -> &Map;
    fn rooms(&self) -> &Rooms;
}

/// Where a body can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ground {
    /// Anywhere, opening doors.
    Building,
    /// Anywhere that is open now.
    OpenDoors,
    Room(RoomId),
    /// Wherever a box fits, with this offset from its centre to its corner.
    Box(Point),
}

impl Ground {
    /// For an NPC with this construct's body, if any, and confined to this room, if any.
    pub fn of(abilities: Abilities, body: Option<&Grid<Part>>, confined_to: Option<RoomId>) -> Self {
        match (body, confined_to) {
            (Some(body), _) => Self::Box(Hull::half_size_of(body)),
            (None, Some(room)) => Self::Room(room),
            (None, None) if abilities.opens_doors => Self::Building,
            (None, None) => Self::OpenDoors,
        }
    }

    /// How many tiles the body reaches to each side, from the centre of a tile.
    pub fn footprint(self) -> Tile {
        match self {
            Self::Box(half_size) => Area::under(Tile::default().centre(), half_size).max,
            _ => Tile::default(),
        }
    }

    /// [`Self::holds`] for every tile, in a time that does not grow with the body.
    pub fn clearance(self, layout: &impl Layout) -> Grid<bool> {
        let terrain = &layout.map().plan().terrain;
        let open = Grid::from_fn(terrain.width(), terrain.height(), |tile| !self.blocks(layout, tile));
        let Tile { x, y } = self.footprint();
        erode(&erode(&open, Tile::new(1, 0), x), Tile::new(0, 1), y)
    }

    /// Whether a tile is in the way of the body's edge.
    #[inline]
    pub fn blocks(self, layout: &impl Layout, tile: Tile) -> bool {
        match self {
            Self::Building => layout.map().blocks(Barrier::Way, tile),
            Self::OpenDoors => layout.map().blocks(Barrier::Body, tile),
            Self::Room(room) => layout.rooms().at(tile) != Some(room),
            Self::Box(_) => layout.map().blocks(Barrier::Way, tile) || layout.map().terrain(tile).is_door(),
        }
    }

    /// Whether the body can stand at a tile's centre.
    pub fn holds(self, layout: &impl Layout, tile: Tile) -> bool {
        match self {
            Self::Box(half_size) => self.is_free(layout, Area::under(tile.centre(), half_size)),
            _ => !self.blocks(layout, tile),
        }
    }

    fn is_free(self, layout: &impl Layout, area: Area) -> bool {
        area.tiles().all(|tile| !self.blocks(layout, tile))
    }

    /// The nearest that the body can stand to a place on an open tile.
    pub fn footing(self, layout: &impl Layout, place: Point) -> Point {
        match self {
            Self::Box(_) => place.tile().centre(),
            _ => slide(place, Point::ZERO, |tile| self.blocks(layout, tile)),
        }
    }

    /// Whether the body can go straight from one footing to another.
    pub fn is_straight(self, layout: &impl Layout, from: Point, to: Point) -> bool {
        match self {
            Self::Box(half_size) => {
                // It must fit at the centre of each tile that it crosses, since it may plan again from any of them.
                let [start, centre, end] = [from, from.tile().centre(), to].map(|at| Area::under(at, half_size));
                let swept = [centre.min, centre.max, end.min, end.max].into_iter().fold(start, Area::including);
                from.within(Metres::whole(4), to) && self.is_free(layout, swept)
            }
            _ => {
                !self.blocks(layout, to.tile())
                    && ray::clear_for(BODY_RADIUS, from, to, |tile| self.blocks(layout, tile))
            }
        }
    }
}

/// The tiles that have `reach` open tiles on both sides along an axis.
fn erode(open: &Grid<bool>, axis: Tile, reach: i32) -> Grid<bool> {
    let mut runs = open.map(|_| 0);
    for (tile, _) in open.iter().filter(|(_, open)| **open) {
        runs[tile] = 1 + runs.get(tile - axis).unwrap_or(&0);
    }
    Grid::from_fn(open.width(), open.height(), |tile| runs.get(tile + axis * reach).is_some_and(|run| *run > 2 * reach))
}
