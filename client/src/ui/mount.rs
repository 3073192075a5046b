//! Keeps Bevy's nodes equal to what the screens described, and touches only those that changed.

use std::mem::discriminant;

use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextFilter, LetterSpacing, LineHeight, TextCursorStyle, TextEdit};
use bevy::ui::ComputedStackIndex;
use bevy::ui_widgets::TextInput;

use super::element::{Content, Face};
use super::{Control, ControlKind, Element, Tree, Ui};
use crate::world::Fonts;
use crate::world::palette::{CHALK, GOLD, PAPER};

/// The opacity of a plate that gives way.
const GLASS: f32 = 0.4;

pub(super) struct Mounted {
    entity: Entity,
    element: Element,
    children: Vec<Mounted>,
}

/// Marks the node of a control.
#[derive(Component)]
pub(super) struct Named(String, ControlKind);

/// The text that a field was last described with.
#[derive(Component)]
pub(super) struct Described(String);

struct Mounter<'a, 'w, 's> {
    commands: Commands<'w, 's>,
    fonts: &'a Fonts,
    hides_someone: &'a dyn Fn(Entity) -> bool,
}

fn area(node: &ComputedNode, transform: &UiGlobalTransform, window: &Window) -> Rect {
    Rect::from_center_size(transform.translation / window.scale_factor(), node.size() / window.scale_factor())
}

pub(super) fn mount(
    mut ui: ResMut<Ui>,
    commands: Commands,
    fonts: Res<Fonts>,
    window: Single<&Window>,
    layout: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut root: Local<Option<Mounted>>,
) {
    let in_view = std::mem::take(&mut ui.in_view);
    let hides_someone = |entity| {
        let covered = layout.get(entity).map(|(node, transform)| area(node, transform, &window));
        covered.is_ok_and(|covered| in_view.iter().any(|someone| !someone.intersect(covered).is_empty()))
    };
    let mut mounter = Mounter { commands, fonts: &fonts, hides_someone: &hides_someone };
    let element = super::column().inset(0.0).clipped();
    let root = root.get_or_insert_with(|| mounter.spawn(None));
    let Ui { described, overlay, .. } = &mut *ui;
    mounter.update(root, Tree { element, children: described.drain(..).chain(overlay.drain(..)).collect() });
}

/// Notes where the controls were laid out, and gives the keyboard to the field that has the focus.
pub(super) fn survey(
    mut ui: ResMut<Ui>,
    window: Single<&Window>,
    nodes: Query<(Entity, &Named, &ComputedNode, &UiGlobalTransform, &ComputedStackIndex)>,
    children: Query<&Children>,
    fields: Query<(Entity, &EditableText, &Described)>,
    mut keyboard: ResMut<InputFocus>,
) {
    let mut typing = None;
    ui.focus.controls.clear();
    for (entity, Named(name, kind), node, transform, _) in
        nodes.iter().sort_by_key::<&ComputedStackIndex, _>(|index| index.0)
    {
        if ui.focus.keypad.is_some() != (*kind == ControlKind::Key) {
            continue;
        }
        let field = fields.iter_many(children.iter_descendants(entity)).matched().next();
        if ui.focused() == Some(name) {
            typing = field.map(|(entity, ..)| entity);
        }
        let area = area(node, transform, &window);
        let typed = field.and_then(|(_, text, old)| Some(text.value().to_string()).filter(|new| *new != old.0));
        ui.focus.controls.push(Control { name: name.clone(), area, kind: *kind, typed });
    }
    match typing {
        _ if keyboard.get() == typing => {}
        Some(field) => keyboard.set(field, FocusCause::Navigated),
        None => keyboard.clear(),
    }
}

