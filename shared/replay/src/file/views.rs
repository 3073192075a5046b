//! The picture's views. A writer and a reader each keep a [`ViewCoder`], and cues keep the reader's in step.

use std::collections::{BTreeMap, BTreeSet};

use skulk_shared::{Cloud, Status, Tick, View};

use super::format::{Layout, Mapping};
use crate::coding::entropy::Coder;
use crate::coding::poses::{PoseModel, Track};
use crate::schema::actors::{Actor, DIALS, MISSILE, NPC, Pose, THIEF};
use crate::schema::{Load, Parser, Store};

const STATUS: &str = "status";
const SMOKE: &str = "smoke";
/// After the name of a category of actor, it names the cue that removes one.
const GONE: &str = "_gone";

/// A change to anything in a view but a pose.
pub(crate) enum Cue {
    Status(Status),
    Smoke(Vec<Cloud>),
    /// An actor comes, or changes.
    Actor {
        category: String,
        actor: Actor,
    },
    Gone {
        category: String,
        id: u16,
    },
}

impl Load for Cue {
    fn load(from: &mut Parser) -> Option<Self> {
        let (name, true) = from.variant()? else { return None };
        Some(match name {
            STATUS => Self::Status(Status::load(from)?),
            SMOKE => Self::Smoke(Vec::load(from)?),
            _ if let Some(category) = name.strip_suffix(GONE) => {
                Self::Gone { category: category.to_owned(), id: u16::load(from)? }
            }
            category => Self::Actor { category: category.to_owned(), actor: Actor::load(category, from)? },
        })
    }
}

/// Takes a cue to write: its name and its value.
type CueSink<'a> = dyn FnMut(&str, &dyn Store) + 'a;

/// Codes each view against the last one, all of which it holds.
pub(crate) struct ViewCoder {
    status: Status,
    smoke: Vec<Cloud>,
    /// In the layout's order.
    tables: Vec<ActorTable>,
}

impl ViewCoder {
    pub fn new(layout: &Layout) -> Self {
        let table = |(category, dials): &(String, Vec<String>)| ActorTable {
            category: category.clone(),
            dials: Mapping::new(dials, &DIALS),
            model: PoseModel::new(dials.len()),
            rows: BTreeMap::new(),
        };
        // A file has no status cue until the status differs from this one.
        let status = Status { score: 0, done: 0, total: 0, warnings: 0, countdown: None };
        Self { status, smoke: Vec::new(), tables: layout.actors.iter().map(table).collect() }
    }

    /// For writing: takes on a view, and gives the cues that a reader needs to do the same.
    pub fn observe(&mut self, view: &View, cue: &mut CueSink) {
        let View { tick: _, status, thieves, npcs, missiles, smoke } = view;
        if self.status != *status {
            self.status = *status;
            cue(STATUS, status);
        }
        if self.smoke != *smoke {
            self.smoke.clone_from(smoke);
            cue(SMOKE, smoke);
        }
        for table in &mut self.tables {
            match table.category.as_str() {
                THIEF => table.observe(thieves.iter().copied().map(Actor::Thief), cue),
                NPC => table.observe(npcs.iter().copied().map(Actor::Npc), cue),
                MISSILE => table.observe(missiles.iter().copied().map(Actor::Missile), cue),
                category => unreachable!("the writer's layout has `{category}`, which is in no view"),
            }
        }
    }

    /// For reading. A cue for a category of actor that the layout lacks is ignored.
    pub fn follow(&mut self, cue: Cue) {
        match cue {
            Cue::Status(status) => self.status = status,
            Cue::Smoke(smoke) => self.smoke = smoke,
            Cue::Actor { category, actor } => {
                if let Some(table) = self.table(&category) {
                    table.rows.entry(actor.id()).or_insert_with(|| Row::new(actor)).actor = actor;
                }
            }
            Cue::Gone { category, id } => {
                if let Some(table) = self.table(&category) {
                    table.rows.remove(&id);
                }
            }
        }
    }

    /// Codes everyone's pose, after the view's cues.
    pub fn code(&mut self, coder: &mut impl Coder) {
        for ActorTable { dials, model, rows, .. } in &mut self.tables {
            for Row { wanted, track, .. } in rows.values_mut() {
                track.code(coder, model, wanted.placement, |index| dials.to_stored(&wanted.dials, index));
            }
        }
    }

    pub fn view(&self, tick: Tick) -> View {
        let count =
            |category| self.tables.iter().find(|table| table.category == category).map_or(0, |table| table.rows.len());
        let mut view = View {
            tick,
            status: self.status,
            thieves: Vec::with_capacity(count(THIEF)),
            npcs: Vec::with_capacity(count(NPC)),
            missiles: Vec::with_capacity(count(MISSILE)),
            smoke: self.smoke.clone(),
        };
        for table in &self.tables {
            for Row { actor, track, .. } in table.rows.values() {
                let mut actor = *actor;
                actor.set_pose(Pose { placement: track.placement(), dials: table.dials.to_known(track.dials()) });
                match actor {
                    Actor::Thief(thief) => view.thieves.push(thief),
                    Actor::Npc(npc) => view.npcs.push(npc),
                    Actor::Missile(missile) => view.missiles.push(missile),
                    Actor::Unknown(_) => {}
                }
            }
        }
        view
    }

    fn table(&mut self, category: &str) -> Option<&mut ActorTable> {
        self.tables.iter_mut().find(|table| table.category == category)
    }
}

/// The actors of one category.
struct ActorTable {
    category: String,
    dials: Mapping,
    model: PoseModel,
    /// By id, which is the order of their poses in the column.
    rows: BTreeMap<u16, Row>,
}

struct Row {
    /// Its pose's fields are zero.
    actor: Actor,
    /// The pose to write next.
    wanted: Pose,
    track: Track,
}

impl Row {
    fn new(actor: Actor) -> Self {
        Self { actor, wanted: Pose::default(), track: Track::default() }
    }
}

impl ActorTable {
    fn observe(&mut self, actors: impl ExactSizeIterator<Item = Actor> + Clone, cue: &mut CueSink) {
        for mut actor in actors.clone() {
            let wanted = actor.take_pose();
            let row = self.rows.entry(actor.id()).or_insert_with(|| Row::new(actor));
            if !row.track.is_started() || row.actor != actor {
                row.actor = actor;
                cue(&self.category, &actor);
            }
            row.wanted = wanted;
        }
        if self.rows.len() > actors.len() {
            self.remove_all_but(&actors.map(|actor| actor.id()).collect(), cue);
        }
    }

    fn remove_all_but(&mut self, staying: &BTreeSet<u16>, cue: &mut CueSink) {
        let name = format!("{}{GONE}", self.category);
        self.rows.extract_if(.., |id, _| !staying.contains(id)).for_each(|(id, _)| cue(&name, &id));
    }
}
