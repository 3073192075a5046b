//! The story of all that cost a match or its rank: a pure function of the match's events.
//!
//! This file picks the events that belong to each incident, [`words`] tells them, and [`pages`] fits them to a screen.

mod inquiry;
mod pages;
mod words;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use skulk_shared::{Event, NpcId, Outcome, Point, State, ThiefId, Tick, Ticks, Why};

use self::inquiry::Inquiry;
pub use pages::Page;
pub use words::{Clock, Names};

/// How much of what an NPC went through is told as the lead-up to an alarm or a capture.
const LEAD_UP: usize = 6;
/// An NPC that senses the same thief again within this adds no line to the story.
const REPEAT_WINDOW: Ticks = Ticks::seconds(5);

type TimedEvent = (Tick, Event);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IncidentKind {
    /// An NPC became sure of a thief. It lasts until all who joined the hunt are calm again.
    Alarm,
    Capture,
    Bust,
    /// An NPC was knocked out or shot down.
    Body,
    /// A piece of evidence was first found by an NPC other than an inspector.
    Evidence,
    /// An inspector spotted a first piece of evidence.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    pub kind: IncidentKind,
    pub tick: Tick,
    /// Where the thief was last sensed, or the evidence lay.
    pub at: Option<Point>,
    pub npc: NpcId,
    pub thief: Option<ThiefId>,
    /// What led to it, and what followed.
    pub events: Vec<(Tick, Event)>,
}

/// What the story keeps about one NPC.
#[derive(Clone, Debug, Default)]
struct Witness {
    /// The last few things that it noticed or did, since it was last calm. A howl is shared by all who heard it.
    recent: VecDeque<Arc<TimedEvent>>,
    /// Whom it last sensed, and where.
    sensed: Option<(ThiefId, Point)>,
    /// When it last began to sense each thief, since it lost one.
    met: BTreeMap<ThiefId, Tick>,
    /// The alarm that it is part of.
    alarm: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Story {
    incidents: Vec<Incident>,
    witnesses: BTreeMap<NpcId, Witness>,
    /// The blows that each thief has taken since they were last down.
    blows: BTreeMap<ThiefId, Vec<TimedEvent>>,
    /// The capture of each thief who is down.
    captures: BTreeMap<ThiefId, usize>,
    /// The last thief to leave while standing.
    last_to_leave: Option<TimedEvent>,
    /// The last alarm in which each NPC changed its state.
    last_alarms: BTreeMap<NpcId, usize>,
    inquiry: Inquiry,
    /// The incident that lost the match.
    decisive: Option<usize>,
}

impl Story {
    /// In the order that they began.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }

    /// Adds an event. Call it for every event of the match, in order.
    pub(crate) fn add(&mut self, tick: Tick, event: &Event) {
        let told = || (tick, event.clone());
        match *event {
            Event::Sensed { npc, thief, at, .. } => {
                let witness = self.witness(npc);
                witness.sensed = Some((thief, at));
                if witness.met.insert(thief, tick).is_none_or(|when| tick - when > REPEAT_WINDOW) {
                    self.note(npc, told());
                }
            }
            Event::Heard { npc, .. } => {
                let Witness { recent, alarm, .. } = self.witness(npc);
                if alarm.is_none() && !matches!(recent.back().map(Arc::as_ref), Some((_, Event::Heard { .. }))) {
                    self.note(npc, told());
                }
            }
            Event::StateChanged { npc, from, to, why } => self.changed_state(npc, from, to, why, told()),
            Event::Howled { npc, ref heard_by, .. } => {
                self.note(npc, told());
                let alarm = self.witness(npc).alarm;
                let howl = Arc::new(told());
                for hearer in heard_by {
                    let hearer = self.witness(*hearer);
                    if hearer.alarm.is_none() {
                        hearer.alarm = alarm;
                        hearer.remember(howl.clone());
                    }
                }
            }
            Event::ThiefHit { thief, npc, .. } => {
                self.blows.entry(thief).or_default().push(told());
                self.add_to_alarm(npc, told());
            }
            Event::Caught { thief, npc } => self.caught(thief, npc, told()),
            Event::Revived { thief, .. } | Event::Retried { thief } | Event::Left { thief } => {
                self.blows.remove(&thief);
                if let Some(capture) = self.captures.remove(&thief) {
                    self.incidents[capture].events.push(told());
                } else if matches!(event, Event::Left { .. }) {
                    self.last_to_leave = Some(told());
                }
            }
            // A burst of bolts is told once.
            Event::NpcShot { npc, .. } if self.witness(npc).recent.back().is_none_or(|last| last.1 != *event) => {
                self.note(npc, told());
            }
            Event::LostGoal { npc, .. } => {
                // It may have calmed down earlier in this tick.
                if let Some(alarm) = self.last_alarms.get(&npc) {
                    self.incidents[*alarm].events.push(told());
                }
            }
            Event::NpcDowned { npc, thief, .. } => self.downed(npc, thief, told()),
            Event::ConstructDefeated { npc } => {
                self.add_to_alarm(npc, told());
                self.witnesses.remove(&npc);
            }
            Event::EvidenceNoticed { npc, .. } => {
                self.note(npc, told());
                self.inquiry.add(told(), &mut self.incidents);
            }
            Event::InspectorCalled {}
            | Event::InspectionStarted {}
            | Event::InspectionEnded {}
            | Event::EvidenceSpotted { .. }
            | Event::Busted { .. } => self.inquiry.add(told(), &mut self.incidents),
            Event::MatchEnded { outcome: Outcome::Lost, .. } => self.lost(told()),
            _ => {}
        }
    }

