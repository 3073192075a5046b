//! Nothing in the client imports upwards. Its layers are the groups of modules in `src/lib.rs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each module's layer, counted from the bottom.
fn layers() -> BTreeMap<&'static str, usize> {
    let mut layers = BTreeMap::new();
    for (layer, group) in include_str!("../src/lib.rs").split("\n\n").enumerate() {
        let names = group.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
        layers.extend(names.map(|name| (name.trim_end_matches(';'), layer)));
    }
    layers
}

/// The paths in a module's code that lead neither into it nor to a lower layer.
fn upward_paths(module: &str, code: &str) -> Vec<String> {
    let layers = layers();
    let is_allowed = |name: &str| name == module || layers.get(name).is_some_and(|layer| *layer < layers[module]);
    let first_name = |path: &str| path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap().to_owned();
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(|item| first_name(item.trim())).collect(),
        None => vec![first_name(path)],
    });
    names.filter(|name| !is_allowed(name)).map(|name| format!("{module} uses crate::{name}")).collect()
}

fn code_in(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_module_uses_only_lower_layers() {
    let mut found = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&module) {
            found.extend(upward_paths(module, &code_in(&path)));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_import_from_above_or_beside_is_found() {
    let code = "use crate::ui::Ui;\nuse crate::screens::viewer;\nuse crate::window;\nuse crate::{hud, cli};";
    assert_eq!(upward_paths("hud", code).len(), 3);
}
