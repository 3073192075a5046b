//! A map's tiles and objects, painted on a grid of glyphs.

use std::collections::{BTreeMap, BTreeSet};

use skulk_shared::{Area, Flaw, Grid, Rooms, Tile, limits};
use tiled::{Map, Object};

use super::layers::{Flat, objects};
use super::vet::{MOST_CELLS, Places};
use super::vocabulary::{Meaning, Vocabulary, word};
use crate::Error;
use crate::glyphs::{self, Glyph};
use crate::source::Source;

pub(super) struct Draft<'a> {
    pub source: &'a Source,
    pub places: &'a Places,
    /// In a conversion, the layers that are all wall.
    pub solid: Option<&'a [String]>,
    pub words: Vocabulary,
    /// The map's tile that is the level's first.
    pub origin: Tile,
    pub glyphs: Grid<Glyph>,
    pub notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn blank(
        source: &'a Source,
        places: &'a Places,
        map: &Map,
        layers: &[Flat],
        solid: Option<&'a [String]>,
    ) -> Result<Self, Error> {
        let area = extent(map, layers);
        if !(1..=limits::MAP_SIDE).contains(&area.width()) || !(1..=limits::MAP_SIDE).contains(&area.height()) {
            let (width, height, side) = (area.width(), area.height(), limits::MAP_SIDE);
            let cause = format_args!("the map is {width} x {height}: the limits are 1 x 1 and {side} x {side}");
            return Err(source.error(places.map..places.map, cause));
        }
        let names = tile_layer_names(layers);
        if let Some(unknown) =
            solid.into_iter().flatten().find(|name| !names.iter().any(|known| word(known) == word(name)))
        {
            let error = Error::new(format_args!("the map has no tile layer called `{unknown}`"));
            return Err(error.in_file(&source.path).suggest(unknown, names));
        }
        let (glyphs, words) = (Grid::filled(area.width(), area.height(), Glyph::FLOOR), Vocabulary::of(map));
        Ok(Self { source, places, solid, words, origin: area.min, glyphs, notes: Vec::new() })
    }

    /// Tiles first, and objects over them.
    pub fn paint(&mut self, layers: &[Flat]) -> Result<(), Error> {
        layers.iter().for_each(|layer| self.paint_tiles(layer));
        let mut painted = 0;
        for (layer, object) in objects(layers) {
            if let Some(Meaning::Glyph(glyph)) = self.words.object(layer, &object) {
                painted += self.paint_object(layer, &object, glyph)?;
            }
            if painted > MOST_CELLS {
                return Err(
                    self.error_at(&object, &format!("the objects cover more than the limit of {MOST_CELLS} cells"))
                );
            }
        }
        if self.glyphs.cells().iter().all(|glyph| !glyph.terrain().is_solid()) {
            let names = Vec::from_iter(tile_layer_names(layers)).join(", ");
            self.notes.push(format!("the map has no walls; to get some, give --solid one of: {names}"));
        }
        self.ensure_spawn()
    }

    fn paint_tiles(&mut self, layer: &Flat) {
        let solid =
            self.solid.into_iter().flatten().any(|solid| layer.names.iter().any(|name| word(name) == word(solid)));
        let mut glyph_of = |name: &String| {
            let glyph = self.words.tile(name);
            if glyph.is_none() && self.words.name(name).is_some() {
                self.notes.push(format!("left out the tiles named {name:?}, which must be placed as objects"));
            }
            glyph
        };
        let plain = [&layer.layer.user_type].into_iter().chain(&layer.names).find_map(&mut glyph_of);
        let mut classes = BTreeMap::new();
        layer.each_tile(|at, tile| {
            let class = *classes
                .entry((tile.tileset_index(), tile.id()))
                .or_insert_with(|| tile.get_tile().and_then(|tile| glyph_of(&tile.user_type)));
            let painted = if solid { Some(Glyph::WALL) } else { class.or(plain) };
            // Bare floor covers nothing, so the order of a floor layer and a wall layer makes no difference.
            if let Some((cell, glyph)) =
                self.glyphs.get_mut(at - self.origin).zip(painted.filter(|glyph| *glyph != Glyph::FLOOR))
            {
                *cell = glyph;
            }
        });
    }

    /// Gives how many cells it painted.
    fn paint_object(&mut self, layer: &Flat, object: &Object, glyph: Glyph) -> Result<u64, Error> {
        let Area { min, max } = match glyph {
            Glyph::Terrain(_) => layer.cover(object),
            _ => Area::around(layer.points(object).first().copied().unwrap_or_default(), 0),
        };
        let area = Area { min: min - self.origin, max: max - self.origin };
        if !self.glyphs.contains(area.min) || !self.glyphs.contains(area.max) {
            if self.solid.is_none() {
                return Err(self.error_at(object, "this object is off the map"));
            }
            self.notes.push(format!("left out object {}, which is off the map", object.id()));
            return Ok(0);
        }
        area.tiles().for_each(|tile| self.glyphs[tile] = glyph);
        Ok((area.width() * area.height()) as u64)
    }

    /// A conversion puts a missing spawn in the middle of the largest room.
    fn ensure_spawn(&mut self) -> Result<(), Error> {
        if self.glyphs.cells().contains(&Glyph::Spawn) {
            return Ok(());
        }
        if self.solid.is_none() {
            let help =
                "add an object of class `spawn`, or start from `skulk-server level convert MAP OUT.toml --solid LAYER`";
            return Err(self.source.error(self.places.map..self.places.map, Flaw::NoSpawn).help(help));
        }
        let rooms = Rooms::of(&glyphs::level(&self.glyphs).plan);
        let spawn = rooms.all().iter().max_by_key(|room| room.tiles.len()).and_then(|room| {
            let middle = (room.bounds.min.centre() + room.bounds.max.centre()) / 2;
            room.tiles
                .iter()
                .copied()
                .min_by_key(|tile| (self.glyphs[*tile] != Glyph::FLOOR, tile.centre().distance_squared(middle)))
        });
        let spawn = spawn.unwrap_or_default();
        self.glyphs[spawn] = Glyph::Spawn;
        self.notes.push(format!("the map has no spawn, so one was placed at {spawn}"));
        Ok(())
    }

    fn error_at(&self, object: &Object, cause: &str) -> Error {
        let place = self.places.of(object);
        self.source.error(place..place + 1, cause)
    }
}

/// An infinite map is as large as what is drawn on it.
fn extent(map: &Map, layers: &[Flat]) -> Area {
    let mut drawn = None::<Area>;
    for layer in layers.iter().filter(|_| map.infinite()) {
        layer.each_tile(|at, _| drawn = Some(drawn.map_or(Area::around(at, 0), |area| area.including(at))));
    }
    let last = |side: u32| i32::try_from(side).unwrap_or(i32::MAX) - 1;
    drawn.unwrap_or(Area { min: Tile::default(), max: Tile::new(last(map.width), last(map.height)) })
}

/// With the groups that hold them.
fn tile_layer_names<'a>(layers: &'a [Flat]) -> BTreeSet<&'a str> {
    let tiled = layers.iter().filter(|flat| flat.layer.as_tile_layer().is_some());
    tiled.flat_map(|flat| &flat.names).map(String::as_str).collect()
}
