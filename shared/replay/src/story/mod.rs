//! The story of each alarm, capture and bust: a pure function of a match's events.
//!
//! This file picks the events that belong to each incident, and [`words`] tells them.

mod words;

use std::collections::{BTreeMap, VecDeque};

use skulk_shared::{Event, NpcId, Outcome, Point, State, ThiefId, Tick, Ticks, Why};

pub use words::{Clock, Names};

/// How much of what an NPC went through is told as the lead-up to an alarm or a capture.
const LEAD_UP: usize = 6;
/// An NPC that senses the same thief again within this has nothing new to tell.
const OLD_NEWS: Ticks = Ticks::seconds(5);

type Told = (Tick, Event);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IncidentKind {
    /// An NPC became sure of a thief. It lasts until all who joined the hunt are calm again.
    Alarm,
    Capture,
    Bust,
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

#[derive(Clone, Debug, Default)]
struct Witness {
    /// The last few things that it noticed or did, since it was last calm.
    recent: VecDeque<Told>,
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
    blows: BTreeMap<ThiefId, Vec<Told>>,
    /// The capture of each thief who is down.
    captures: BTreeMap<ThiefId, usize>,
    /// All that bears on an inspection.
    inquiry: Vec<Told>,
}

impl Story {
    /// In the order that they began.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }

    /// Give it every event, in order.
    pub(crate) fn hear(&mut self, tick: Tick, event: &Event) {
        let told = || (tick, event.clone());
        match *event {
            Event::Sensed { npc, thief, at, .. } => {
                let witness = self.witness(npc);
                witness.sensed = Some((thief, at));
                if witness.met.insert(thief, tick).is_none_or(|when| tick - when > OLD_NEWS) {
                    self.note(npc, told());
                }
            }
            Event::Heard { npc, .. } => {
                let Witness { recent, alarm, .. } = self.witness(npc);
                if alarm.is_none() && !matches!(recent.back(), Some((_, Event::Heard { .. }))) {
                    self.note(npc, told());
                }
            }
            Event::StateChanged { npc, from, to, why } => self.changed_state(npc, from, to, why, told()),
            Event::Howled { npc, ref heard_by, .. } => {
                self.note(npc, told());
                let alarm = self.witness(npc).alarm;
                for hearer in heard_by {
                    let hearer = self.witness(*hearer);
                    if hearer.alarm.is_none() {
                        hearer.alarm = alarm;
                        hearer.remember(told());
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
                }
            }
            // A burst of bolts is told once.
            Event::NpcShot { npc, .. } if self.witness(npc).recent.back().is_none_or(|(_, last)| last != event) => {
                self.note(npc, told());
            }
            Event::LostGoal { npc, .. } => {
                // It may have calmed down earlier in this tick.
                let its_own = |(_, event): &Told| matches!(event, Event::StateChanged { npc: it, .. } if *it == npc);
                let mut alarms = self.incidents.iter_mut().rev().filter(|it| it.kind == IncidentKind::Alarm);
                if let Some(alarm) = alarms.find(|alarm| alarm.events.iter().rev().any(its_own)) {
                    alarm.events.push(told());
                }
            }
            Event::NpcDowned { npc, .. } | Event::ConstructDefeated { npc } => {
                self.add_to_alarm(npc, told());
                self.witnesses.remove(&npc);
            }
            Event::EvidenceNoticed { npc, .. } => {
                self.note(npc, told());
                // Only a find that sends for the inspector is part of a bust.
                self.inquiry.pop_if(|(_, last)| matches!(last, Event::EvidenceNoticed { .. }));
                self.inquiry.push(told());
            }
            Event::InspectorCalled {} => self.inquiry.push(told()),
            Event::InspectionStarted {} | Event::InspectionEnded {} | Event::EvidenceSpotted { .. } => {
                self.inquiry.pop_if(|(_, last)| matches!(last, Event::EvidenceNoticed { .. }));
                self.inquiry.push(told());
            }
            Event::Busted { npc } => self.busted(npc, told()),
            Event::MatchEnded { outcome: Outcome::Lost, .. } => {
                if let Some(last) = self.incidents.iter_mut().rfind(|it| it.kind != IncidentKind::Alarm) {
                    last.events.push(told());
                }
            }
            _ => {}
        }
    }

    fn changed_state(&mut self, npc: NpcId, from: State, to: State, why: Why, told: Told) {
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
            let shooter = witness.recent.iter().rev().find_map(|(_, event)| match event {
                Event::NpcShot { thief, .. } => Some(*thief),
                _ => None,
            });
            let (thief, events) = (shooter.or(thief), witness.recent.iter().cloned().collect());
            self.incidents.push(Incident { kind: IncidentKind::Alarm, tick: told.0, at, npc, thief, events });
            self.witness(npc).alarm = Some(self.incidents.len() - 1);
        }
        // The howl, the shot or the blows tell the rest.
        let plain = matches!(to, State::Alert | State::Attack) || from == State::Attack && to == State::Chase;
        if !plain {
            self.note(npc, told);
        }
    }

    fn caught(&mut self, thief: ThiefId, npc: NpcId, told: Told) {
        self.add_to_alarm(npc, told.clone());
        let blows = self.blows.remove(&thief).unwrap_or_default();
        let witness = self.witness(npc);
        let at = witness.sensed.filter(|(whom, _)| *whom == thief).map(|(_, at)| at);
        let mut events: Vec<_> = witness.recent.iter().cloned().chain(blows).collect();
        events.sort_by_key(|(tick, _)| *tick);
        let tick = told.0;
        events.push(told);
        self.captures.insert(thief, self.incidents.len());
        self.incidents.push(Incident { kind: IncidentKind::Capture, tick, at, npc, thief: Some(thief), events });
    }

    fn busted(&mut self, npc: NpcId, told: Told) {
        let (tick, mut events) = (told.0, std::mem::take(&mut self.inquiry));
        let at = events.iter().rev().find_map(|(_, event)| match event {
            Event::EvidenceSpotted { at, .. } => Some(*at),
            _ => None,
        });
        events.push(told);
        self.incidents.push(Incident { kind: IncidentKind::Bust, tick, at, npc, thief: None, events });
    }

    fn witness(&mut self, npc: NpcId) -> &mut Witness {
        self.witnesses.entry(npc).or_default()
    }

    fn note(&mut self, npc: NpcId, told: Told) {
        self.add_to_alarm(npc, told.clone());
        self.witness(npc).remember(told);
    }

    fn add_to_alarm(&mut self, npc: NpcId, told: Told) {
        if let Some(alarm) = self.witnesses.get(&npc).and_then(|witness| witness.alarm) {
            self.incidents[alarm].events.push(told);
        }
    }
}

impl Witness {
    fn remember(&mut self, told: Told) {
        if self.recent.len() == LEAD_UP {
            self.recent.pop_front();
        }
        self.recent.push_back(told);
    }
}
