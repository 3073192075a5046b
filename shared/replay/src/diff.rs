//! Where two replays part: the first tick, and there the actor and the field.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;

use serde::Serialize;
use serde_json::{Value, json};
use skulk_shared::{Change, Order, Tick, View, printable};

use crate::{Clock, Moment, Reader};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub tick: Tick,
    /// Such as `thief 0`, `npc 3` or `match`.
    pub actor: String,
    /// A path such as `motion.at`.
    pub field: String,
    /// As the first replay has it; null for what is not there.
    pub a: Value,
    pub b: Value,
}

impl Difference {
    /// The first field in which two values differ, if they do.
    pub fn between<T: Serialize + PartialEq>(tick: Tick, actor: impl ToString, name: &str, a: T, b: T) -> Option<Self> {
        if a == b {
            return None;
        }
        let mut a = json!(a);
        let mut b = json!(b);
        let mut path = Vec::new();
        while let Some((step, inner_a, inner_b)) = first_unequal_part(&a, &b) {
            path.push(step);
            a = inner_a;
            b = inner_b;
        }
        let field = if path.is_empty() { name.to_owned() } else { path.join(".") };
        Some(Self { tick, actor: actor.to_string(), field, a, b })
    }

    /// The first difference in what two matches were made from: their rules, seeds and levels.
    pub fn in_setting<R: Read>(a: &Reader<R>, b: &Reader<R>) -> Option<Self> {
        let (left, right) = (a.header(), b.header());
        Self::between(Tick::START, "match", "rules", left.rules, right.rules)
            .or_else(|| Self::between(Tick::START, "match", "seed", left.seed, right.seed))
            .or_else(|| Self::between(Tick::START, "level", "plan", &left.plan, &right.plan))
            .or_else(|| Self::between(Tick::START, "level", "level", a.level().ok()?, b.level().ok()?))
    }

    /// A difference between two values that are shown whole, and not narrowed to a field.
    fn whole(tick: Tick, actor: String, field: &str, a: Value, b: Value) -> Self {
        Self { tick, actor, field: field.to_owned(), a, b }
    }
}

/// The first key or index at which two objects or lists differ. A short list of numbers, such as a point, has no parts.
fn first_unequal_part(a: &Value, b: &Value) -> Option<(String, Value, Value)> {
    let part = |step: String, a: &Value, b: &Value| (a != b).then(|| (step, a.clone(), b.clone()));
    match (a, b) {
        (Value::Object(left), Value::Object(right)) => {
            left.keys().chain(right.keys()).find_map(|key| part(key.clone(), &a[key], &b[key]))
        }
        (Value::Array(left), Value::Array(right)) if !left.first().is_some_and(Value::is_number) || left.len() > 8 => {
            (0..left.len().max(right.len())).find_map(|index| part(index.to_string(), &a[index], &b[index]))
        }
        _ => None,
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, actor, field, a, b } = self;
        let shown = |value: &Value| if value.is_null() { "nothing".to_owned() } else { printable(&value.to_string()) };
        // Of two events of one sort, the field says more than both in full.
        if let Some(name) = a["event"].as_str().filter(|_| a["event"] == b["event"])
            && let Some(inner) = Self::between(*tick, actor, field, a, b)
        {
            return Self { field: format!("{}.{}", printable(name), inner.field), ..inner }.fmt(f);
        }
        write!(f, "tick {tick} ({}), {actor}, {field}: {} against {}", Clock(*tick), shown(a), shown(b))
    }
}

/// The first difference in each thing that a replay holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Divergence {
    pub input: Option<Difference>,
    /// In a view, or in the changes to tiles and items.
    pub picture: Option<Difference>,
    pub event: Option<Difference>,
    pub hash: Option<Difference>,
    /// One of them goes on after the other has ended.
    pub length: Option<Difference>,
}

impl Divergence {
    pub fn of(mut a: impl Iterator<Item = Moment>, mut b: impl Iterator<Item = Moment>) -> Self {
        let mut divergence = Self::default();
        loop {
            match (a.next(), b.next()) {
                (Some(a), Some(b)) => divergence.compare(&a, &b),
                (None, None) => return divergence,
                (a, b) => {
                    let tick = a.as_ref().or(b.as_ref()).map_or(Tick::START, |moment| moment.tick);
                    divergence.length = Difference::between(tick, "match", "recorded", a.is_some(), b.is_some());
                    return divergence;
                }
            }
        }
    }

    /// Each difference with what it is in, the earliest first.
    pub fn in_order(&self) -> Vec<(&'static str, &Difference)> {
        let Self { input, picture, event, hash, length } = self;
        let all = [("input", input), ("picture", picture), ("event", event), ("hash", hash), ("length", length)];
        let mut found: Vec<_> = all.into_iter().filter_map(|(what, it)| Some((what, it.as_ref()?))).collect();
        found.sort_by_key(|(_, difference)| difference.tick);
        found
    }

