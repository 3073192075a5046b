//! What each step of turning a map into a level needs: the map, the meanings of its names, and the notes so far.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use super::model::{LayerId, Map, Object, TileInfo, UnreadFile};
use super::notes::{Notes, Topic};
use super::properties::{CustomTypes, Inherited, Properties, Property, Value};
use super::vocabulary::{Meaning, Vocabulary, word};
use crate::Error;
use crate::glyphs::Glyph;

pub(super) struct Import<'m> {
    pub map: &'m Map,
    pub types: &'m CustomTypes,
    pub words: Vocabulary<'m>,
    /// A conversion leaves out what would otherwise be an error.
    pub is_conversion: bool,
    pub notes: Notes,
    roles: Vec<LayerRole<'m>>,
    /// The properties of all that is in the level, each list once.
    watched: Vec<&'m Properties>,
    watched_addresses: HashSet<*const Properties>,
}

/// What a layer is for, by its own names or its groups'.
#[derive(Clone, Copy, Default)]
pub(super) struct LayerRole<'m> {
    pub meaning: Option<Meaning<'m>>,
    /// It was named with `--solid`.
    pub is_solid: bool,
}

impl<'m> Import<'m> {
    pub fn new(
        map: &'m Map,
        types: &'m CustomTypes,
        words: Vocabulary<'m>,
        solid: Option<&[String]>,
    ) -> Result<Self, Error> {
        let mut import = Self {
            map,
            types,
            words,
            is_conversion: solid.is_some(),
            notes: Notes::default(),
            roles: Vec::new(),
            watched: Vec::new(),
            watched_addresses: HashSet::new(),
        };
        import.assign_roles(solid.unwrap_or_default())?;
        for UnreadFile { what, error } in map.unread_files.iter().map(|file| &**file) {
            import.notes.add(Topic::Files, format_args!("left out {what}: {}", error.cause()));
        }
        Ok(import)
    }

    fn assign_roles(&mut self, solid: &[String]) -> Result<(), Error> {
        let map = self.map;
        let has_layer = |name: &str| map.layers.iter().any(|layer| word(&layer.name) == word(name));
        if let Some(unknown) = solid.iter().find(|name| !has_layer(name)) {
            let error = Error::new(format_args!("the map has no layer called `{unknown}`"));
            return Err(error.in_file(&map.place.source.path).suggest(unknown, self.layer_names()));
        }
        for layer in &map.layers {
            let outer = layer.group.map(|group| self.role(group)).unwrap_or_default();
            let is_solid = outer.is_solid || solid.iter().any(|name| word(name) == word(&layer.name));
            let meaning =
                if is_solid { Some(Meaning::Glyph(Glyph::WALL)) } else { self.words.layer(layer).or(outer.meaning) };
            self.roles.push(LayerRole { meaning, is_solid });
            self.watch(self.with_class(&layer.properties, &layer.class));
        }
        Ok(())
    }

    pub fn role(&self, layer: LayerId) -> LayerRole<'m> {
        self.roles[layer.0]
    }

    pub fn layer_names(&self) -> BTreeSet<&'m str> {
        self.map.layers.iter().map(|layer| &*layer.name).collect()
    }

    /// A conversion goes on without a file that it needs, and has noted it.
    pub fn do_without(&self, file: &UnreadFile) -> Result<(), Error> {
        if self.is_conversion { Ok(()) } else { Err(file.error.clone()) }
    }

    /// In Tiled's order: its own, its template's, its tile's and its class's.
    pub fn of_object(&self, object: &'m Object) -> Vec<&'m Properties> {
        let tile = object.tile_info();
        let class = tile.filter(|_| object.class.is_empty()).map_or(&object.class, |tile| &tile.class);
        let own = object.lineage().map(|object| &object.properties);
        own.chain(tile.map(|tile| &tile.properties)).chain(self.types.classes.get(class)).collect()
    }

    pub fn of_tile(&self, tile: &'m TileInfo) -> Vec<&'m Properties> {
        self.with_class(&tile.properties, &tile.class)
    }

    /// Some properties, and behind them those of a layer and its groups.
    pub fn inherited(&self, own: Vec<&'m Properties>, layer: LayerId) -> Inherited<'m> {
        let layers = self.map.lineage(layer).flat_map(|layer| self.with_class(&layer.properties, &layer.class));
        own.into_iter().chain(layers).collect()
    }

    fn with_class(&self, own: &'m Properties, class: &str) -> Vec<&'m Properties> {
        [own].into_iter().chain(self.types.classes.get(class)).collect()
    }

    /// Those of these properties that are never used will be noted.
    pub fn watch(&mut self, lists: Vec<&'m Properties>) {
        for list in lists {
            if !list.all().is_empty() && self.watched_addresses.insert(ptr::from_ref(list)) {
                self.watched.push(list);
            }
        }
    }

    pub fn into_notes(mut self, of_map: &[Property]) -> Vec<String> {
        let properties = of_map.iter().chain(self.watched.iter().flat_map(|list| list.all()));
        for property in properties.filter(|it| !it.is_used.get() && !matches!(it.value, Value::Class)) {
            let note = format_args!("left out the property {:?}, which Skulk does not use there", property.name);
            self.notes.add(Topic::Properties, note);
        }
        self.notes.into_lines()
    }
}