impl Mounter<'_, '_, '_> {
    fn spawn(&mut self, parent: Option<Entity>) -> Mounted {
        // Only a field takes Bevy's pointer events, and nothing that is laid over it may keep them from it.
        let mut node = self.commands.spawn((Node::default(), Pickable::IGNORE));
        if let Some(parent) = parent {
            node.insert(ChildOf(parent));
        }
        Mounted { entity: node.id(), element: default(), children: Vec::new() }
    }

    fn update(&mut self, mounted: &mut Mounted, mut wanted: Tree) {
        if wanted.element.gives_way && (self.hides_someone)(mounted.entity) {
            wanted.element.fill = wanted.element.fill.map(|fill| fill.with_alpha(fill.alpha() * GLASS));
        }
        if mounted.element != wanted.element {
            self.dress(mounted, &wanted.element);
            mounted.element = wanted.element;
        }
        let pairs = mounted.children.iter().zip(&wanted.children);
        let reusable = pairs.take_while(|(old, new)| same_kind(&old.element.content, &new.element.content)).count();
        for stale in mounted.children.drain(reusable..) {
            self.commands.entity(stale.entity).despawn();
        }
        mounted.children.resize_with(wanted.children.len(), || self.spawn(Some(mounted.entity)));
        for (child, wanted) in mounted.children.iter_mut().zip(wanted.children) {
            self.update(child, wanted);
        }
    }

    fn dress(&mut self, mounted: &Mounted, new: &Element) {
        let old = &mounted.element;
        let mut node = self.commands.entity(mounted.entity);
        let fill = BackgroundColor(new.fill.unwrap_or(Color::NONE));
        node.insert((fill, BorderColor::all(new.outline.unwrap_or(Color::NONE))));
        if old.node != new.node {
            node.insert(new.node.clone());
        }
        match &new.control {
            Some((name, kind)) => node.insert(Named(name.clone(), *kind)),
            None => node.remove::<Named>(),
        };
        let font = |face, size: f32| {
            let font = match face {
                Face::Regular => &self.fonts.regular,
                Face::Bold => &self.fonts.bold,
                Face::Display => &self.fonts.display,
            };
            TextFont::from_font_size(size).with_font(font.clone())
        };
        match &new.content {
            Content::Empty => {}
            Content::Text(..) if old.content == new.content => _ = node.insert(TextColor(new.colour)),
            Content::Text(words, lettering) => {
                let breaks = if lettering.wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
                node.insert((
                    Text::new(words),
                    TextColor(new.colour),
                    font(lettering.face, lettering.size),
                    TextLayout::new(lettering.justify, breaks),
                    LetterSpacing::Px(lettering.spacing),
                    LineHeight::RelativeToFont(if lettering.face == Face::Regular { 1.35 } else { 1.2 }),
                ));
            }
            Content::Picture(image, mode) => {
                node.insert(ImageNode::new(image.clone()).with_color(new.colour).with_mode(mode.clone()));
            }
            Content::Field { value, limit, .. } => {
                let cursor = TextCursorStyle { color: GOLD, selection_color: CHALK.with_alpha(0.3), ..default() };
                let field = EditableText { max_characters: Some(*limit), ..default() };
                let filter = EditableTextFilter::new(|letter| !skulk_shared::is_control(letter));
                node.insert_if_new((
                    field,
                    TextInput,
                    filter,
                    cursor,
                    TextLayout::no_wrap(),
                    font(Face::Regular, 17.0),
                ));
                node.insert((Described(value.clone()), TextColor(PAPER), Pickable::default()));
                let value = value.clone();
                node.entry::<EditableText>().and_modify(move |mut field| {
                    // What the player typed is there already, and replacing it would move the cursor.
                    if field.value() != value.as_str() {
                        field.editor.set_text(&value);
                        field.queue_edit(TextEdit::TextEnd(false));
                    }
                });
            }
        }
    }
}

fn same_kind(a: &Content, b: &Content) -> bool {
    match (a, b) {
        (Content::Field { name: a, .. }, Content::Field { name: b, .. }) => a == b,
        _ => discriminant(a) == discriminant(b),
    }
}
