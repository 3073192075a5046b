//! A map's tiles and objects, painted on a grid of glyphs, with the NPCs and hints that a glyph cannot describe.

use std::collections::{BTreeMap, BTreeSet};

use skulk_shared::{Area, Flaw, Grid, Rooms, Species, Tile, limits};

use super::actors::{self, Actor};
use super::cells::{MOST_CELLS, cells_in};
use super::footprint;
use super::import::Import;
use super::model::{Gid, Layer, LayerId, TileInfo};
use super::notes::{Topic, listed};
use super::things::{self, Thing};
use super::vocabulary::Meaning;
use crate::Error;
use crate::file::MOST_HINTS;
use crate::glyphs::{self, Glyph};

pub(super) struct Draft<'m> {
    pub glyphs: Grid<Glyph>,
    pub actors: Vec<Actor<'m>>,
}

/// Tiles first, and objects over them.
pub(super) fn paint<'m>(import: &mut Import<'m>) -> Result<Draft<'m>, Error> {
    let map = import.map;
    let (things, area) = things::find(import)?;
    let mut painter = Painter {
        import,
        origin: area.min,
        glyphs: Grid::filled(area.width(), area.height(), Glyph::FLOOR),
        tile_npcs: BTreeMap::new(),
        actors: Vec::new(),
        covered: 0,
    };
    let mut unnamed = BTreeSet::new();
    for (id, layer) in map.each_layer() {
        unnamed.append(&mut painter.paint_tiles(id, layer)?);
    }
    if !unnamed.is_empty() {
        let names = listed(unnamed);
        let note = format_args!("left out the layers and tiles that are not named for a tile or a kind: {names}");
        painter.import.notes.add(Topic::Tiles, note);
    }
    painter.actors.extend(std::mem::take(&mut painter.tile_npcs).into_values());
    things.iter().try_for_each(|thing| painter.add_thing(thing))?;

    if painter.glyphs.cells().iter().all(|glyph| !glyph.terrain().is_solid()) {
        let names = listed(painter.import.layer_names());
        let note = format_args!("the map has no walls; to get some, give --solid one of: {names}");
        painter.import.notes.add(Topic::Map, note);
    }
    painter.ensure_spawn()?;
    Ok(Draft { glyphs: painter.glyphs, actors: painter.actors })
}

struct Painter<'a, 'm> {
    import: &'a mut Import<'m>,
    /// The map's tile that is the level's first.
    origin: Tile,
    glyphs: Grid<Glyph>,
    /// Kept by tile, since a higher layer may cover one.
    tile_npcs: BTreeMap<Tile, Actor<'m>>,
    actors: Vec<Actor<'m>>,
    /// How many cells objects have painted.
    covered: u64,
}

/// What a tile puts on the map.
enum Paint<'m> {
    Glyph(Glyph),
    Npc(Actor<'m>),
    Nothing,
}

