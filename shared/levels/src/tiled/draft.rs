//! The convention: layers and classes are named for tiles and kinds, and lines are routes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use skulk_shared::{Area, Grid, Rooms, Species, Terrain, Tile, Tuning, limits};
use strum::IntoEnumIterator;
use tiled::{Map, Object, ObjectShape, PropertyValue};

use super::Conversion;
use super::layers::{Flat, flatten};
use super::vet::{MOST_CELLS, Places};
use crate::glyphs::{self, Glyph};
use crate::source::Source;
use crate::{Error, file};

const FLOOR: Glyph = Glyph::Terrain(Terrain::Floor);

/// What a name in the map stands for.
#[derive(Clone)]
enum Meaning {
    Glyph(Glyph),
    Kind(String),
    Hint,
}

pub(super) struct Draft<'a> {
    source: &'a Source,
    places: &'a Places,
    map: &'a Map,
    layers: Vec<Flat<'a>>,
    /// In a conversion, the layers that are all wall.
    solid: Option<&'a [String]>,
    words: BTreeMap<String, Meaning>,
    /// The map's tile that is the level's first.
    origin: Tile,
    glyphs: Grid<Glyph>,
    /// The level file's lines, each with where in the map it came from.
    lines: Vec<(String, usize)>,
    notes: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(
        source: &'a Source,
        places: &'a Places,
        map: &'a Map,
        solid: Option<&'a [String]>,
    ) -> Result<Self, Error> {
        let layers = flatten(map);
        let area = extent(map, &layers);
        if !(1..=limits::MAP_SIDE).contains(&area.width()) || !(1..=limits::MAP_SIDE).contains(&area.height()) {
            let (width, height, side) = (area.width(), area.height(), limits::MAP_SIDE);
            let cause = format_args!("the map is {width} x {height}: the limits are 1 x 1 and {side} x {side}");
            return Err(source.error(places.map..places.map, cause));
        }
        let names = tile_layer_names(&layers);
        if let Some(unknown) =
            solid.into_iter().flatten().find(|name| !names.iter().any(|known| word(known) == word(name)))
        {
            let error = Error::new(format_args!("the map has no tile layer called `{unknown}`"));
            return Err(error.in_file(&source.path).suggest(unknown, names));
        }
        let (glyphs, words) = (Grid::filled(area.width(), area.height(), FLOOR), vocabulary(map));
        Ok(Self {
            source,
            places,
            map,
            layers,
            solid,
            words,
            origin: area.min,
            glyphs,
            lines: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub fn finish(mut self) -> Result<Conversion, Error> {
        let layers = std::mem::take(&mut self.layers);
        layers.iter().for_each(|layer| self.paint_tiles(layer));
        let objects = layers.iter().flat_map(|layer| layer.objects().map(move |object| (layer, object)));
        let objects: Vec<_> = objects.map(|(layer, object)| (self.meaning_of(layer, &object), layer, object)).collect();
        let mut painted = 0;
        for (meaning, layer, object) in &objects {
            if let Some(Meaning::Glyph(glyph)) = meaning {
                painted += self.paint_object(layer, object, *glyph)?;
            }
            if painted > MOST_CELLS {
                return Err(
                    self.error_at(object, format_args!("the objects cover more than the limit of {MOST_CELLS} cells"))
                );
            }
        }
        if self.glyphs.cells().iter().all(|glyph| !glyph.terrain().is_solid()) {
            let names = tile_layer_names(&layers).into_iter().collect::<Vec<_>>().join(", ");
            self.notes.push(format!("the map has no walls; to get some, give --solid one of: {names}"));
        }
        self.ensure_spawn()?;

        self.write_map();
        for (meaning, layer, object) in &objects {
            match meaning {
                Some(Meaning::Kind(kind)) => self.write_npc(layer, object, kind),
                Some(Meaning::Hint) => self.write_hint(layer, object),
                _ => {}
            }
        }
        match objects.iter().filter(|(meaning, ..)| meaning.is_none()).count() {
            0 => {}
            count => self.notes.push(format!("left out the objects that are not named for a tile or a kind: {count}")),
        }
        self.load()
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let word = word(name);
        let singulars = [Some(word.as_str()), word.strip_suffix('s'), word.strip_suffix("es")];
        singulars.into_iter().flatten().find_map(|word| self.words.get(word))
    }

    fn meaning_of(&self, layer: &Flat, object: &Object) -> Option<Meaning> {
        let tile = object.get_tile().and_then(|tile| tile.get_tile());
        let own = [&object.user_type].into_iter().chain(tile.as_ref().map(|tile| &tile.user_type));
        let mut names = own.chain([&object.name, &layer.layer.user_type]).chain(&layer.names);
        names.find_map(|name| self.meaning(name)).cloned()
    }

    fn paint_tiles(&mut self, layer: &Flat) {
        let glyph = |draft: &Self, name: &str| match draft.meaning(name)? {
            Meaning::Glyph(glyph) => Some(*glyph),
            Meaning::Kind(kind) => kind.parse::<Species>().ok()?.glyph().and_then(Glyph::from_char),
            Meaning::Hint => None,
        };
        let solid =
            self.solid.into_iter().flatten().any(|solid| layer.names.iter().any(|name| word(name) == word(solid)));
        let plain = [&layer.layer.user_type].into_iter().chain(&layer.names).find_map(|name| glyph(self, name));
        let mut classes = BTreeMap::new();
        layer.each_tile(|at, tile| {
            let class = *classes
                .entry((tile.tileset_index(), tile.id()))
                .or_insert_with(|| tile.get_tile().and_then(|tile| glyph(self, &tile.user_type)));
            let painted = if solid { Some(Glyph::WALL) } else { class.or(plain) };
            // Bare floor covers nothing, so the order of a floor layer and a wall layer makes no difference.
            if let Some((cell, glyph)) =
                self.glyphs.get_mut(at - self.origin).zip(painted.filter(|glyph| *glyph != FLOOR))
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
            return Err(self.source.error(self.places.map..self.places.map, skulk_shared::Flaw::NoSpawn).help(help));
        }
        let rooms = Rooms::of(&glyphs::level(&self.glyphs).plan);
        let spawn = rooms.all().iter().max_by_key(|room| room.tiles.len()).and_then(|room| {
            let middle = (room.bounds.min.centre() + room.bounds.max.centre()) / 2;
            room.tiles
                .iter()
                .copied()
                .min_by_key(|tile| (self.glyphs[*tile] != FLOOR, tile.centre().distance_squared(middle)))
        });
        let spawn = spawn.unwrap_or_default();
        self.glyphs[spawn] = Glyph::Spawn;
        self.notes.push(format!("the map has no spawn, so one was placed at {spawn}"));
        Ok(())
    }

    fn write_map(&mut self) {
        for (name, value) in self.map.properties.iter().collect::<BTreeMap<_, _>>() {
            let key = match name.split('.').next().unwrap_or_default() {
                "name" | "goal" | "briefing" | "rules" | "kinds" => name.clone(),
                figure if Tuning::default().get(figure).is_some() => format!("rules.{name}"),
                _ => {
                    self.notes.push(format!("left out the property {name:?}, which is not one of Skulk's"));
                    continue;
                }
            };
            let key: Vec<_> = key.split('.').map(|part| toml::Value::from(part).to_string()).collect();
            let place = self.places.properties.get(name).copied().unwrap_or(self.places.map);
            self.lines.push((format!("{} = {}", key.join("."), literal(value)), place));
        }
        self.lines
            .push((format!("map = {}", file::drawing(&self.glyphs.map(|glyph| glyph.to_char()))), self.places.map));
    }

    fn write_npc(&mut self, layer: &Flat, object: &Object, kind: &str) {
        let mut points: Vec<_> = layer.points(object).into_iter().map(|point| point - self.origin).collect();
        let drawn = points.len();
        if self.solid.is_some() {
            points.retain(|point| self.glyphs.get(*point).is_some_and(|glyph| glyph.terrain().is_room()));
        }
        if points.len() < drawn {
            let (lost, id) = (drawn - points.len(), object.id());
            self.notes.push(format!("left out {lost} of the {drawn} points of object {id}, for not being on floor"));
        }
        let Some(at) = points.first() else { return };
        let mut table = format!("[[npc]]\nkind = {}\nat = {at}", toml::Value::from(kind));
        if self.meaning(&object.name).is_none() && !object.name.is_empty() {
            table += &format!("\nname = {}", toml::Value::from(object.name.as_str()));
        }
        // One that is told which way to face, and given no line, stands at a post.
        if drawn > 1 || object.properties.contains_key("facing") {
            table += &format!("\nroute = {}", file::tiles(&points));
        }
        for (key, value) in
            ["facing", "partner", "body"].into_iter().filter_map(|key| object.properties.get_key_value(key))
        {
            table += &format!("\n{key} = {}", literal(value));
        }
        self.lines.push((table, self.place_of(object)));
    }

    fn write_hint(&mut self, layer: &Flat, object: &Object) {
        let at = layer.points(object).first().copied().unwrap_or_default() - self.origin;
        let text = match (&object.shape, object.properties.get("text")) {
            (ObjectShape::Text { text, .. }, _) | (_, Some(PropertyValue::StringValue(text))) => text,
            _ => &object.name,
        };
        self.lines
            .push((format!("[[hint]]\nat = {at}\ntext = {}", toml::Value::from(text.as_str())), self.place_of(object)));
    }

    fn load(self) -> Result<Conversion, Error> {
        let text: String = self.lines.iter().flat_map(|(text, _)| [text, "\n"]).collect();
        let level = crate::parse(&self.source.path, &text).map_err(|error| {
            let mut places = self.lines.iter().flat_map(|(text, place)| text.lines().map(|_| *place));
            let place = error.line().and_then(|line| places.nth(line - 1)).unwrap_or(self.places.map);
            error.pointing(&self.source.text, place..place + 1)
        })?;
        Ok(Conversion { level, notes: self.notes })
    }

    fn place_of(&self, object: &Object) -> usize {
        self.places.objects.get(&object.id()).copied().unwrap_or(self.places.map)
    }

    fn error_at(&self, object: &Object, cause: impl Display) -> Error {
        self.source.error(self.place_of(object)..self.place_of(object) + 1, cause)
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

fn vocabulary(map: &Map) -> BTreeMap<String, Meaning> {
    let terrain = Terrain::all().map(|terrain| (terrain.to_string(), Meaning::Glyph(Glyph::Terrain(terrain))));
    let things = [("spawn", Glyph::Spawn), ("player_start", Glyph::Spawn), ("loot", Glyph::Loot)];
    let things = things.into_iter().chain([("key", Glyph::Key), ("evidence", Glyph::Evidence)]);
    let things = things.map(|(name, glyph)| (name.to_owned(), Meaning::Glyph(glyph)));
    let derived =
        map.properties.keys().filter_map(|key| Some(key.strip_prefix("kinds.")?.split('.').next()?.to_lowercase()));
    let kinds: BTreeSet<_> = Species::iter().map(|species| species.to_string()).chain(derived).collect();
    let kinds = kinds.into_iter().map(|kind| (word(&kind), Meaning::Kind(kind)));
    terrain.chain(things).chain(kinds).chain([("hint".to_owned(), Meaning::Hint)]).collect()
}

/// `Locked Door` and `locked-door` are both `locked_door`.
fn word(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// A property is text unless its author picks a type, so text that reads as a number, a switch or a list is one.
fn literal(value: &PropertyValue) -> toml::Value {
    match value {
        PropertyValue::BoolValue(switch) => (*switch).into(),
        PropertyValue::IntValue(number) => (*number).into(),
        // By way of its decimals, so that 0.4 is the same 0.4 as in a level file.
        PropertyValue::FloatValue(number) => number.to_string().parse().unwrap_or(f64::NAN).into(),
        PropertyValue::StringValue(text) => text.parse().unwrap_or_else(|_| text.as_str().into()),
        _ => toml::Table::new().into(),
    }
}