    fn compare(&mut self, a: &Moment, b: &Moment) {
        self.input = self.input.take().or_else(|| in_orders(a, b));
        self.picture = self.picture.take().or_else(|| in_views(a.view.as_ref()?, b.view.as_ref()?));
        self.picture = self.picture.take().or_else(|| in_changes(a, b));
        self.event = self.event.take().or_else(|| in_events(a, b));
        if self.hash.is_none()
            && let Some((left, right)) = a.hash.zip(b.hash)
        {
            self.hash = Difference::between(a.tick, "match", "hash", left.to_string(), right.to_string());
        }
    }
}

fn first_unequal<'a, T: PartialEq>(a: &'a [T], b: &'a [T]) -> Option<(Option<&'a T>, Option<&'a T>)> {
    (0..a.len().max(b.len())).map(|index| (a.get(index), b.get(index))).find(|(a, b)| a != b)
}

fn in_orders(a: &Moment, b: &Moment) -> Option<Difference> {
    let (left, right) = first_unequal(&a.orders, &b.orders)?;
    let actor = match left.or(right)? {
        Order::Join { thief, .. } | Order::Leave { thief } | Order::Play { thief, .. } => format!("thief {thief}"),
        Order::Stop | Order::Abandon | Order::TimeOut => "match".to_owned(),
    };
    match (left, right) {
        (Some(Order::Play { thief, input }), Some(Order::Play { thief: same, input: other })) if thief == same => {
            Difference::between(a.tick, actor, "input", input, other)
        }
        _ => Some(Difference::whole(a.tick, actor, "order", json!(left), json!(right))),
    }
}

fn in_views(a: &View, b: &View) -> Option<Difference> {
    fn among<T: Serialize + PartialEq>(
        tick: Tick,
        noun: &str,
        a: &[T],
        b: &[T],
        id: fn(&T) -> u16,
    ) -> Option<Difference> {
        let (left, right) = first_unequal(a, b)?;
        let first = *[left, right].into_iter().flatten().map(id).collect::<BTreeSet<_>>().first()?;
        let [left, right] = [left, right].map(|actor| actor.filter(|actor| id(actor) == first));
        let actor = format!("{noun} {first}");
        Difference::between(tick, &actor, "present", left.is_some(), right.is_some())
            .or_else(|| Difference::between(tick, &actor, "view", left, right))
    }

    among(a.tick, "thief", &a.thieves, &b.thieves, |thief| thief.id.0.into())
        .or_else(|| among(a.tick, "npc", &a.npcs, &b.npcs, |npc| npc.id.0))
        .or_else(|| among(a.tick, "missile", &a.missiles, &b.missiles, |missile| missile.id))
        .or_else(|| Difference::between(a.tick, "smoke", "clouds", &a.smoke, &b.smoke))
        .or_else(|| Difference::between(a.tick, "match", "status", a.status, b.status))
}

/// Changes wait for a view, so they can be compared only where both replays have one.
fn in_changes(a: &Moment, b: &Moment) -> Option<Difference> {
    let (left, right) = a.view.as_ref().and(b.view.as_ref()).and(first_unequal(&a.changes, &b.changes))?;
    let [left_subject, right_subject] = [left, right].map(|change| change.map(subject));
    if left_subject != right_subject {
        return Difference::between(a.tick, "world", "change", left_subject, right_subject);
    }
    let mut difference = Difference::between(a.tick, left_subject?, "change", left, right)?;
    // The path opens with the change's name, which the subject gives already.
    if let Some((_, field)) = difference.field.split_once('.') {
        difference.field = field.to_owned();
    }
    Some(difference)
}

/// What a change is to.
fn subject(change: &Change) -> String {
    match change {
        Change::Tile { tile, .. } => format!("tile {tile}"),
        Change::Item { id, .. } => format!("item {id}"),
        Change::Npc { id, .. } => format!("npc {id}"),
        Change::Hull { id, .. } => format!("body of npc {id}"),
        Change::Cell { id, cell, .. } => format!("cell {cell} of npc {id}"),
        Change::Mind { id, .. } => format!("mind of npc {id}"),
    }
}

fn in_events(a: &Moment, b: &Moment) -> Option<Difference> {
    if a.events == b.events && a.unknown_events == b.unknown_events {
        return None;
    }
    let [mut left, mut right] = [a, b].map(|moment| moment.events_as_json().map(Value::from).collect::<Vec<_>>());
    // A replay from 0.1 does not know why its match ended, which is no difference in the match.
    for (left, right) in left.iter_mut().zip(&mut right) {
        if [&*left, &*right].iter().any(|event| event.get("reason").is_some_and(Value::is_null)) {
            left["reason"] = Value::Null;
            right["reason"] = Value::Null;
        }
    }
    let (left, right) = first_unequal(&left, &right)?;
    let event = left.or(right)?;
    let actor = ["npc", "thief"].into_iter().find_map(|noun| Some(format!("{noun} {}", event[noun].as_u64()?)));
    Some(Difference::whole(a.tick, actor.unwrap_or_else(|| "match".to_owned()), "event", json!(left), json!(right)))
}
