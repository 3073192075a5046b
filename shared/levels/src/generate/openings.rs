//! Doors, archways, windows and weak walls. Every space is joined to the rest, and no room is a dead end.

use std::collections::BTreeMap;

use skulk_shared::{Rng, Terrain, Tile};

use super::layout::{Purpose, Site};
use super::measure::percent;
use crate::glyphs::Glyph;

/// The wall between two spaces.
struct Party {
    spaces: [usize; 2],
    /// What each space is for, with the more public purpose first.
    roles: [Purpose; 2],
    tiles: Vec<Tile>,
    opened: bool,
}

pub(super) fn cut(site: &mut Site, rng: &mut Rng) {
    let mut walls = party_walls(site);
    rng.shuffle(&mut walls);
    // Rooms open on to a corridor if they can, else on to each other, and only then to the outside.
    walls.sort_by_key(|wall| match wall.roles {
        [_, Purpose::Corridor] => 0,
        [Purpose::Corridor, _] => 1,
        [Purpose::Room, _] => 2,
        _ => 3,
    });

    let mut groups = Groups((0..site.spaces.len()).collect());
    // Lanes meet each other with no wall between.
    (0..site.spaces.len())
        .filter(|space| site.spaces[*space].purpose == Purpose::Lane)
        .for_each(|lane| _ = groups.join(0, lane));
    for wall in &mut walls {
        if groups.join(wall.spaces[0], wall.spaces[1]) || wall.roles[1] == Purpose::Corridor {
            open(site, wall, rng);
        }
    }
    rng.shuffle(&mut walls);
    for wall in walls.iter_mut().filter(|wall| !wall.opened) {
        let dead_end = wall.spaces.iter().any(|space| site.spaces[*space].doors.len() < 2);
        if dead_end || percent(rng, 15) {
            open(site, wall, rng);
        }
    }
    for wall in walls.iter().filter(|wall| wall.roles[1] == Purpose::Room) {
        dress(site, wall, rng);
    }
}

fn party_walls(site: &Site) -> Vec<Party> {
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for tile in site.glyphs.area().tiles().filter(|tile| site.owner(*tile).is_none()) {
        for step in [Tile::new(1, 0), Tile::new(0, 1)] {
            if let (Some(a), Some(b)) = (site.owner(tile - step), site.owner(tile + step)) {
                let mut spaces = [a, b];
                spaces.sort_by_key(|space| (site.spaces[*space].purpose, *space));
                shared.entry(spaces).or_default().push(tile);
            }
        }
    }
    let party = |(spaces, tiles): ([usize; 2], _)| Party {
        spaces,
        roles: spaces.map(|space| site.spaces[space].purpose),
        tiles,
        opened: false,
    };
    shared.into_iter().map(party).collect()
}

fn open(site: &mut Site, wall: &mut Party, rng: &mut Rng) {
    let margin = i32::from(wall.tiles.len() > 2);
    let door = wall.tiles[rng.range(margin..=wall.tiles.len() as i32 - 1 - margin) as usize];
    let (tiles, terrain) = match wall.roles {
        [Purpose::Corridor, Purpose::Corridor] => (wall.tiles.clone(), Terrain::Archway),
        [Purpose::Room, Purpose::Room] if percent(rng, 30) => (vec![door], Terrain::Archway),
        _ => (vec![door], Terrain::Door),
    };
    tiles.into_iter().for_each(|tile| site.glyphs[tile] = Glyph::Terrain(terrain));
    wall.spaces.into_iter().for_each(|space| site.spaces[space].doors.push(door));
    wall.opened = true;
}

/// Windows let a thief case a room before going in. A wall with no door may be of brick: a loud short cut.
fn dress(site: &mut Site, wall: &Party, rng: &mut Rng) {
    let (terrain, period) = match wall.roles[0] {
        Purpose::Lane => (Terrain::Glass, 4),
        Purpose::Corridor if percent(rng, 35) => (Terrain::Glass, 5),
        Purpose::Room if !wall.opened && percent(rng, 50) => (Terrain::Brick, 2),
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
