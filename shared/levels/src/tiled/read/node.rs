//! A part of a Tiled file. The XML and JSON formats mostly use the same names, and this hides where they differ.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

use super::json::Json;
use crate::Error;
use crate::source::Source;
use crate::tiled::model::{Pixels, Place};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub source: &'a Rc<Source>,
    at: usize,
    syntax: Syntax<'a>,
}

#[derive(Clone, Copy)]
enum Syntax<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    Json(&'a Json<'a>),
}

/// A custom property, as a file has it.
pub(super) struct Member<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    /// The class or enum that it is of, if any.
    pub custom_type: &'a str,
    pub value: MemberValue<'a>,
}

pub(super) enum MemberValue<'a> {
    /// A list has a line for each item.
    Text(Cow<'a, str>),
    /// The id of an object.
    Object(u32),
    /// The members that are set.
    Class(Option<Node<'a>>),
}

impl<'a> Node<'a> {
    pub fn xml(source: &'a Rc<Source>, element: roxmltree::Node<'a, 'a>) -> Self {
        let skipped = source.text.len() - element.document().input_text().len();
        Self { source, at: skipped + element.range().start, syntax: Syntax::Xml(element) }
    }

    /// An object's place is that of its name or its first key, and any other value's is `near`.
    pub fn json(source: &'a Rc<Source>, value: &'a Json<'a>, near: usize) -> Self {
        let entry = value.entry("name").or(value.entries().first());
        let at = entry.and_then(|(key, _)| key.offset_in(&source.text)).unwrap_or(near);
        Self { source, at, syntax: Syntax::Json(value) }
    }

    pub fn place(self) -> Place {
        Place { source: self.source.clone(), at: self.at }
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.place().error(cause)
    }

    /// An element's tag, or an object's `type`.
    pub fn kind(self) -> &'a str {
        match self.syntax {
            Syntax::Xml(element) => element.tag_name().name(),
            Syntax::Json(_) => self.text("type"),
        }
    }

    /// It is empty if there is none.
    pub fn text(self, key: &str) -> &'a str {
        let text = match self.syntax {
            Syntax::Xml(element) => element.attribute(key),
            Syntax::Json(object) => object.entry(key).and_then(|(_, value)| value.as_str()),
        };
        text.unwrap_or_default()
    }

    /// Text, a number or a switch.
    pub fn scalar(self, key: &str) -> Option<Cow<'a, str>> {
        match self.syntax {
            Syntax::Xml(element) => element.attribute(key).map(Cow::from),
            Syntax::Json(object) => object.entry(key)?.1.scalar(),
        }
    }

    pub fn number(self, key: &str) -> Result<Option<f64>, Error> {
        let parse = |text: Cow<str>| {
            text.trim().parse().map_err(|_| self.error(format_args!("`{key}` must be a number, not `{text}`")))
        };
        self.scalar(key).map(parse).transpose()
    }

    pub fn whole<T: TryFrom<i64>>(self, key: &str) -> Result<Option<T>, Error> {
        let convert = |number| whole(number).ok_or_else(|| self.error(format_args!("`{key}` cannot be {number}")));
        self.number(key)?.map(convert).transpose()
    }

    /// Two numbers, each 0 if it is not given.
    pub fn pair(self, x: &str, y: &str) -> Result<Pixels, Error> {
        Ok([self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)])
    }

    pub fn child(self, key: &str) -> Option<Self> {
        match self.syntax {
            Syntax::Xml(_) => self.items().find(|child| child.kind() == key),
            Syntax::Json(object) => object.entry(key).map(|entry| self.of_entry(entry)),
        }
    }

    /// The elements with one of `tags`, or the items of the list at `key`.
    pub fn children(self, tags: &'static [&str], key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let is_json = matches!(self.syntax, Syntax::Json(_));
        let parent = if is_json { self.child(key) } else { Some(self) };
        parent.into_iter().flat_map(Self::items).filter(move |child| is_json || tags.contains(&child.kind()))
    }

    /// The elements in an element, or the items of a list.
    fn items(self) -> Box<dyn Iterator<Item = Self> + 'a> {
        match self.syntax {
            Syntax::Xml(element) => {
                let elements = element.children().filter(roxmltree::Node::is_element);
                Box::new(elements.map(move |child| Self::xml(self.source, child)))
            }
            Syntax::Json(list) => Box::new(list.items().iter().map(move |item| Self::json(self.source, item, self.at))),
        }
    }

    /// The keys and values of a JSON object.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = match self.syntax {
            Syntax::Xml(_) => &[],
            Syntax::Json(object) => object.entries(),
        };
        entries.iter().map(move |entry| (entry.0.as_str().unwrap_or_default(), self.of_entry(entry)))
    }

    fn of_entry(self, (key, value): &'a (Json<'a>, Json<'a>)) -> Self {
        Self::json(self.source, value, key.offset_in(&self.source.text).unwrap_or(self.at))
    }

    /// The text inside an element, or a JSON value as text.
    pub fn content(self) -> Cow<'a, str> {
        match self.syntax {
            Syntax::Xml(element) => {
                element.children().filter(roxmltree::Node::is_text).filter_map(|text| text.text()).collect()
            }
            Syntax::Json(value) => value.scalar().unwrap_or_default(),
        }
    }

    /// XML marks a shape with an empty element, and JSON with `true`.
    pub fn is_marked(self, key: &str) -> bool {
        self.child(key).is_some_and(|mark| mark.content() != "false")
    }

    /// The corners of a polygon or a polyline.
    pub fn points(self) -> Result<Rc<[Pixels]>, Error> {
        let parse = |point: &str| {
            let numbers = point.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
            numbers.ok_or_else(|| self.error(format_args!("`{point}` is not a point")))
        };
        match self.syntax {
            Syntax::Xml(_) => self.text("points").split_whitespace().map(parse).collect(),
            Syntax::Json(_) => self.items().map(|point| point.pair("x", "y")).collect(),
        }
    }

    /// The part that says how a tile layer is encoded, and holds its tiles or chunks.
    pub fn tile_data(self) -> Option<Self> {
        match self.syntax {
            Syntax::Xml(_) => self.child("data"),
            Syntax::Json(_) => Some(self),
        }
    }

    /// An element's own text, or that of an object's `key`.
    pub fn body(self, key: &str) -> Cow<'a, str> {
        match self.syntax {
            Syntax::Xml(_) => self.content(),
            Syntax::Json(_) => self.text(key).into(),
        }
    }

    /// The tiles of a layer or a chunk that is not in Base64.
    pub fn gids(self) -> Result<Vec<u32>, Error> {
        let damaged = || self.error("this layer's data is damaged: a tile must be a whole number");
        match self.syntax {
            Syntax::Xml(_) if self.child("tile").is_some() => {
                self.children(&["tile"], "").map(|tile| Ok(tile.whole("gid")?.unwrap_or(0))).collect()
            }
            Syntax::Xml(_) => {
                let text = self.content();
                let cells = text.split(',').flat_map(str::split_whitespace);
                cells.map(|cell| cell.parse().map_err(|_| damaged())).collect()
            }
            Syntax::Json(object) => match object.entry("data") {
                None => Ok(Vec::new()),
                Some((_, Json::List(cells))) => {
                    let gid = |cell: &Json| if let Json::Number(number) = cell { whole(*number) } else { None };
                    cells.iter().map(|cell| gid(cell).ok_or_else(damaged)).collect()
                }
                Some(_) => Err(damaged()),
            },
        }
    }

    /// The members of a list of properties. JSON has a plain object for those of a class, and before Tiled 1.2 for all.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let listed = self.items().map(|node| {
            let custom_type = node.first_text(["propertytype", "propertyType"]);
            Member { node, name: node.text("name"), custom_type, value: node.typed_value() }
        });
        let keyed = self.entries().map(|(name, node)| Member { node, name, custom_type: "", value: node.bare_value() });
        listed.chain(keyed)
    }

    /// The text at the first of `keys` that has any.
    pub fn first_text<const N: usize>(self, keys: [&str; N]) -> &'a str {
        keys.into_iter().map(|key| self.text(key)).find(|text| !text.is_empty()).unwrap_or_default()
    }

    fn typed_value(self) -> MemberValue<'a> {
        let text = || self.scalar("value").unwrap_or_else(|| self.content());
        match (self.text("type"), self.syntax) {
            ("object", _) => MemberValue::Object(text().trim().parse().unwrap_or(0)),
            ("class", Syntax::Xml(_)) => MemberValue::Class(self.child("properties")),
            ("list", Syntax::Xml(_)) => self.lines(),
            (_, Syntax::Xml(_)) => MemberValue::Text(text()),
            (_, Syntax::Json(_)) => self.child("value").map_or(MemberValue::Text("".into()), Self::bare_value),
        }
    }

    fn bare_value(self) -> MemberValue<'a> {
        match self.syntax {
            Syntax::Json(Json::Object(_)) => MemberValue::Class(Some(self)),
            Syntax::Json(Json::List(_)) => self.lines(),
            _ => MemberValue::Text(self.content()),
        }
    }

    fn lines(self) -> MemberValue<'a> {
        let lines = self.items().map(|item| item.scalar("value").unwrap_or_else(|| item.content()));
        MemberValue::Text(lines.map(|line| line.into_owned() + "\n").collect())
    }
}

fn whole<T: TryFrom<i64>>(number: f64) -> Option<T> {
    if number.fract() == 0.0 { T::try_from(number as i64).ok() } else { None }
}
