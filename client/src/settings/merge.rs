//! Joins one window's changes with what other windows have saved meanwhile.

use anyhow::Result;
use toml::{Table, Value};

use super::{RECENT_SERVERS, Settings};

/// What is stored, with each setting that differs between `before` and `now`, and the better of each record.
pub fn merge(stored: &Settings, before: &Settings, now: &Settings) -> Result<Settings> {
    let mut table = Table::try_from(stored)?;
    apply(&mut table, &Table::try_from(before)?, Table::try_from(now)?);
    let mut merged: Settings = table.try_into()?;
    merged.controls.rebase(&stored.controls, &before.controls, &now.controls);
    merged.records.absorb(&stored.records);

    for invite in &stored.recent_servers {
        if !before.recent_servers.contains(invite) && !merged.recent_servers.contains(invite) {
            merged.recent_servers.push(invite.clone());
        }
    }
    merged.recent_servers.truncate(RECENT_SERVERS);
    Ok(merged)
}

fn apply(table: &mut Table, before: &Table, now: Table) {
    table.retain(|key, _| now.contains_key(key) || !before.contains_key(key));
    for (key, value) in now.into_iter().filter(|(key, value)| before.get(key) != Some(value)) {
        match (table.get_mut(&key), before.get(&key), value) {
            (Some(Value::Table(table)), Some(Value::Table(before)), Value::Table(now)) => apply(table, before, now),
            (.., value) => _ = table.insert(key, value),
        }
    }
}
