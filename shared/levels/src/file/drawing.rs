//! A picture in text: a map, or a construct's body. How it is indented and padded makes no difference.

use std::fmt::Display;

use skulk_shared::{Grid, Tile};

use super::value::Value;
use crate::Error;

pub(super) struct Drawing<'a> {
    value: Value<'a>,
    /// Each row, and where in the value it starts.
    rows: Vec<(usize, &'a str)>,
    width: usize,
}

impl<'a> Drawing<'a> {
    pub fn read(value: Value<'a>, longest_side: i32) -> Result<Self, Error> {
        let text = value.string()?;
        let side = longest_side as usize;
        let first = text[..text.len() - text.trim_start().len()].rfind('\n').map_or(0, |newline| newline + 1);
        let mut next = first;
        let lines = text[first..].trim_end().split('\n').map(|line| {
            let start = next;
            next += line.len() + 1;
            (start, line.trim_end())
        });
        let mut rows: Vec<_> = lines.take(side + 1).collect();

        let margins = rows.iter().filter(|(_, row)| !row.is_empty());
        let margin = margins.map(|(_, row)| &row[..row.len() - row.trim_start().len()]).reduce(shared_start);
        let margin = margin.ok_or_else(|| value.error(format_args!("the {} is empty", value.key)))?.len();
        for (start, row) in &mut rows {
            *start += margin;
            *row = row.get(margin..).unwrap_or_default();
        }

        let width = rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0);
        if width > side || rows.len() > side {
            let key = value.key;
            let how = if width > side { "wide" } else { "tall" };
            return Err(value.key_error(format_args!("the {key} is too {how}: the limit is {side} x {side}")));
        }
        Ok(Self { value, rows, width })
    }

    /// Short rows end in `blank`. `legend` is for the error at a character that has no `meaning`.
    pub fn grid<T: Clone>(
        &self,
        blank: T,
        meaning: impl Fn(char) -> Option<T>,
        legend: &str,
    ) -> Result<Grid<T>, Error> {
        let mut grid = Grid::filled(self.width as i32, self.rows.len() as i32, blank);
        for (y, (_, row)) in (0..).zip(&self.rows) {
            for (tile, glyph) in (0..).map(|x| Tile::new(x, y)).zip(row.chars()) {
                grid[tile] = meaning(glyph).ok_or_else(|| {
                    let error = self.error(tile, format_args!("unknown glyph `{}` at {tile}", glyph.escape_default()));
                    error.help(if glyph == '\t' { "a tab has no fixed width: indent every row alike" } else { legend })
                })?;
            }
        }
        Ok(grid)
    }

    /// Points at one character, or at the whole value if escapes have moved it.
    pub fn error(&self, tile: Tile, cause: impl Display) -> Error {
        let place = || {
            let span = self.value.span();
            let origin = span.start + self.value.source.text[span].find(self.value.string().ok()?)?;
            let (start, row) = self.rows.get(tile.y as usize)?;
            let (offset, glyph) = row.char_indices().nth(tile.x as usize)?;
            Some(origin + start + offset..origin + start + offset + glyph.len_utf8())
        };
        self.value.source.error(place().unwrap_or(self.value.span()), cause)
    }
}

fn shared_start<'a>(a: &'a str, b: &str) -> &'a str {
    &a[..a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()]
}
