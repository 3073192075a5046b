//! NPCs and hints, written as the tables of a level file.

use std::collections::BTreeMap;

use skulk_shared::{FigureError, Grid, Level, NpcId, Terrain, Tile, Traits};

use super::import::Import;
use super::model::{Object, ObjectId, Place, Shape};
use super::notes::Topic;
use super::properties::{Inherited, Property, Value};
use super::settings::names;
use super::transcript::{Entry, TableId, Transcript, figure, prose, quoted};
use crate::glyphs::Glyph;
use crate::{Error, file};

/// The properties of an NPC, besides the figures of its kind.
const NPC_KEYS: [&str; 4] = ["name", "facing", "partner", "body"];

#[derive(Clone)]
pub(super) struct Actor<'m> {
    /// A hint has none.
    pub kind: Option<&'m str>,
    /// Its route, or the one tile that it is on.
    pub points: Vec<Tile>,
    /// An NPC that is drawn as a tile has none.
    pub object: Option<&'m Object>,
    pub place: &'m Place,
    pub properties: Inherited<'m>,
}

impl Actor<'_> {
    fn title(&self) -> String {
        match self.object {
            Some(object) => format!("object {}", object.id.0),
            None => format!("the NPC at {}", self.points[0]),
        }
    }
}

/// Whether an NPC has more to it than a glyph can say.
pub(super) fn says_more(properties: &Inherited) -> bool {
    NPC_KEYS.into_iter().chain(names(Traits::FIGURES)).any(|name| properties.take(name).is_some())
}

#[derive(Default)]
pub(super) struct Cast<'m> {
    npcs: Vec<WrittenNpc<'m>>,
    /// The names of the kinds that were made for NPCs with figures of their own, by the base kind and those figures.
    variants: BTreeMap<(&'m str, Vec<(&'static str, String)>), String>,
}

struct WrittenNpc<'m> {
    table: TableId,
    object: Option<ObjectId>,
    /// One that is given as an object, and not by name.
    partner: Option<(ObjectId, &'m Property)>,
}

impl<'m> Cast<'m> {
    pub fn write(
        &mut self,
        actor: &Actor<'m>,
        glyphs: &Grid<Glyph>,
        import: &mut Import<'m>,
        transcript: &mut Transcript<'m>,
    ) -> Result<(), Error> {
        let points = if import.is_conversion { usable_points(actor, glyphs, import) } else { actor.points.clone() };
        match (actor.kind, points.first()) {
            (_, None) => Ok(()),
            (Some(kind), Some(_)) => self.write_npc(actor, kind, &points, import, transcript),
            (None, Some(at)) => write_hint(actor, *at, import, transcript),
        }
    }

    fn write_npc(
        &mut self,
        actor: &Actor<'m>,
        kind: &'m str,
        points: &[Tile],
        import: &mut Import<'m>,
        transcript: &mut Transcript<'m>,
    ) -> Result<(), Error> {
        let [name, facing, partner, body] = NPC_KEYS.map(|key| actor.properties.take(key));
        let facing = facing.filter(|facing| suits(facing, import, check_facing));
        let kind = self.variant(actor, kind, import, transcript)?;
        let mut text = format!("[[npc]]\nkind = {}\nat = {}", quoted(&kind), points[0]);
        // One that is told which way to face, and given no line, stands at a post.
        if actor.points.len() > 1 || facing.is_some() {
            text += &format!("\nroute = {}", file::tiles(points));
        }
        let table = transcript.add_table(Entry::new(text, actor.place, actor.title()))?;

        let text = |property: &'m Property| import.types.text(property).unwrap_or_default();
        let line = |key: &str, property| Entry::of_property(format!("{key} = {}", prose(text(property))), property);
        let own_name = actor.object.map(|object| &*object.name);
        let name = match own_name.filter(|name| !name.is_empty() && import.words.exact(name).is_none()) {
            Some(name) => Some(Entry::new(
                format!("name = {}", quoted(name)),
                actor.place,
                format!("the name of {}", actor.title()),
            )),
            None => name.map(|name| line("name", name)),
        };
        let facing = facing.map(|facing| Entry::of_property(format!("facing = {}", figure(text(facing))), facing));
        let linked = partner.and_then(|it| if let Value::Object(id) = it.value { Some((id, it)) } else { None });
        let partner = partner.filter(|_| linked.is_none()).map(|partner| line("partner", partner));
        for entry in [name, facing, partner, body.map(|body| line("body", body))].into_iter().flatten() {
            transcript.add_to_table(table, entry)?;
        }
        self.npcs.push(WrittenNpc { table, object: actor.object.map(|object| object.id), partner: linked });
        Ok(())
    }

