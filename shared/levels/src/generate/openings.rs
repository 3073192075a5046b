//! Doors, archways, windows and weak walls. Every space is joined to the rest, and no room is a dead end.

use std::collections::BTreeMap;

use skulk_shared::{Dice, Terrain, Tile};

use super::layout::{Role, Site};
use super::measure::percent;
use crate::glyphs::Glyph;

/// The wall between two spaces.
struct Party {
    spaces: [usize; 2],
    /// The more public first.
    roles: [Role; 2],
    tiles: Vec<Tile>,
    opened: bool,
}

pub(super) fn cut(site: &mut Site, dice: &mut Dice) {
    let mut walls = party_walls(site);
    dice.shuffle(&mut walls);
    // Rooms open on to a corridor if they can, else on to each other, and only then to the outside.
    walls.sort_by_key(|wall| match wall.roles {
        [_, Role::Corridor] => 0,
        [Role::Corridor, _] => 1,
        [Role::Room, _] => 2,
        _ => 3,
    });

    let mut groups = Groups((0..site.spaces.len()).collect());
    // Lanes meet each other with no wall between.
    (0..site.spaces.len())
        .filter(|space| site.spaces[*space].role == Role::Lane)
        .for_each(|lane| _ = groups.join(0, lane));
    for wall in &mut walls {
        if groups.join(wall.spaces[0], wall.spaces[1]) || wall.roles[1] == Role::Corridor {
            open(site, wall, dice);
        }
    }
    dice.shuffle(&mut walls);
    for wall in walls.iter_mut().filter(|wall| !wall.opened) {
        let dead_end = wall.spaces.iter().any(|space| site.spaces[*space].doors.len() < 2);
        if dead_end || percent(dice, 15) {
            open(site, wall, dice);
        }
    }
    for wall in walls.iter().filter(|wall| wall.roles[1] == Role::Room) {
        dress(site, wall, dice);
    }
}

fn party_walls(site: &Site) -> Vec<Party> {
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for tile in site.glyphs.area().tiles().filter(|tile| site.owner(*tile).is_none()) {
        for step in [Tile::new(1, 0), Tile::new(0, 1)] {
            if let (Some(a), Some(b)) = (site.owner(tile - step), site.owner(tile + step)) {
                let mut spaces = [a, b];
                spaces.sort_by_key(|space| (site.spaces[*space].role, *space));
                shared.entry(spaces).or_default().push(tile);
            }
        }
    }
    let party = |(spaces, tiles): ([usize; 2], _)| Party {
        spaces,
        roles: spaces.map(|space| site.spaces[space].role),
        tiles,
        opened: false,
    };
    shared.into_iter().map(party).collect()
}

fn open(site: &mut Site, wall: &mut Party, dice: &mut Dice) {
    let margin = i32::from(wall.tiles.len() > 2);
    let door = wall.tiles[dice.range(margin..=wall.tiles.len() as i32 - 1 - margin) as usize];
    let (tiles, terrain) = match wall.roles {
        [Role::Corridor, Role::Corridor] => (wall.tiles.clone(), Terrain::Archway),
        [Role::Room, Role::Room] if percent(dice, 30) => (vec![door], Terrain::Archway),
        _ => (vec![door], Terrain::Door),
    };
    tiles.into_iter().for_each(|tile| site.glyphs[tile] = Glyph::Terrain(terrain));
    wall.spaces.into_iter().for_each(|space| site.spaces[space].doors.push(door));
    wall.opened = true;
}

/// Windows let a thief case a room before going in. A wall with no door may be of brick: a loud short cut.
fn dress(site: &mut Site, wall: &Party, dice: &mut Dice) {
    let (terrain, period) = match wall.roles[0] {
        Role::Lane => (Terrain::Glass, 4),
        Role::Corridor if percent(dice, 35) => (Terrain::Glass, 5),
        Role::Room if !wall.opened && percent(dice, 50) => (Terrain::Brick, 2),
        _ => return,
    };
    let inner = wall.tiles.get(1..wall.tiles.len() - 1).unwrap_or_default();
    for (index, tile) in inner.iter().enumerate() {
        let by_a_door = tile.neighbours().iter().any(|next| site.glyphs[*next].terrain().is_door());
        if index % period < 2 && site.glyphs[*tile] == Glyph::WALL && !by_a_door {
            site.glyphs[*tile] = Glyph::Terrain(terrain);
        }
    }
}

/// Which spaces are joined so far: a disjoint-set forest.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut space: usize) -> usize {
        while self.0[space] != space {
            self.0[space] = self.0[self.0[space]];
            space = self.0[space];
        }
        space
    }

    /// Whether the two were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[b] = a;
        a != b
    }
}
