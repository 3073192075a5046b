//! `[[do]]` and `[[expect]]`: what a scenario's thieves do, and what should come of it.

use std::sync::Arc;

use serde_json::Value as Json;
use skulk_shared::{Act, Area, Event, Metres, Point, Step, ThiefId, Tick, Tile, limits};
use strum::{IntoEnumIterator, VariantNames};
use toml::de::DeValue;

use super::npcs::Names;
use super::value::Value;
use crate::Error;
use crate::expect::{Actor, Expectation, FIRST_TICK, ScriptStep, Subject, schema};
use crate::source::Source;

/// The keys of every expectation.
const WHEN: [&str; 3] = ["after", "before", "count"];

pub(super) fn step(table: Value, map: Area, source: &Arc<Source>) -> Result<ScriptStep, Error> {
    let names: Vec<_> = Act::iter().map(|act| act.to_string()).collect();
    table.only(&names.iter().map(String::as_str).chain(["thief", "time", "fails"]).collect::<Vec<_>>())?;
    let mut acts = Act::iter().zip(&names).filter_map(|(act, name)| Some((act, table.get(name)?)));
    let (act, target) = acts.next().ok_or_else(|| {
        table.error("this step does nothing").help(format_args!("give a tile for one of: {}", names.join(", ")))
    })?;
    if let Some((second, value)) = acts.next() {
        let error = value.key_error(format_args!("one step cannot both `{act}` and `{second}`"));
        return Err(error.help("give each its own [[do]]"));
    }
    let step = Step {
        thief: table.optional("thief", thief)?.unwrap_or_default(),
        not_before: table.optional("time", moment)?.unwrap_or(Tick::START),
        act,
        target: target.tile(map)?,
    };
    let fails = table
        .optional("fails", |fails| fails.toml.get_ref().as_bool().ok_or_else(|| fails.must_be("true or false")))?;
    Ok(ScriptStep { step, fails: fails.unwrap_or_default(), source: source.clone(), span: target.span() })
}

pub(super) fn expectation(table: Value, names: &Names, source: &Arc<Source>) -> Result<Expectation, Error> {
    let subject = match table.get("event") {
        Some(event) => happening(table, event, names)?,
        None => whereabouts(table, names)?,
    };
    let most = if matches!(subject, Subject::Near { .. }) { 0 } else { u32::MAX };
    let count = table.optional("count", |count| count.whole(0..=most))?;
    let after = table.optional("after", moment)?.unwrap_or(Tick::START);
    let before = table.optional("before", moment)?.unwrap_or(Tick::NEVER);
    if before < after {
        return Err(table.require("before")?.must_be("no earlier than `after`"));
    }
    if before < FIRST_TICK {
        return Err(table.require("before")?.must_be("later than 0, when nothing has happened yet"));
    }
    let when = match table.optional("tick", |tick| tick.whole(FIRST_TICK.0..=limits::MATCH.0))?.map(Tick) {
        None => after..=before,
        Some(tick) if (after..=before).contains(&tick) => tick..=tick,
        Some(_) => return Err(table.require("tick")?.must_be("between `after` and `before`")),
    };
    Ok(Expectation { subject, when, count, source: source.clone(), span: table.span() })
}

fn happening(table: Value, event: Value, names: &Names) -> Result<Subject, Error> {
    let word = event.string()?.trim();
    let name = Event::VARIANTS.iter().find(|name| name.eq_ignore_ascii_case(word));
    let name =
        *name.ok_or_else(|| event.error(format_args!("unknown event `{word}`")).suggest(word, Event::VARIANTS))?;
    let known = schema::fields(name);
    let mut fields = serde_json::Map::new();
    for entry in table
        .entries()?
        .into_iter()
        .filter(|entry| !["event", "tick"].contains(&entry.key) && !WHEN.contains(&entry.key))
    {
        if !known.contains(&entry.key) {
            let error = entry.key_error(format_args!("unknown key `{}`: `{name}` has no such field", entry.key));
            return Err(error.suggest(entry.key, known.iter().chain(&WHEN)));
        }
        let mut wanted = json(entry, schema::names_npcs(name, entry.key).then_some(names))?;
        if let ("heard_by", Some(hearers)) = (entry.key, wanted.as_array_mut()) {
            // An event lists them by id, and each once.
            hearers.sort_by_key(Json::as_u64);
            hearers.dedup();
        }
        schema::check(name, entry.key, &wanted)
            .map_err(|why| entry.error(format_args!("`{}` is never this: {why}", entry.key)))?;
        fields.insert(entry.key.to_owned(), wanted);
    }
    Ok(Subject::Event { name, fields })
}

fn whereabouts(table: Value, names: &Names) -> Result<Subject, Error> {
    table.only(&[["event", "npc", "thief", "near", "within"].as_slice(), &WHEN].concat())?;
    let near = table.get("near").ok_or_else(|| table.error("an expectation needs `event` or `near`"))?;
    let who = match (table.get("npc"), table.get("thief")) {
        (Some(npc), None) => Actor::Npc(names.identify(npc)?),
        (None, Some(id)) => Actor::Thief(thief(id)?),
        _ => return Err(near.key_error("`near` needs either `npc` or `thief`, to say who")),
    };
    let side = f64::from(limits::MAP_SIDE);
    let [x, y] = near.pair().ok_or_else(|| near.must_be("a place, as in [3, 2]"))?;
    let mut place = Point::new(Metres::new(x.number_in(0.0..=side)?), Metres::new(y.number_in(0.0..=side)?));
    if x.integer().and(y.integer()).is_some() {
        place += Tile::default().centre();
    }
    let within = table.optional("within", |within| within.number_in(0.0..=2.0 * side))?;
    Ok(Subject::Near { who, place, within: within.map_or(Metres::ONE, Metres::new) })
}

/// A value as an event's JSON would have it. With `names`, it is of NPCs.
fn json(value: Value, names: Option<&Names>) -> Result<Json, Error> {
    Ok(match (value.toml.get_ref(), names) {
        (DeValue::String(text), _) if text == "null" => Json::Null,
        (DeValue::String(_) | DeValue::Integer(_) | DeValue::Float(_), Some(names)) => names.identify(value)?.0.into(),
        (DeValue::String(text), None) => text.trim().to_lowercase().into(),
        (DeValue::Boolean(switch), _) => (*switch).into(),
        (DeValue::Array(_), _) => {
            value.list().into_iter().flatten().map(|item| json(item, names)).collect::<Result<_, _>>()?
        }
        (DeValue::Table(_), _) => value
            .entries()?
            .into_iter()
            .map(|entry| Ok((entry.key, json(entry, None)?)))
            .collect::<Result<_, Error>>()?,
        _ => match value.integer().and_then(|integer| i64::try_from(integer).ok()) {
            Some(integer) => integer.into(),
            None => value.number()?.into(),
        },
    })
}

fn thief(value: Value) -> Result<ThiefId, Error> {
    value.whole(0..=limits::THIEVES as u8 - 1).map(ThiefId)
}

fn moment(value: Value) -> Result<Tick, Error> {
    Ok(Tick::START + value.seconds()?)
}
