//! The level file: TOML with a map drawn in it.

mod drawing;
mod figures;
mod npcs;
mod route;
mod script;
mod size;
mod value;
mod write;

use std::path::Path;
use std::sync::Arc;

use skulk_shared::{Flaw, Hint, Level, NpcId, Seed, limits};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::drawing::Drawing;
use self::npcs::Names;
use self::value::{TOP_KEYS, Value};
pub use self::write::to_toml;
pub(crate) use self::write::{drawing, tiles};
use crate::glyphs::{self, Glyph};
use crate::source::Source;
use crate::winnable::{self, Unwinnable};
use crate::{Basis, Error, Scenario};

/// The version of the format. A file that names none is of the first.
const FORMAT: u32 = 1;
/// The most characters in the name of a level, a kind or an NPC.
const LONGEST_NAME: usize = 80;
/// The most characters in a briefing or a hint.
const LONGEST_TEXT: usize = 500;
pub(crate) const MOST_HINTS: usize = 1000;

pub(crate) fn parse(source: Source) -> Result<Scenario, Error> {
    let source = Arc::new(source);
    let text = route::without_plain_points(&source.text);
    size::check(&source, &text)?;
    let toml = DeTable::parse(&text).map_err(|error| not_toml(&source, &error))?;
    let toml = Spanned::new(toml.span(), DeValue::Table(toml.into_inner()));
    let root = Value::root(&source, &toml);
    if let Some(format) = root.get("format")
        && format.whole(1..=u32::MAX)? > FORMAT
    {
        return Err(format.error("this level is in a newer format").help("update Skulk to play it"));
    }
    root.only(TOP_KEYS)?;

    let (basis, names, steps) = match root.get("inputs") {
        Some(inputs) => (replay(root, inputs)?, Names::default(), Vec::new()),
        None => {
            let (level, names) = level(root)?;
            let steps =
                root.tables("do").into_iter().map(|step| script::step(step, level.plan.terrain.area(), &source));
            let steps = steps.collect::<Result<_, _>>()?;
            (Basis::Level(level), names, steps)
        }
    };
    let expectations = root.tables("expect").into_iter().map(|table| script::expectation(table, &names, &source));
    Ok(Scenario {
        basis,
        unseeded: None,
        seed: root.optional("seed", |seed| seed.whole(0..=u64::MAX))?.map(Seed),
        length: root.optional("seconds", Value::seconds)?,
        steps,
        expectations: expectations.collect::<Result<_, _>>()?,
        notes: Vec::new(),
    })
}

fn not_toml(source: &Source, error: &toml::de::Error) -> Error {
    let error =
        source.error(error.span().unwrap_or_default(), format_args!("this is not valid TOML: {}", error.message()));
    let line = error.line().and_then(|line| source.text.lines().nth(line - 1)).unwrap_or_default();
    if line.contains(['\u{a0}', '“', '”', '‘', '’']) {
        error.help("this line has a curly quote or a no-break space: type it again in a plain text editor")
    } else if line.trim_start().starts_with("```") {
        error.help("the lines of backticks round an example are not part of it: take them out")
    } else if source.text.trim_start().starts_with(['<', '{']) {
        error.help("this looks like XML or JSON: if it is a Tiled map, its name must end in .tmx, .tmj or .json")
    } else {
        error
    }
}

fn replay(root: Value, inputs: Value) -> Result<Basis, Error> {
    let replaced = ["map", "goal", "rules", "kinds", "npc", "hint", "do"].into_iter().find_map(|key| root.get(key));
    if let Some(entry) = replaced {
        return Err(entry.key_error(format_args!("`{}` cannot go with `inputs`: the replay has its own", entry.key)));
    }
    Ok(Basis::Inputs(root.source.path.with_file_name(inputs.string()?)))
}

