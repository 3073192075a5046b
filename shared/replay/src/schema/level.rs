//! A level, and its floor plan.

use std::sync::Arc;

use skulk_shared::{Angle, FloorPlan, Goal, Grid, Hint, ItemKind, Kind, KindId, Level, NpcId, NpcSpawn, Part};
use skulk_shared::{Species, Terrain, Tile, Traits, Tuning, limits};

use super::primitives::load_list;
use super::tables::{records, variants};
use super::{Load, Parser, Serializer, Store};

/// The longest side of a grid that is read. It may be raised, and never lowered.
pub(crate) const MOST_SIDE: i32 = 1024;
const _: () = assert!(limits::MAP_SIDE <= MOST_SIDE);
/// The most hints, kinds or NPCs in a level that is read. It too may only be raised.
const MOST_OF_EACH: u64 = 1 << 16;
const _: () = assert!(limits::NPCS as u64 <= MOST_OF_EACH);

records! {
    Level {
        "plan" => plan: Arc<FloorPlan>,
        "spawns" => spawns: Vec<Tile>,
        "items" => items: Vec<(ItemKind, Tile)>,
        "kinds" => kinds: Vec<Kind>,
        "npcs" => npcs: Vec<NpcSpawn>,
    }
    FloorPlan {
        "name" => name: String,
        "briefing" => briefing: String = String::new(),
        "goal" => goal: Goal = Goal::Evade,
        "terrain" => terrain: Grid<Terrain>,
        "tuning" => tuning: Tuning,
        "hints" => hints: Vec<Hint> = Vec::new(),
    }
    Hint[MOST_OF_EACH] {
        "at" => at: Tile,
        "text" => text: String,
    }
    Kind[MOST_OF_EACH] {
        "name" => name: String,
        "species" => species: Species = Species::Guard,
        "traits" => traits: Traits,
    }
    NpcSpawn[MOST_OF_EACH] {
        "kind" => kind: KindId,
        "at" => at: Tile,
        "name" => name: Option<String> = None,
        "facing" => facing: Option<Angle> = None,
        "route" => route: Vec<Tile> = Vec::new(),
        "partner" => partner: Option<NpcId> = None,
        "body" => body: Option<Grid<Part>> = None,
    }
}

variants! {
    Goal {
        "evade" => Evade,
        "heist" => Heist,
        "coverup" => Coverup,
        "siege" => Siege,
    }
    Species {
        "sentry" => Sentry,
        "guard" => Guard,
        "aggressive" => Aggressive,
        "coward" => Coward,
        "hound" => Hound,
        "construct" => Construct,
        "inspector" => Inspector,
    }
    Part {
        "empty" => Empty,
        "trim" => Trim,
        "solid" => Solid,
    }
    ItemKind {
        "loot" => Loot,
        "key" => Key,
        "evidence" => Evidence,
        "body" => Body(species: Species),
        "rubble" => Rubble,
    }
}

/// A tile is stored as one number. One that this release does not know is read as floor.
macro_rules! terrain {
    ($($number:literal => $variant:ident,)*) => {
        impl Store for Terrain {
            fn store(&self, to: &mut Serializer) {
                let number: u8 = match self {
                    $(Self::$variant => $number,)*
                };
                number.store(to);
            }
        }

        impl Load for Terrain {
            fn load(from: &mut Parser) -> Option<Self> {
                match u8::try_from(from.integer()?) {
                    $(Ok($number) => Some(Self::$variant),)*
                    _ => {
                        from.met_unknown = true;
                        Some(Self::Floor)
                    }
                }
            }
        }
    };
}

terrain! {
    b'#' => Wall,
    b'%' => Brick,
    b'=' => Glass,
    b'+' => Door,
    b'L' => LockedDoor,
    b':' => Archway,
    b'.' => Floor,
    b',' => LoudFloor,
    b'~' => Foliage,
    b'H' => Locker,
    b'*' => Lamp,
    b'X' => Exit,
    b'q' => Equipment,
    b'r' => RestingPlace,
}

impl<T: Store> Store for Grid<T> {
    fn store(&self, to: &mut Serializer) {
        to.record(&[("width", &self.width()), ("height", &self.height()), ("cells", &self.cells())]);
    }
}

impl<T: Load + Copy> Load for Grid<T> {
    fn load(from: &mut Parser) -> Option<Self> {
        let mut width: Option<i32> = None;
        let mut height: Option<i32> = None;
        let mut cells: Option<Cells<T>> = None;
        from.record(&mut [("width", &mut width), ("height", &mut height), ("cells", &mut cells)])?;
        let (width, height, Cells(cells)) = (width?, height?, cells?);
        let sides = 1..=MOST_SIDE;
        let is_whole = sides.contains(&width) && sides.contains(&height) && cells.len() == (width * height) as usize;
        is_whole.then(|| Self::from_fn(width, height, |tile| cells[(tile.y * width + tile.x) as usize]))
    }
}

/// A cell is about as small in memory as in the document, so cells do not count among the document's entries.
struct Cells<T>(Vec<T>);

impl<T: Load> Load for Cells<T> {
    fn load(from: &mut Parser) -> Option<Self> {
        load_list(from, (MOST_SIDE * MOST_SIDE) as u64, 0).map(Self)
    }
}