    fn changed_state(&mut self, npc: NpcId, from: State, to: State, why: Why, told: TimedEvent) {
        if to.is_calm() {
            if !from.is_calm() {
                self.add_to_alarm(npc, told);
                self.witnesses.remove(&npc);
            }
            return;
        }
        let witness = self.witness(npc);
        if why == Why::Lost {
            witness.sensed = None;
            witness.met.clear();
        }
        if matches!(to, State::Howl | State::Alert) && why != Why::HeardHowl && witness.alarm.is_none() {
            let (thief, at) = witness.sensed.unzip();
            let shooter = witness.recent.iter().rev().find_map(|told| match told.1 {
                Event::NpcShot { thief, .. } => Some(thief),
                _ => None,
            });
            let thief = shooter.or(thief);
            let events = witness.lead_up().collect();
            self.incidents.push(Incident { kind: IncidentKind::Alarm, tick: told.0, at, npc, thief, events });
            self.witness(npc).alarm = Some(self.incidents.len() - 1);
            self.last_alarms.insert(npc, self.incidents.len() - 1);
        }
        // These changes get no line, since the howl, the shot or the blow that goes with each has one.
        let is_implied = matches!(to, State::Alert | State::Attack) || from == State::Attack && to == State::Chase;
        if !is_implied {
            self.note(npc, told);
        }
    }

    fn caught(&mut self, thief: ThiefId, npc: NpcId, told: TimedEvent) {
        self.add_to_alarm(npc, told.clone());
        let blows = self.blows.remove(&thief).unwrap_or_default();
        let witness = self.witness(npc);
        let at = witness.sensed.filter(|(whom, _)| *whom == thief).map(|(_, at)| at);
        let mut events: Vec<_> = witness.lead_up().chain(blows).collect();
        events.sort_by_key(|(tick, _)| *tick);
        let tick = told.0;
        events.push(told);
        self.captures.insert(thief, self.incidents.len());
        self.incidents.push(Incident { kind: IncidentKind::Capture, tick, at, npc, thief: Some(thief), events });
    }

    fn downed(&mut self, npc: NpcId, thief: ThiefId, told: TimedEvent) {
        self.add_to_alarm(npc, told.clone());
        let witness = self.witnesses.remove(&npc).unwrap_or_default();
        let shots = witness.recent.iter().filter(|told| matches!(told.1, Event::NpcShot { .. }));
        let tick = told.0;
        let events = shots.map(|shot| TimedEvent::clone(shot)).chain([told]).collect();
        self.incidents.push(Incident { kind: IncidentKind::Body, tick, at: None, npc, thief: Some(thief), events });
    }

    /// Ends the incident that decided it: the bust, or else the last capture of a thief who is still down.
    fn lost(&mut self, told: TimedEvent) {
        let bust = self.incidents.iter().rposition(|incident| incident.kind == IncidentKind::Bust);
        self.decisive = bust.or(self.captures.values().max().copied());
        let Some(incident) = self.decisive.map(|index| &mut self.incidents[index]) else { return };
        // A team that is partly down loses when the last who stands leaves.
        incident.events.extend(self.last_to_leave.take().filter(|(tick, _)| bust.is_none() && *tick == told.0));
        incident.events.push(told);
    }

    fn witness(&mut self, npc: NpcId) -> &mut Witness {
        self.witnesses.entry(npc).or_default()
    }

    fn note(&mut self, npc: NpcId, told: TimedEvent) {
        self.add_to_alarm(npc, told.clone());
        self.witness(npc).remember(told.into());
    }

    fn add_to_alarm(&mut self, npc: NpcId, told: TimedEvent) {
        if let Some(alarm) = self.witnesses.get(&npc).and_then(|witness| witness.alarm) {
            if matches!(told.1, Event::StateChanged { .. }) {
                self.last_alarms.insert(npc, alarm);
            }
            self.incidents[alarm].events.push(told);
        }
    }
}

impl Witness {
    fn lead_up(&self) -> impl Iterator<Item = TimedEvent> {
        self.recent.iter().map(|told| TimedEvent::clone(told))
    }

    fn remember(&mut self, told: Arc<TimedEvent>) {
        if self.recent.len() == LEAD_UP {
            self.recent.pop_front();
        }
        self.recent.push_back(told);
    }
}
