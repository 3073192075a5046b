//! What a screen is described with: boxes, text, pictures and text fields.

use bevy::prelude::*;

use super::ControlKind;
use crate::world::palette::{CHALK, INK, PAPER};

/// One box on the screen. Lengths are pixels of a 1280 x 720 window.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub(super) node: Node,
    pub(super) fill: Option<Color>,
    /// Its fill turns to glass while someone is behind it.
    pub(super) gives_way: bool,
    pub(super) outline: Option<Color>,
    /// Of its text or picture.
    pub(super) colour: Color,
    pub(super) content: Content,
    pub(super) control: Option<(String, ControlKind)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Empty,
    Text(String, Lettering),
    Picture(Handle<Image>, NodeImageMode),
    Field {
        name: String,
        value: String,
        limit: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lettering {
    pub face: Face,
    pub size: f32,
    pub spacing: f32,
    pub justify: Justify,
    pub wraps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Face {
    Regular,
    Bold,
    Display,
}

pub fn row() -> Element {
    Element { node: Node { align_items: AlignItems::Center, ..default() }, ..default() }
}

pub fn column() -> Element {
    Element { node: Node { flex_direction: FlexDirection::Column, ..default() }, ..default() }
}

/// Takes up the room that is left.
pub fn spring() -> Element {
    row().grow()
}

/// A hairline across its column.
pub fn rule() -> Element {
    row().height(1.0).fill(CHALK.with_alpha(0.15))
}

/// A dark sheet with a fine edge, which text can be read on whatever lies behind.
pub fn panel() -> Element {
    column().fill(INK.with_alpha(0.99)).outline(CHALK.with_alpha(0.25))
}

/// A strip of the HUD, with a coloured edge or with none.
pub fn plate(edge: Color) -> Element {
    let plate = Element { gives_way: true, ..row().fill(INK.with_alpha(0.97)).pad(12.0, 7.0) };
    if edge == Color::NONE { plate } else { plate.edged(UiRect::left(px(3)), edge) }
}

pub fn picture(image: &Handle<Image>) -> Element {
    Element { content: Content::Picture(image.clone(), NodeImageMode::Auto), ..default() }
}

pub fn tiles(image: &Handle<Image>) -> Element {
    let mode = NodeImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 };
    Element { content: Content::Picture(image.clone(), mode), ..default() }
}

fn text(words: String, face: Face, size: f32, spacing: f32, colour: Color) -> Element {
    let lettering = Lettering { face, size, spacing, justify: Justify::Left, wraps: true };
    Element { content: Content::Text(words, lettering), colour, ..default() }
}

/// The name of a page, a level or an outcome.
pub fn title(words: impl Into<String>, size: f32) -> Element {
    text(words.into(), Face::Display, size, 0.0, PAPER)
}

/// Spaced capitals, as on a technical drawing.
pub fn label(words: &str, size: f32) -> Element {
    text(words.to_uppercase(), Face::Bold, size, size * 0.12, CHALK).one_line()
}

pub fn strong(words: impl Into<String>, size: f32) -> Element {
    text(words.into(), Face::Bold, size, 0.0, PAPER)
}

pub fn body(words: impl Into<String>) -> Element {
    text(words.into(), Face::Regular, 17.0, 0.0, PAPER)
}

/// Small print.
pub fn note(words: impl Into<String>) -> Element {
    text(words.into(), Face::Regular, 14.0, 0.0, CHALK)
}

impl Element {
    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.node);
        self
    }

    pub fn gap(self, gap: f32) -> Self {
        self.with(|node| (node.row_gap, node.column_gap) = (px(gap), px(gap)))
    }

    pub fn pad(self, across: f32, down: f32) -> Self {
        self.with(|node| node.padding = UiRect::axes(px(across), px(down)))
    }

    pub fn width(self, width: f32) -> Self {
        self.with(|node| (node.width, node.flex_shrink) = (px(width), 0.0))
    }

    pub fn height(self, height: f32) -> Self {
        self.with(|node| (node.height, node.flex_shrink) = (px(height), 0.0))
    }

    pub fn square(self, side: f32) -> Self {
        self.width(side).height(side)
    }

    pub fn no_wider_than(self, width: f32) -> Self {
        self.with(|node| node.max_width = px(width))
    }

    /// Shares the room that is left equally with the siblings that grow.
    pub fn grow(self) -> Self {
        // A box may be smaller than what it holds. Text takes its least size for its size, and so must have none.
        let least = if self.content == Content::Empty { px(0) } else { auto() };
        self.with(|node| {
            (node.flex_grow, node.flex_basis, node.min_width, node.min_height) = (1.0, px(0), least, least)
        })
    }

    /// Places its children across its direction.
    pub fn align(self, items: AlignItems) -> Self {
        self.with(|node| node.align_items = items)
    }

    /// Places its children along its direction.
    pub fn justify(self, content: JustifyContent) -> Self {
        self.with(|node| node.justify_content = content)
    }

    pub fn centred(mut self) -> Self {
        if let Content::Text(_, lettering) = &mut self.content {
            lettering.justify = Justify::Center;
        }
        self.align(AlignItems::Center).justify(JustifyContent::Center)
    }

    pub fn one_line(mut self) -> Self {
        if let Content::Text(_, lettering) = &mut self.content {
            lettering.wraps = false;
        }
        self
    }

    /// Of its letters.
    pub fn size(mut self, size: f32) -> Self {
        if let Content::Text(_, lettering) = &mut self.content {
            lettering.size = size;
        }
        self
    }

    pub fn wrapping(self) -> Self {
        self.with(|node| node.flex_wrap = FlexWrap::Wrap)
    }

    pub fn clipped(self) -> Self {
        self.with(|node| node.overflow = Overflow::clip())
    }

    pub fn rounded(self, radius: f32) -> Self {
        self.with(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    /// Takes it out of the flow, and sets it this far from its parent's edges.
    pub fn pinned(self, edges: UiRect) -> Self {
        self.with(|node| {
            node.position_type = PositionType::Absolute;
            node.left = edges.left;
            node.right = edges.right;
            node.top = edges.top;
            node.bottom = edges.bottom;
        })
    }

    /// Covers its parent, but for a margin.
    pub fn inset(self, margin: f32) -> Self {
        self.pinned(UiRect::all(px(margin)))
    }

    pub fn fill(self, colour: Color) -> Self {
        Self { fill: Some(colour), ..self }
    }

    pub fn outline(self, colour: Color) -> Self {
        self.edged(UiRect::all(px(1)), colour)
    }

    pub fn edged(self, widths: UiRect, colour: Color) -> Self {
        Self { outline: Some(colour), ..self.with(|node| node.border = widths) }
    }

    pub fn colour(self, colour: Color) -> Self {
        Self { colour, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        let fade = |colour: Color| colour.with_alpha(colour.alpha() * opacity);
        Self { fill: self.fill.map(fade), outline: self.outline.map(fade), colour: fade(self.colour), ..self }
    }

    /// Lets it take the focus, under a name that is unique on its page.
    pub fn control(self, name: &str, kind: ControlKind) -> Self {
        Self { control: Some((name.to_owned(), kind)), ..self }
    }
}
