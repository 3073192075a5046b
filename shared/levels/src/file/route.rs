//! An NPC's `route`, which is nearly all of a very large file.
//!
//! The `toml` crate takes about 600 bytes for each point. So the points that open a route and are plainly written, as
//! in `[7, 2],`, are hidden from it and read straight from the text. It reads the rest, and finds every mistake.

use std::fmt::Display;
use std::ops::Range;

use skulk_shared::{Area, Tile};
use toml_parser::lexer::TokenKind;

use super::value::{Value, on_map};
use crate::Error;

/// The file with spaces in place of each route's plain points, so that all else is where it was.
pub(super) fn without_plain_points(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let mut last_two = [""; 2];
    for token in toml_parser::Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace) {
        let span = token.span().start()..token.span().end();
        let word = &text[span.clone()];
        if last_two == ["route", "="] && word == "[" {
            let end = plain_points(text, span.end).last().map_or(span.end, |point| point.after_comma);
            bytes[span.end..end].fill(b' ');
        }
        last_two = [last_two[1], word.trim_matches(['"', '\''])];
    }
    String::from_utf8(bytes).expect("only whole characters were replaced")
}

pub(super) fn read(route: Value, map: Area) -> Result<Vec<Tile>, Error> {
    let rest = other_points(route).filter(|points| points.iter().all(|point| point.pair().is_some()));
    let rest = rest.ok_or_else(|| route.must_be("a list of tiles, as in [[7, 2], [10, 2]]"))?;
    let plain = plain_points_of(route).map(|point| on_map(point.tile, map, route.source, point.span));
    plain.chain(rest.into_iter().map(|point| point.tile(map))).collect()
}

/// An error that shows one point of a route.
pub(super) fn error_at(route: Value, index: usize, cause: impl Display) -> Option<Error> {
    let plain = plain_points_of(route).map(|point| point.span);
    let span = plain.chain(other_points(route)?.into_iter().map(Value::span)).nth(index)?;
    Some(route.source.error(span, cause))
}

/// Those after the plain ones, if the route is a list.
fn other_points(route: Value) -> Option<Vec<Value>> {
    let mut points = route.list()?;
    // A key that is spelt with an escape has hidden nothing.
    let plain_end = plain_points_of(route).last().map_or(0, |point| point.after_comma);
    points.retain(|point| point.span().start >= plain_end);
    Some(points)
}

struct PlainPoint {
    tile: Tile,
    span: Range<usize>,
    after_comma: usize,
}

fn plain_points_of<'a>(route: Value<'a>) -> impl Iterator<Item = PlainPoint> + 'a {
    plain_points(&route.source.text, route.span().start + "[".len())
}

fn plain_points(text: &str, start: usize) -> impl Iterator<Item = PlainPoint> {
    std::iter::successors(plain_point(text, start), |point| plain_point(text, point.after_comma))
}

fn plain_point(text: &str, start: usize) -> Option<PlainPoint> {
    let offset_of = |rest: &str| text.len() - rest.len();
    let point = skip_gaps(text.get(start..)?);
    let (x, rest) = whole_number(after('[', point)?)?;
    let (y, rest) = whole_number(after(',', rest)?)?;
    let rest = after(']', rest)?;
    let after_comma = offset_of(after(',', rest)?);
    Some(PlainPoint { tile: Tile::new(x, y), span: offset_of(point)..offset_of(rest), after_comma })
}

fn after(sign: char, text: &str) -> Option<&str> {
    skip_gaps(text).strip_prefix(sign)
}

fn whole_number(text: &str) -> Option<(i32, &str)> {
    let text = skip_gaps(text);
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    if has_leading_zero { None } else { Some((digits.parse().ok()?, rest)) }
}

/// Spaces, line ends and comments.
fn skip_gaps(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\n']);
        match text.strip_prefix('#').and_then(|comment| comment.split_once('\n')) {
            Some((_, next_line)) => text = next_line,
            None => return text,
        }
    }
}
