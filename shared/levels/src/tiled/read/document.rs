//! Parses one of Tiled's files, as XML or as JSON, whichever it holds.

use std::rc::Rc;

use roxmltree::{Document, Error as XmlError, ParsingOptions};

use super::json::Json;
use super::node::Node;
use crate::Error;
use crate::source::Source;

/// Elements, and the stretches of text between them.
const MOST_XML_NODES: u32 = 2_000_000;
/// The attributes of one element, or the namespaces of a file. Tiled writes about 20, and none.
const MOST_XML_NAMES: u32 = 256;

/// Gives the file's root to `read`. `wanted` is what the file should be, such as "map".
pub(super) fn parse<T>(
    source: &Rc<Source>,
    wanted: &str,
    read: impl FnOnce(Node) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = source.text.trim_start();
    if text.starts_with('<') {
        read(Node::xml(source, xml(source, text)?.root_element()))
    } else if text.starts_with('{') {
        read(Node::json(source, &json(source)?, 0))
    } else {
        let cause = format_args!("this is not a Tiled {wanted}: it holds neither XML nor a JSON object");
        Err(Error::new(cause).in_file(&source.path))
    }
}

fn xml<'a>(source: &Source, text: &'a str) -> Result<Document<'a>, Error> {
    // Old versions of Tiled wrote a DOCTYPE. None wrote an entity, which could expand to any size.
    if let Some(at) = source.text.find("<!ENTITY") {
        return Err(source.error(at..at + 1, "Skulk does not read XML that declares entities"));
    }
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MOST_XML_NODES,
        attributes_limit: MOST_XML_NAMES,
        namespaces_limit: MOST_XML_NAMES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|why| match why {
        XmlError::UnclosedRootNode | XmlError::UnexpectedEndOfStream => {
            let end = source.text.trim_end().len();
            source.error(end..end, "the file is cut short")
        }
        XmlError::NodesLimitReached => {
            Error::new("the XML has too many elements, or they nest too deeply").in_file(&source.path)
        }
        _ => {
            let blank_lines = source.line_of(source.text.len() - text.len()) - 1;
            let line = source.line(blank_lines + why.pos().row as usize);
            let column = source.text[line.clone()].char_indices().nth((why.pos().col as usize).saturating_sub(1));
            let at = column.map_or(line.end, |(offset, _)| line.start + offset);
            source.error(at..at, format_args!("this is not valid XML: {why}"))
        }
    })
}

fn json(source: &Source) -> Result<Json<'_>, Error> {
    serde_json::from_str(&source.text).map_err(|why| {
        let at = source.line(why.line()).start + why.column().saturating_sub(1);
        source.error(at..at, format_args!("this is not valid JSON: {why}"))
    })
}
