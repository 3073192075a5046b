//! Lamps, cover and furniture, then the gate, the loot and its key.

use skulk_shared::{Area, ItemKind, Rng, Terrain, Tile};

use super::layout::{Purpose, Site, Space};
use super::measure::{any_tile, apart, corners, inset, long_axis, longer_side, middle, percent};
use crate::glyphs::Glyph;

/// No lamp is this near the gate.
const DARK_GATE: i32 = 10;

pub(super) fn furnish(site: &mut Site, rng: &mut Rng) {
    gate(site);
    loot(site, rng);
    for space in site.spaces.clone() {
        match space.purpose {
            Purpose::Lane => lane(site, &space, rng),
            Purpose::Corridor => corridor(site, &space, rng),
            Purpose::Room | Purpose::Vault => room(site, &space, rng),
        }
    }
}

fn gate(site: &mut Site) {
    let towards = middle(site.glyphs.area()) - site.gate;
    let across = Tile::new(towards.x.signum(), 0);
    let down = Tile::new(0, towards.y.signum());
    for step in [Tile::default(), across, down, across + down] {
        site.put(site.gate + step, Glyph::Terrain(Terrain::Exit));
        site.put(site.gate + step + across * 2, Glyph::Spawn);
    }
}

/// Each prize goes in the best of a few rooms: the one farthest from the gate and from the other prizes.
fn loot(site: &mut Site, rng: &mut Rng) {
    let mut rooms: Vec<_> =
        (0..site.spaces.len()).filter(|space| site.spaces[*space].purpose == Purpose::Room).collect();
    rng.shuffle(&mut rooms);
    let prizes = ((site.glyphs.width() + site.glyphs.height()) / 40).max(1);
    let mut taken = vec![site.gate];
    for choices in rooms.chunks(4).take(prizes as usize) {
        let remoteness = |room: &&usize| taken.iter().map(|tile| apart(*tile, middle(site.spaces[**room].area))).min();
        let Some(&room) = choices.iter().max_by_key(remoteness) else { continue };
        let prize = any_tile(inset(site.spaces[room].area, 1), rng);
        site.spaces[room].purpose = Purpose::Vault;
        site.put(prize, Glyph::Item(ItemKind::Loot));
        taken.push(prize);

        site.spaces[room].doors.iter().for_each(|door| site.glyphs[*door] = Glyph::Terrain(Terrain::LockedDoor));
        if let Some(keeper) = choices.iter().find(|other| **other != room) {
            site.put(any_tile(inset(site.spaces[*keeper].area, 1), rng), Glyph::Item(ItemKind::Key));
        }
    }
}

fn lane(site: &mut Site, lane: &Space, rng: &mut Rng) {
    for door in &lane.doors {
        let porch = door.neighbours().into_iter().find(|tile| lane.area.contains(*tile));
        if let Some(porch) = porch.filter(|porch| apart(*porch, site.gate) > DARK_GATE && percent(rng, 40)) {
            site.put(porch + long_axis(lane.area), Glyph::Terrain(Terrain::Lamp));
        }
    }
    for _ in 0..longer_side(lane.area) / 5 {
        let centre = any_tile(lane.area, rng);
        let cover = percent(rng, 80);
        for tile in Area::around(centre, 2).tiles().filter(|tile| lane.area.contains(*tile)) {
            if apart(tile, centre) <= rng.range(1..=2) {
                site.put(tile, Glyph::Terrain(if cover { Terrain::Foliage } else { Terrain::LoudFloor }));
            }
        }
    }
}

/// Pools of light with dark between them, and a locker in each dark stretch.
fn corridor(site: &mut Site, corridor: &Space, rng: &mut Rng) {
    const SPACING: i32 = 20;
    let (Space { area, .. }, first) = (corridor, rng.range(2..=SPACING - 4));
    let along = long_axis(*area);
    let length = longer_side(*area);
    let far_side = area.max - along * (length - 1);
    for place in 0..length {
        let tile = if percent(rng, 50) { area.min } else { far_side } + along * place;
        match (place + SPACING - first) % SPACING {
            0 => site.put(tile, Glyph::Terrain(Terrain::Lamp)),
            8 | 13 if is_by_a_wall(site, tile) => site.put(tile, Glyph::Terrain(Terrain::Locker)),
            _ => {}
        }
    }
}

fn room(site: &mut Site, room: &Space, rng: &mut Rng) {
    let area = room.area;
    if area.width().min(area.height()) >= 7 && percent(rng, 70) {
        // With floor all round each, pillars cut nothing off.
        corners(inset(area, 2)).into_iter().for_each(|pillar| site.put(pillar, Glyph::WALL));
    }
    if percent(rng, if room.purpose == Purpose::Vault { 70 } else { 35 }) {
        site.put(any_tile(inset(area, 1), rng), Glyph::Terrain(Terrain::Lamp));
    }
    let mut edge: Vec<_> =
        area.tiles().filter(|tile| !inset(area, 1).contains(*tile) && is_by_a_wall(site, *tile)).collect();
    rng.shuffle(&mut edge);
    let furniture =
        [(Terrain::Locker, 75), (Terrain::Equipment, 50), (Terrain::RestingPlace, 40), (Terrain::Foliage, 40)];
    for (tile, (terrain, chance)) in edge.into_iter().zip(furniture) {
        if percent(rng, chance) {
            site.put(tile, Glyph::Terrain(terrain));
        }
    }
    if percent(rng, if room.purpose == Purpose::Vault { 50 } else { 12 }) {
        inset(area, 1).tiles().for_each(|tile| site.put(tile, Glyph::Terrain(Terrain::LoudFloor)));
    }
}

/// Against a wall, and clear of doors and windows.
fn is_by_a_wall(site: &Site, tile: Tile) -> bool {
    let plain = |tile| site.glyphs[tile] == Glyph::WALL || site.glyphs[tile].terrain().is_room();
    Area::around(tile, 1).tiles().all(plain) && tile.neighbours().iter().any(|next| site.glyphs[*next] == Glyph::WALL)
}
