//! The picture, but for its actors: the goal's status, smoke, and the changes to what stands on the floor plan.

use skulk_shared::{Change, Cloud, Countdown, Holder, Hull, Item, ItemKind, Mind, Profile, Status, TileState};
use skulk_shared::{Grid, Hp, ItemId, NpcId, Part, Point, Species, ThiefId, Tick, Tile, Traits};

use super::tables::{records, variants};

records! {
    Status {
        "score" => score: u32 = 0,
        "done" => done: u32 = 0,
        "total" => total: u32 = 0,
        "warnings" => warnings: u8 = 0,
        "countdown" => countdown: Option<Countdown> = None,
    }
    Cloud {
        "at" => at: Point,
        "until" => until: Tick,
    }
    Item {
        "kind" => kind: ItemKind,
        "at" => at: Point,
        "holder" => holder: Holder,
    }
    Profile {
        "name" => name: String = String::new(),
        "kind" => kind: String = String::new(),
        "species" => species: Species = Species::Guard,
        "traits" => traits: Traits = Traits::default(),
    }
    Hull {
        "parts" => parts: Grid<Part>,
        "hp" => hp: Grid<Hp>,
    }
    Mind {
        "route" => route: Vec<Point> = Vec::new(),
        "path" => path: Vec<Point> = Vec::new(),
        "dead_end" => dead_end: bool = false,
    }
}

variants! {
    Change {
        "tile" => Tile { "tile" => tile: Tile, "state" => state: TileState },
        "item" => Item { "id" => id: ItemId, "item" => item: Option<Item> },
        "npc" => Npc { "id" => id: NpcId, "profile" => profile: Box<Profile> },
        "hull" => Hull { "id" => id: NpcId, "hull" => hull: Box<Hull> },
        "cell" => Cell { "id" => id: NpcId, "cell" => cell: Tile, "hp" => hp: Hp },
        "mind" => Mind { "id" => id: NpcId, "mind" => mind: Box<Mind> },
    }
    TileState {
        "intact" => Intact,
        "cracked" => Cracked(left: Hp),
        "broken" => Broken,
        "open" => Open,
        "unlocked" => Unlocked,
        "off" => Off,
    }
    Holder {
        "floor" => Floor,
        "locker" => Locker,
        "thief" => Thief(thief: ThiefId),
    }
    Countdown {
        "inspection_starts" => InspectionStarts(tick: Tick),
        "inspection_ends" => InspectionEnds(tick: Tick),
    }
}
