//! Reads the Tiled project that a map is in. The defaults of classes are stored there, and never in the map.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::node::Node;
use super::{Reader, clipped, document};
use crate::Error;
use crate::source::Source;
use crate::tiled::properties::CustomTypes;

/// The types of the nearest project that is beside the map, or has it in one of its folders.
pub(in crate::tiled) fn project_of(map: &Path) -> Result<CustomTypes, Error> {
    let map = map.canonicalize().unwrap_or_default();
    for file in map.ancestors().skip(1).flat_map(projects_in) {
        let types = document::parse(&Rc::new(Source::read(&file)?), "project", |root| {
            let mut folders = root.children(&[], "folders").map(|folder| file.with_file_name(&*folder.content()));
            let has_map = file.parent() == map.parent()
                || folders.any(|folder| folder.canonicalize().is_ok_and(|folder| map.starts_with(folder)));
            if has_map { types(root).map(Some) } else { Ok(None) }
        })?;
        if let Some(types) = types {
            return Ok(types);
        }
    }
    Ok(CustomTypes::default())
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut projects: Vec<_> =
        paths.filter(|path| crate::ends_in(path, &["tiled-project"]) && path.is_file()).collect();
    projects.sort();
    projects
}

fn types(root: Node) -> Result<CustomTypes, Error> {
    let mut reader = Reader::default();
    let mut types = CustomTypes::default();
    for node in root.children(&[], "propertyTypes") {
        reader.count_part(node)?;
        let name = clipped(node.text("name")).into();
        if node.kind() == "class" {
            types.classes.insert(name, reader.properties(node.child("members"))?);
        } else if node.text("storageType") == "int" && node.scalar("valuesAsFlags").as_deref() != Some("true") {
            types.numbered_enums.insert(name, node.children(&[], "values").map(|it| it.content().into()).collect());
        }
    }
    Ok(types)
}
