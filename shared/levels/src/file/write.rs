//! Writes a level as a file that loads as the same level.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use skulk_shared::{Angle, FigureError, Grid, Kind, Level, NpcSpawn, Part, Terrain, Tile, Traits, Tuning};

use super::FORMAT;
use super::npcs::PARTS;
use crate::glyphs::{Glyph, kind_of};

pub fn to_toml(level: &Level) -> String {
    let mut text = String::new();
    write_level(&mut text, level).expect("a string takes all that is written to it");
    text
}

fn write_level(out: &mut String, level: &Level) -> fmt::Result {
    let plan = &level.plan;
    writeln!(out, "format = {FORMAT}\nname = {}\ngoal = \"{}\"", quoted(&plan.name), plan.goal)?;
    if !plan.briefing.is_empty() {
        writeln!(out, "briefing = {}", quoted(&plan.briefing))?;
    }
    let (map, drawn_npcs) = draw(level);
    writeln!(out, "\nmap = {}", drawing(&map))?;

    let rules = changes(Tuning::FIGURES, Tuning::get, Tuning::set, Tuning::default(), plan.tuning);
    if !rules.is_empty() {
        write!(out, "\n[rules]\n{rules}")?;
    }
    level.kinds.iter().try_for_each(|kind| write_kind(out, level, kind))?;
    let mut namesakes = BTreeMap::new();
    for name in level.npcs.iter().filter_map(|npc| npc.name.as_ref()) {
        *namesakes.entry(name.to_lowercase()).or_default() += 1;
    }
    level.npcs[drawn_npcs..].iter().try_for_each(|npc| write_npc(out, level, npc, &namesakes))?;
    plan.hints.iter().try_for_each(|hint| writeln!(out, "\n[[hint]]\nat = {}\ntext = {}", hint.at, quoted(&hint.text)))
}

/// The map, and how many NPCs are on it. Ids count the map's first, so it holds only a run of plain ones.
fn draw(level: &Level) -> (Grid<char>, usize) {
    let mut map = level.plan.terrain.map(|terrain| terrain.glyph());
    level.spawns.iter().for_each(|spawn| map[*spawn] = Glyph::Spawn.to_char());
    level.items.iter().for_each(|(kind, tile)| map[*tile] = Glyph::Item(*kind).to_char());
    let (mut count, mut last) = (0, None);
    for npc in &level.npcs {
        let species = level.kinds[npc.kind.index()].species;
        let plain = *npc == NpcSpawn { kind: kind_of(species), at: npc.at, ..NpcSpawn::default() };
        match species.glyph() {
            Some(glyph) if plain && last < Some(npc.at) && map[npc.at] == Terrain::Floor.glyph() => map[npc.at] = glyph,
            _ => break,
        }
        count += 1;
        last = Some(npc.at);
    }
    (map, count)
}

fn write_kind(out: &mut String, level: &Level, kind: &Kind) -> fmt::Result {
    let base = &level.kinds[kind_of(kind.species).index()];
    let (like, before) = match base.name == kind.name {
        true => (String::new(), kind.species.traits()),
        false => (format!("like = \"{}\"\n", kind.species), base.traits),
    };
    let body = like + &changes(Traits::FIGURES, Traits::get, Traits::set, before, kind.traits);
    let bare = kind.name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') && !kind.name.is_empty();
    let key = if bare { kind.name.clone() } else { quoted(&kind.name).to_string() };
    if body.is_empty() { Ok(()) } else { write!(out, "\n[kinds.{key}]\n{body}") }
}

/// `namesakes` counts the NPCs of each name. A partner whose name does not tell it apart is given by its id.
fn write_npc(out: &mut String, level: &Level, npc: &NpcSpawn, namesakes: &BTreeMap<String, usize>) -> fmt::Result {
    writeln!(out, "\n[[npc]]\nkind = {}", quoted(&level.kinds[npc.kind.index()].name))?;
    if let Some(name) = &npc.name {
        writeln!(out, "name = {}", quoted(name))?;
    }
    writeln!(out, "at = {}", npc.at)?;
    if let Some(facing) = npc.facing {
        writeln!(out, "facing = {}", shortest(facing.to_f32().into(), |degrees| Angle::new(degrees) == facing))?;
    }
    if !npc.route.is_empty() {
        writeln!(out, "route = {}", tiles(&npc.route))?;
    }
    if let Some(partner) = npc.partner {
        match level.npcs[partner.index()].name.as_ref().filter(|name| namesakes[&name.to_lowercase()] == 1) {
            Some(name) => writeln!(out, "partner = {}", quoted(name))?,
            None => writeln!(out, "partner = {}", partner.0)?,
        }
    }
    let glyph = |part: &Part| PARTS.iter().find(|(it, _)| it == part).map_or(' ', |(_, glyph)| *glyph);
    npc.body.iter().try_for_each(|body| writeln!(out, "body = {}", drawing(&body.map(glyph))))
}

/// A line for each figure of a table that is not as it was `before`.
fn changes<T: Copy>(
    figures: &[(&str, &str)],
    get: fn(&T, &str) -> Option<f64>,
    set: fn(&mut T, &str, f64) -> Result<(), FigureError>,
    before: T,
    after: T,
) -> String {
    let line = |(name, _): &(&str, &str)| {
        let value = get(&after, name).filter(|value| Some(*value) != get(&before, name))?;
        let same = |short| {
            let mut trial = before;
            set(&mut trial, name, short).is_ok() && get(&trial, name) == Some(value)
        };
        Some(format!("{name} = {}\n", shortest(value, same)))
    };
    figures.iter().filter_map(line).collect()
}

/// The decimal with the fewest places that loads as the `same` integer: 0.4, and not 0.399993896484375.
fn shortest(value: f64, same: impl Fn(f64) -> bool) -> f64 {
    let rounded = (0..6).map(|places| 10_f64.powi(places)).map(|scale| (value * scale).round() / scale);
    rounded.into_iter().find(|short| same(*short)).unwrap_or(value)
}

pub(crate) fn tiles(tiles: &[Tile]) -> String {
    format!("[{}]", tiles.iter().map(Tile::to_string).collect::<Vec<_>>().join(", "))
}

pub(crate) fn drawing(grid: &Grid<char>) -> String {
    let rows = grid.cells().chunks(grid.width() as usize).flat_map(|row| row.iter().copied().chain(['\n']));
    format!("'''\n{}'''", rows.collect::<String>())
}

fn quoted(text: &str) -> toml::Value {
    text.into()
}
