//! The text of `settings.toml`. A change rewrites only its own values, so that all else that a player typed stays.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Table, Value};
use toml_edit::{Decor, DocumentMut, Item, TableLike};

use super::{Settings, VERSION};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The settings of any version up to this one's.
pub fn parse(text: &str) -> Result<Settings> {
    let mut settings = as_written(text)?;
    settings.migrate();
    Ok(settings)
}

fn as_written(text: &str) -> Result<Settings> {
    #[derive(Deserialize)]
    struct Stamp {
        version: Option<u32>,
    }

    let explain = |error: toml::de::Error| {
        let line = 1 + text[..error.span().unwrap_or_default().start].matches('\n').count();
        anyhow!("line {line}: {}", error.message())
    };
    let version = toml::from_str::<Stamp>(text).map_err(explain)?.version;
    ensure!(version.is_none_or(|version| version <= VERSION), "a newer release of Skulk wrote it");
    toml::from_str(text).map_err(explain)
}

/// The text, changed as little as it takes to hold these settings.
pub fn rewrite(text: &str, settings: &Settings) -> Result<String> {
    let mut document: DocumentMut = text.trim_start_matches(BYTE_ORDER_MARK).parse()?;
    let old = Table::try_from(as_written(text)?)?;
    let new = Table::try_from(settings)?;
    let mut trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    patch(document.as_table_mut(), &old, &new, &mut trailing)?;
    document.set_trailing(trailing);

    let rewritten = document.to_string().replace("\r\n", "\n");
    Ok(if text.contains("\r\n") { rewritten.replace('\n', "\r\n") } else { rewritten })
}

/// The comments of a line that is removed go to `trailing`, the end of the file.
fn patch(table: &mut dyn TableLike, old: &Table, new: &Table, trailing: &mut String) -> Result<()> {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        if let Some((key, item)) = table.get_key_value(key) {
            let decors = [Some(key.leaf_decor()), item.as_value().map(toml_edit::Value::decor)];
            for comment in decors.into_iter().flatten().flat_map(comments) {
                trailing.insert_str(0, &format!("{comment}\n"));
            }
        }
        table.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match value {
            Value::Table(new) => {
                if table.get(key).is_none_or(|item| !item.is_table_like()) {
                    let mut inner = toml_edit::Table::new();
                    inner.set_implicit(true);
                    table.insert(key, Item::Table(inner));
                }
                let old = old.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
                if let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) {
                    patch(inner, &old, new, trailing)?;
                }
            }
            _ => set(table, key, value.to_string().parse()?),
        }
    }
    Ok(())
}

fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            value.decor_mut().clear();
            table.insert(key, Item::Value(value));
        }
    }
}

fn comments(decor: &Decor) -> impl Iterator<Item = &str> {
    let around = [decor.prefix(), decor.suffix()].into_iter().flatten().filter_map(|raw| raw.as_str());
    around.map(str::trim).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use bevy::prelude::KeyCode;

    use super::*;
    use crate::settings::{Action, Binding, Percent};

    const TYPED: &str = "\
# Mine.
version = 2
music_volume = 30 # The baby sleeps.
colour = 'blue'

[controls.keys]
# Left-handed.
use = ['KeyU']

[notes]
vault = 1234
";

    #[test]
    fn comments_and_unknown_keys_stay_however_the_file_was_saved() {
        let quiet = Settings { music_volume: Percent(10), ..parse(TYPED).unwrap() };
        let changed = TYPED.replace("= 30", "= 10");
        assert_eq!(rewrite(TYPED, &quiet).unwrap(), changed);
        let from_notepad = format!("{BYTE_ORDER_MARK}{}", TYPED.replace('\n', "\r\n"));
        assert_eq!(rewrite(&from_notepad, &quiet).unwrap(), changed.replace('\n', "\r\n"));
    }

    #[test]
    fn a_comment_outlives_its_line() {
        let mut settings = parse(TYPED).unwrap();
        settings.controls.reset();
        let text = rewrite(TYPED, &settings).unwrap();
        assert!(text.contains("# Left-handed.\n") && !text.contains("KeyU"), "{text}");
    }

    #[test]
    fn a_setting_is_added_to_tables_of_every_spelling() {
        for text in ["", "# Empty.", "controls.keys.use = ['KeyU']", "controls = { keys = { use = ['KeyU'] } }"] {
            let mut settings = parse(text).unwrap();
            settings.name = "Ada \"#1\"".into();
            settings.controls.rebind(Action::Coin, Binding::Key(KeyCode::KeyG));
            settings.controls.learn(KeyCode::KeyW, "z");
            assert_eq!(as_written(&rewrite(text, &settings).unwrap()).unwrap(), settings, "{text}");
        }
    }
}