impl<'m> Painter<'_, 'm> {
    /// Gives the names of what it could make nothing of: classes, or the whole layer.
    fn paint_tiles(&mut self, id: LayerId, layer: &'m Layer) -> Result<BTreeSet<&'m str>, Error> {
        let shift = footprint::shift(self.import.map, layer) - self.origin;
        // A tile that its tileset says nothing about has the key `None`.
        let mut paints = BTreeMap::new();
        for block in &layer.blocks {
            for (tile, gid) in block.tiles()? {
                let info = self.tile_info(gid)?;
                let (_, paint) = paints.entry(info.map(|_| gid)).or_insert_with(|| (info, self.paint_of(id, info)));
                self.apply(paint, tile + shift).map_err(|error| block.place.blame(error))?;
            }
        }
        let unknown = paints.values().filter(|(_, paint)| matches!(paint, Paint::Nothing));
        if !paints.is_empty() && unknown.clone().count() == paints.len() {
            return Ok([&*layer.name].into());
        }
        Ok(unknown.filter_map(|(info, _)| info.map(|info| &*info.class)).filter(|class| !class.is_empty()).collect())
    }

    fn tile_info(&self, gid: Gid) -> Result<Option<&'m TileInfo>, Error> {
        match self.import.map.tilesets.find(gid) {
            Some((Ok(tileset), id)) => Ok(tileset.tiles.get(&id)),
            Some((Err(file), _)) => self.import.do_without(file).map(|()| None),
            None => Ok(None),
        }
    }

    fn paint_of(&mut self, layer: LayerId, info: Option<&'m TileInfo>) -> Paint<'m> {
        let import = &mut *self.import;
        let role = import.role(layer);
        let class = info.filter(|_| !role.is_solid).map_or("", |info| &info.class);
        let own = info.map(|info| import.of_tile(info)).unwrap_or_default();
        import.watch(own.clone());
        match import.words.tile(class, role.meaning) {
            Some(Meaning::Glyph(glyph)) => Paint::Glyph(glyph),
            Some(Meaning::Kind(kind)) => {
                let properties = import.inherited(own, layer);
                let species = kind.parse::<Species>().ok().filter(|species| species.glyph().is_some());
                match species {
                    Some(species) if !actors::says_more(&properties) => Paint::Glyph(Glyph::Npc(species)),
                    _ => Paint::Npc(Actor {
                        kind: Some(kind),
                        points: Vec::new(),
                        object: None,
                        place: info.map_or(&import.map.place, |info| &info.place),
                        properties,
                    }),
                }
            }
            Some(Meaning::Hint) => {
                import.notes.add(Topic::Tiles, "left out the hints on tile layers, which must be placed as objects");
                Paint::Glyph(Glyph::FLOOR)
            }
            None => Paint::Nothing,
        }
    }

    fn apply(&mut self, paint: &Paint<'m>, tile: Tile) -> Result<(), Error> {
        let Some(cell) = self.glyphs.get_mut(tile) else { return Ok(()) };
        match paint {
            // Bare floor covers nothing, so the order of a floor layer and a wall layer makes no difference.
            Paint::Nothing | Paint::Glyph(Glyph::FLOOR) => Ok(()),
            Paint::Glyph(glyph) => {
                *cell = *glyph;
                self.tile_npcs.remove(&tile);
                Ok(())
            }
            Paint::Npc(npc) => {
                *cell = Glyph::FLOOR;
                self.tile_npcs.insert(tile, Actor { points: vec![tile], ..npc.clone() });
                check_actors(self.tile_npcs.len())
            }
        }
    }

    fn add_thing(&mut self, thing: &Thing<'m>) -> Result<(), Error> {
        let kind = match thing.meaning {
            Meaning::Glyph(glyph) => return self.paint_object(thing, glyph),
            Meaning::Kind(kind) => Some(kind),
            Meaning::Hint => None,
        };
        self.actors.push(Actor {
            kind,
            points: thing.areas.iter().map(|area| area.min - self.origin).collect(),
            object: Some(thing.object),
            place: &thing.object.place,
            properties: self.import.inherited(self.import.of_object(thing.object), thing.layer),
        });
        check_actors(self.actors.len()).map_err(|error| thing.object.place.blame(error))
    }

    fn paint_object(&mut self, thing: &Thing, glyph: Glyph) -> Result<(), Error> {
        let id = thing.object.id.0;
        let place = &thing.object.place;
        let covered_before = self.covered;
        for Area { min, max } in &thing.areas {
            let area = Area { min: *min - self.origin, max: *max - self.origin }.overlap(self.glyphs.area());
            self.covered += cells_in(area);
            if self.covered > MOST_CELLS {
                return Err(place.error(format_args!("the objects cover more than the limit of {MOST_CELLS} cells")));
            }
            for tile in area.tiles() {
                let under = std::mem::replace(&mut self.glyphs[tile], glyph);
                if under != glyph && !matches!(under, Glyph::Terrain(_)) {
                    let note = format_args!("left out the `{}` at {tile}, which object {id} covers", under.to_char());
                    self.import.notes.add(Topic::Objects, note);
                }
            }
        }
        if self.covered > covered_before {
            return Ok(());
        }
        if !self.import.is_conversion && !matches!(glyph, Glyph::Terrain(_)) {
            return Err(place.error("this object is off the map"));
        }
        self.import.notes.add(Topic::Objects, format_args!("left out object {id}, which is off the map"));
        Ok(())
    }

    /// A conversion puts a missing spawn in the middle of the largest room.
    fn ensure_spawn(&mut self) -> Result<(), Error> {
        if self.glyphs.cells().contains(&Glyph::Spawn) {
            return Ok(());
        }
        if !self.import.is_conversion {
            let help =
                "add an object of class `spawn`, or start from `skulk-server level convert MAP OUT.toml --solid LAYER`";
            return Err(self.import.map.place.error(Flaw::NoSpawn).help(help));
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
        self.import.notes.add(Topic::Map, format_args!("the map has no spawn, so one was placed at {spawn}"));
        Ok(())
    }
}

/// The level file's reader holds each of the two to its own limit. This refuses a far greater number early.
fn check_actors(count: usize) -> Result<(), Error> {
    let npcs = limits::NPCS;
    if count > npcs + MOST_HINTS {
        return Err(Error::new(format_args!("too many NPCs or hints: the limits are {npcs} and {MOST_HINTS}")));
    }
    Ok(())
}
