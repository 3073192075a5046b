//! The files that commands are given: naming them in messages, and writing them.

use std::path::Path;

use anyhow::Context;
use skulk_shared::printable;

use super::Done;

pub fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub fn write(path: &Path, bytes: &[u8]) -> Done {
    Ok(skulk_disk::replace(path, bytes).with_context(|| format!("cannot write {}", shown(path)))?)
}
