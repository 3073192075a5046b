//! Opens the tilesets and templates that a map names, each of them once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::node::Node;
use super::{Reader, clipped, document};
use crate::Error;
use crate::source::Source;
use crate::tiled::model::{Linked, Object, Tileset, UnreadFile};

const MOST_FILES: usize = 1000;
/// The most bytes in all those files together.
const MOST_BYTES: u64 = 32 << 20;
/// Tiled never makes one template from another, so a longer chain is most likely a circle.
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
pub(super) struct Links {
    pub tilesets: BTreeMap<PathBuf, Linked<Tileset>>,
    pub templates: BTreeMap<PathBuf, Linked<Object>>,
    pub unread: Vec<Rc<UnreadFile>>,
    files: usize,
    bytes: u64,
    /// How many files are being read, one for another.
    chain: usize,
}

impl Reader {
    /// Reads the file that `node` names, or finds it in its cache. Only passing a limit is an error at once.
    pub(super) fn follow<T>(
        &mut self,
        node: Node,
        name: &str,
        kind: &str,
        cache: fn(&mut Links) -> &mut BTreeMap<PathBuf, Linked<T>>,
        read: impl FnOnce(&mut Self, Node) -> Result<T, Error>,
    ) -> Result<Linked<T>, Error> {
        let path = node.source.path.with_file_name(name);
        if let Some(known) = cache(&mut self.links).get(&path) {
            return Ok(known.clone());
        }
        self.links.admit(&path).map_err(|error| node.place().blame(error))?;
        self.links.chain += 1;
        let outcome =
            open(node, &path, kind).and_then(|source| document::parse(&source, kind, |root| read(self, root)));
        self.links.chain -= 1;

        let what = format!("the {kind} `{}`", clipped(name));
        let linked = outcome.map(Rc::new).map_err(|error| Rc::new(UnreadFile { what, error }));
        self.links.unread.extend(linked.as_ref().err().cloned());
        cache(&mut self.links).insert(path, linked.clone());
        Ok(linked)
    }
}

impl Links {
    fn admit(&mut self, path: &Path) -> Result<(), Error> {
        self.files += 1;
        self.bytes += path.metadata().map_or(0, |file| file.len().min(crate::FILE_BYTES as u64));
        if self.chain == LONGEST_CHAIN {
            Err(Error::new("this template is made from itself, or from too many others"))
        } else if self.files > MOST_FILES {
            Err(Error::new(format_args!("the map uses more files than the limit of {MOST_FILES}")))
        } else if self.bytes > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            Err(Error::new(format_args!("the map's tilesets and templates are larger than the limit of {limit} MiB")))
        } else {
            Ok(())
        }
    }
}

/// A pipe or a device might never end, so only a plain file is opened.
fn open(node: Node, path: &Path, kind: &str) -> Result<Rc<Source>, Error> {
    let why = match path.metadata() {
        Ok(file) if file.is_file() => return Source::read(path).map(Rc::new),
        Ok(_) => "it is not a file".to_owned(),
        Err(why) => why.to_string(),
    };
    let error = node.error(format_args!("cannot read `{}`: {why}", path.display()));
    Err(error.help(format_args!("the map needs this {kind}: put it there, or embed it in the map")))
}
