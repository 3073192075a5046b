//! A look for each room. All are of about one brightness, so that only the light makes a floor look dark.

use skulk_shared::{Area, FloorPlan, Goal, Room, Rooms, Terrain};

use super::islands_in;
use crate::Colour;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Material {
    Planks,
    Parquet,
    Chequer,
    Carpet,
    Octagons,
    Flagstones,
    Plates,
    Grass,
}

#[derive(Clone, Copy)]
pub(super) struct Decor {
    pub material: Material,
    pub colour: Colour,
    pub wallpaper: Colour,
    /// The colour of its rug, if the room has space for one.
    pub weave: Option<Colour>,
    pub rug: Option<Area>,
}

const fn decor(material: Material, colour: u32, wallpaper: u32, weave: Option<u32>) -> Decor {
    let weave = match weave {
        Some(weave) => Some(Colour::hex(weave)),
        None => None,
    };
    Decor { material, colour: Colour::hex(colour), wallpaper: Colour::hex(wallpaper), weave, rug: None }
}

const HOUSE: [Decor; 9] = [
    decor(Material::Planks, 0xa87a4e, 0x3f7566, Some(0x4f8088)),
    decor(Material::Chequer, 0x9a8772, 0x9a4448, None),
    decor(Material::Carpet, 0x96728f, 0xc9a56a, None),
    decor(Material::Parquet, 0xb0844e, 0x874468, Some(0x8a5a80)),
    decor(Material::Octagons, 0x5d9488, 0xcdb78e, None),
    decor(Material::Planks, 0xa8744e, 0xc2a268, Some(0x558566)),
    decor(Material::Carpet, 0x66977c, 0xa96a45, None),
    decor(Material::Octagons, 0xad7a5e, 0x5c8a8c, None),
    decor(Material::Parquet, 0xa67754, 0x6b8355, Some(0x9c5c58)),
];
const WORKS: [Decor; 3] = [
    decor(Material::Plates, 0x8c8580, 0xa5683c, None),
    decor(Material::Flagstones, 0xa08468, 0x77706e, None),
    decor(Material::Plates, 0xa2744f, 0x5f7676, None),
];
const LAWN: Decor = decor(Material::Grass, 0x4f9068, 0x9a8d7c, None);

impl Decor {
    pub const BARE: Self = decor(Material::Flagstones, 0x9b8c78, 0x9a7458, None);

    /// One for each room. Rooms that follow each other differ.
    pub fn choose(plan: &FloorPlan, rooms: &Rooms) -> Vec<Self> {
        let styles: &[Self] = if plan.goal == Goal::Siege { &WORKS } else { &HOUSE };
        let choose = |(room, style): (&Room, &Self)| {
            let bushes = room.tiles.iter().filter(|tile| plan.at(**tile) == Terrain::Foliage).count();
            match room.tiles.len() {
                tiles if bushes >= 6 && bushes * 14 >= tiles => LAWN,
                _ if plan.goal != Goal::Siege && is_yard(room) => Self::BARE,
                _ if is_storeroom(plan, room) => WORKS[0],
                _ => Self { rug: rug_space(room), ..*style },
            }
        };
        rooms.all().iter().zip(styles.iter().cycle()).map(choose).collect()
    }

    pub fn is_garden(&self) -> bool {
        self.material == Material::Grass
    }

    pub fn is_indoors(&self) -> bool {
        !matches!(self.material, Material::Grass | Material::Flagstones | Material::Plates)
    }
}

/// Too large to be a hall, and too wide to be a corridor.
fn is_yard(room: &Room) -> bool {
    let length = room.bounds.width().max(room.bounds.height()) as usize;
    length >= 24 && room.tiles.len() >= length * 4
}

/// Stacked with many thick blocks, which are then dressed as cargo.
fn is_storeroom(plan: &FloorPlan, room: &Room) -> bool {
    islands_in(plan, room.bounds).filter(|island| island.width().min(island.height()) > 1).count() >= 6
}

/// The bounds of a room that all but fills them.
fn rug_space(room: &Room) -> Option<Area> {
    let (width, height) = (room.bounds.width(), room.bounds.height());
    (room.tiles.len() * 10 >= (width * height) as usize * 9 && width.min(height) >= 2 && width.max(height) >= 5)
        .then_some(room.bounds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_thick_blocks_make_a_storeroom_and_four_do_not() {
        let is_indoors = |row: &str| {
            let aisle = ".".repeat(row.len());
            let plan = FloorPlan::sketch(&[&aisle, row, row, &aisle, row, row, &aisle]);
            Decor::choose(&plan, &Rooms::of(&plan))[0].is_indoors()
        };
        assert_eq!([".##.##.", ".##.##.##."].map(is_indoors), [true, false]);
    }
}