    /// The kind of an NPC. One with figures of its own gets a new kind, which it shares with all that have the same.
    fn variant(
        &mut self,
        actor: &Actor<'m>,
        base: &'m str,
        import: &mut Import<'m>,
        transcript: &mut Transcript<'m>,
    ) -> Result<String, Error> {
        let own = names(Traits::FIGURES).filter_map(|name| Some((name, actor.properties.take(name)?)));
        let own: Vec<_> =
            own.filter(|(name, property)| suits(property, import, |value| check_figure(name, value))).collect();
        if own.is_empty() {
            return Ok(base.to_owned());
        }
        let value = |property| figure(import.types.text(property).unwrap_or_default()).to_string();
        let figures = own.iter().map(|(name, property)| (*name, value(property))).collect();
        let variant = (base, figures);
        if let Some(name) = self.variants.get(&variant) {
            return Ok(name.clone());
        }
        let name = format!("{base:.70} #{}", self.variants.len() + 1);
        let like = format!("kinds.{}.like = {}", quoted(&name), quoted(base));
        transcript.add_key(Entry::new(like, actor.place, format!("the figures of {}", actor.title())))?;
        for (key, property) in own {
            let line = format!("kinds.{}.{key} = {}", quoted(&name), value(property));
            transcript.add_key(Entry::of_property(line, property))?;
        }
        self.variants.insert(variant, name.clone());
        Ok(name)
    }

    /// Sets the partners that are given as objects. Their ids are known only once the level is loaded.
    pub fn link_partners(&self, level: &mut Level, transcript: &Transcript, import: &mut Import) {
        let npcs: Vec<_> = self.npcs.iter().filter(|npc| transcript.has(npc.table)).collect();
        let first = level.npcs.len() - npcs.len();
        let numbered = || npcs.iter().zip(first..).map(|(npc, index)| (npc, NpcId(index as u16)));
        let ids: BTreeMap<_, _> = numbered().filter_map(|(npc, id)| Some((npc.object?, id))).collect();
        for (npc, id) in numbered() {
            let Some((object, property)) = npc.partner else { continue };
            let partner = ids.get(&object).copied().filter(|partner| *partner != id);
            if partner.is_none() {
                let (name, object) = (&property.name, object.0);
                let note = format_args!("left out the property {name:?}: object {object} is not another NPC");
                import.notes.add(Topic::Properties, note);
            }
            level.npcs[id.index()].partner = partner;
        }
    }
}

/// Sprites have properties of their own with such names as `facing`, `walk` and `run`. Those are left out, with a note.
fn suits(property: &Property, import: &mut Import, check: impl Fn(&toml::Value) -> Result<(), String>) -> bool {
    let checked = check(&figure(import.types.text(property).unwrap_or_default()));
    if let Err(cause) = &checked {
        import.notes.add(Topic::Properties, format_args!("left out the property {:?}: {cause}", property.name));
    }
    checked.is_ok()
}

fn number(value: &toml::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn check_facing(value: &toml::Value) -> Result<(), String> {
    match number(value) {
        Some(-360.0..=360.0) => Ok(()),
        _ => Err("it must be degrees clockwise from east, from -360 to 360".to_owned()),
    }
}

fn check_figure(name: &str, value: &toml::Value) -> Result<(), String> {
    let set = |number| Traits::default().set(name, number);
    let is_switch = matches!(set(0.5), Err(FigureError::NotWhole { .. })) && set(2.0).is_err();
    let switch = value.as_bool().filter(|_| is_switch).map(f64::from);
    let number =
        number(value).or(switch).ok_or(if is_switch { "it must be true or false" } else { "it must be a number" })?;
    set(number).map_err(|error| error.to_string())
}

fn write_hint<'m>(actor: &Actor<'m>, at: Tile, import: &Import, transcript: &mut Transcript<'m>) -> Result<(), Error> {
    let text = match actor.object.map(|object| &object.shape) {
        Some(Shape::Text(text)) => Some(&**text),
        _ => actor.properties.take("text").and_then(|text| import.types.text(text)),
    };
    let text = text.or(actor.object.map(|object| &*object.name)).unwrap_or_default();
    let table = format!("[[hint]]\nat = {at}\ntext = {}", quoted(text));
    transcript.add_table(Entry::new(table, actor.place, actor.title())).map(drop)
}

/// A route may pass through a door, but cannot start in one. A hint must be in a room.
fn usable_points(actor: &Actor, glyphs: &Grid<Glyph>, import: &mut Import) -> Vec<Tile> {
    let terrain = |point: &Tile| glyphs.get(*point).map_or(Terrain::Wall, |glyph| glyph.terrain());
    let open = actor.points.iter().copied().filter(|point| !terrain(point).is_solid());
    let points: Vec<_> = match actor.kind {
        Some(_) => open.skip_while(|point| terrain(point).is_door()).collect(),
        None => open.filter(|point| terrain(point).is_room()).collect(),
    };
    let title = actor.title();
    let drawn = actor.points.len();
    if points.is_empty() {
        import.notes.add(Topic::Objects, format_args!("left out {title}, for not being on floor"));
    } else if points.len() < drawn {
        let lost = drawn - points.len();
        let note = format_args!("left out {lost} of the {drawn} points of {title}, for not being on floor");
        import.notes.add(Topic::Objects, note);
    }
    points
}
