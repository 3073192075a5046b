//! `[rules]` and `[kinds.NAME]`: the figures that a level changes.

use std::collections::BTreeMap;

use skulk_shared::{FigureError, Kind, Traits, Tuning};

use super::LONGEST_NAME;
use super::value::{Value, prose};
use crate::Error;

const MOST_KINDS: usize = 256;

/// `vary` is a trait, which `[rules]` sets for every kind.
pub(super) fn rules(table: Value, tuning: &mut Tuning, kinds: &mut [Kind]) -> Result<(), Error> {
    for entry in table.entries()? {
        let refusal = |error| refusal(entry, error, Tuning::FIGURES, &["splash", "vary"]);
        match entry.key {
            "splash" => {
                let [x, y] = entry.pair().ok_or_else(|| entry.must_be("two lengths, as in [0.25, 0.25]"))?;
                tuning.set("splash_x", x.number()?).map_err(refusal)?;
                tuning.set("splash_y", y.number()?).map_err(refusal)?;
            }
            "vary" => {
                let vary = entry.number()?;
                kinds.iter_mut().try_for_each(|kind| kind.traits.set("vary", vary)).map_err(refusal)?;
            }
            name if tuning.get(name).is_none() => return Err(refusal(FigureError::Unknown(name.to_owned()))),
            name => tuning.set(name, entry.number()?).map_err(refusal)?,
        }
    }
    Ok(())
}

/// Changes the built-in kinds, then adds the new ones. The order of the tables makes no difference.
pub(super) fn kinds(table: Value, kinds: &mut Vec<Kind>) -> Result<(), Error> {
    let mut pending = BTreeMap::new();
    for entry in table.entries()? {
        let name =
            prose(entry.key, LONGEST_NAME).map_err(|what| entry.key_error(format_args!("a name must be {what}")))?;
        if pending.insert(name.to_lowercase(), entry).is_some() {
            return Err(entry.key_error(format_args!("the kind `{name}` is given twice")));
        }
        if pending.len() > MOST_KINDS {
            return Err(entry.key_error(format_args!("too many kinds: the limit is {MOST_KINDS}")));
        }
    }
    let names: Vec<_> = kinds.iter().map(|kind| &kind.name).chain(pending.keys()).cloned().collect();

    for kind in kinds.iter_mut() {
        let Some(table) = pending.remove(&kind.name) else { continue };
        if let Some(like) = table.get("like").filter(|like| name_in(*like).is_ok_and(|name| name != kind.name)) {
            return Err(like.key_error(format_args!("`{}` is built in, so it cannot be like another kind", kind.name)));
        }
        change(table, &mut kind.traits)?;
    }

    let mut derived = Vec::new();
    for (name, table) in pending {
        table.entries()?;
        let like = table.get("like").ok_or_else(|| {
            let error = table.key_error(format_args!("`{name}` is not a built-in kind, so it needs `like`"));
            error.help("say which kind it starts from, as in: like = \"guard\"")
        })?;
        let base = name_in(like)?;
        if !names.contains(&base) {
            return Err(like.error(format_args!("unknown kind `{base}`")).suggest(&base, &names));
        }
        derived.push((name, base, table));
    }
    while let Some(&(_, _, first)) = derived.first() {
        let ready = derived.iter().enumerate().find_map(|(index, (_, base, _))| {
            kinds.iter().find(|kind| kind.name == *base).map(|base| (index, base.clone()))
        });
        let (index, base) = ready.ok_or_else(|| first.key_error("`like` goes round in a circle"))?;
        let (name, _, table) = derived.remove(index);
        let mut kind = Kind { name, ..base };
        change(table, &mut kind.traits)?;
        kinds.push(kind);
    }
    Ok(())
}

/// A kind's name, as [`Kind::name`] has it.
pub(super) fn name_in(value: Value) -> Result<String, Error> {
    Ok(value.prose(LONGEST_NAME)?.to_lowercase())
}

fn change(table: Value, traits: &mut Traits) -> Result<(), Error> {
    table.entries()?.into_iter().filter(|entry| entry.key != "like").try_for_each(|entry| {
        let value = if traits.get(entry.key).is_some() { entry.figure()? } else { 0.0 };
        traits.set(entry.key, value).map_err(|error| refusal(entry, error, Traits::FIGURES, &["like"]))
    })
}

fn refusal(entry: Value, error: FigureError, figures: &[(&str, &str)], others: &[&str]) -> Error {
    match error {
        FigureError::Unknown(_) => entry.unknown_key(figures.iter().map(|(name, _)| name).chain(others)),
        other => entry.error(other),
    }
}