fn level(root: Value) -> Result<(Level, Names), Error> {
    let map = root.get("map").ok_or_else(|| no_map(root))?;
    let drawing = Drawing::read(map, limits::MAP_SIDE)?;
    let legend =
        Glyph::all().fold("the glyphs are".to_owned(), |legend, glyph| format!("{legend} {}", glyph.to_char()));
    let mut level = glyphs::level(&drawing.grid(Glyph::WALL, Glyph::from_char, &legend)?);
    let spans = Spans { map, drawing, drawn_npcs: level.npcs.len(), npcs: root.tables("npc") };
    if spans.drawn_npcs + spans.npcs.len() > limits::NPCS {
        return Err(spans.flaw(&level, Flaw::TooManyNpcs(spans.drawn_npcs + spans.npcs.len())));
    }

    let plan = Arc::make_mut(&mut level.plan);
    let name = root.optional("name", |name| name.prose(LONGEST_NAME))?.filter(|name| !name.is_empty());
    plan.name = name.unwrap_or_else(|| name_of(&root.source.path));
    plan.briefing = root.optional("briefing", |text| text.prose(LONGEST_TEXT))?.unwrap_or_default();
    plan.goal = root.optional("goal", Value::word)?.unwrap_or(plan.goal);
    for table in root.tables("hint") {
        table.only(&["at", "text"])?;
        let at = table.require("at")?;
        let text = table.require("text")?;
        let hint = Hint { at: at.tile(plan.terrain.area())?, text: text.prose(LONGEST_TEXT)? };
        if !plan.at(hint.at).is_room() {
            return Err(at.error(format_args!("the hint at {} is not in a room", hint.at)));
        }
        if plan.hints.len() == MOST_HINTS {
            return Err(table.error(format_args!("too many hints: the limit is {MOST_HINTS}")));
        }
        plan.hints.push(hint);
    }
    root.optional("rules", |table| figures::rules(table, &mut plan.tuning, &mut level.kinds))?;
    root.optional("kinds", |table| figures::kinds(table, &mut level.kinds))?;
    let names = npcs::add(&spans.npcs, &mut level)?;

    level.check().map_err(|flaw| spans.flaw(&level, flaw))?;
    let scripted = root.get("do").or(root.get("expect")).is_some();
    let error = match winnable::check(&level) {
        Ok(()) => return Ok((level, names)),
        // A scenario may wall off the exit, to keep its match going.
        Err(Unwinnable::ExitOutOfReach(..)) if scripted => return Ok((level, names)),
        Err(why @ Unwinnable::NoExit) => {
            root.get("goal").map_or_else(|| map.key_error(why), |goal| goal.error(why)).help(why.help())
        }
        Err(why @ (Unwinnable::LootOutOfReach(tile, _) | Unwinnable::ExitOutOfReach(tile, _))) => {
            spans.drawing.error(tile, why).help(why.help())
        }
    };
    Err(error)
}

fn no_map(root: Value) -> Error {
    let tables = ["rules", "npc", "hint", "do", "expect"].into_iter().flat_map(|key| root.tables(key));
    let kinds = root.get("kinds").and_then(|kinds| kinds.entries().ok()).unwrap_or_default();
    match tables.chain(kinds).find_map(|table| table.get("map")) {
        Some(misplaced) => misplaced.unknown_key(TOP_KEYS),
        None => root
            .source
            .error(0..0, "the level has no `map`")
            .help("`skulk-server level new FILE` writes one to start from"),
    }
}

/// The name of a level that gives itself none.
fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.chars().filter(|character| !skulk_shared::is_control(*character)).take(LONGEST_NAME).collect()
}

/// Where in the file the parts of a level came from.
struct Spans<'a> {
    map: Value<'a>,
    drawing: Drawing<'a>,
    drawn_npcs: usize,
    npcs: Vec<Value<'a>>,
}

impl Spans<'_> {
    fn flaw(&self, level: &Level, flaw: Flaw) -> Error {
        let key = |id: NpcId, key: &str| {
            let table = self.npcs.get(id.index().checked_sub(self.drawn_npcs)?)?;
            Some(table.get(key).unwrap_or(*table))
        };
        let value = match flaw {
            Flaw::NoSpawn => return self.map.key_error(flaw).help("put a `P` where the thieves start"),
            Flaw::NpcInWall(id, _) | Flaw::BodyInWall(id, _) => key(id, "at"),
            Flaw::BadPartner(id) => key(id, "partner"),
            Flaw::StrayBody(id) | Flaw::BodyTooLarge(id) => key(id, "body"),
            Flaw::NoSolidCell(id) => {
                let error = key(id, "body").unwrap_or(self.map).error(flaw);
                return error.help("give it a `body` with at least one `W`");
            }
            Flaw::RouteInWall(id, point) => {
                let index = level.npcs[id.index()].route.iter().position(|tile| *tile == point);
                let error = key(id, "route").and_then(|route| route::error_at(route, index?, &flaw));
                return error.unwrap_or_else(|| self.map.key_error(&flaw));
            }
            _ => None,
        };
        value.map_or_else(|| self.map.key_error(&flaw), |value| value.error(&flaw))
    }
}
