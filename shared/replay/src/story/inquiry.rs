//! The incidents that evidence gives rise to: a find, a warning and a bust.

use std::collections::BTreeSet;

use skulk_shared::{Event, ItemId, NpcId, Point};

use super::{Incident, IncidentKind, TimedEvent};

#[derive(Clone, Debug, Default)]
pub(super) struct Inquiry {
    /// All that has led towards a bust.
    events: Vec<TimedEvent>,
    /// The pieces that NPCs other than inspectors have found.
    found: BTreeSet<ItemId>,
    /// The incident of the last find, if that piece was new.
    last_find: Option<usize>,
    warning: Option<usize>,
}

impl Inquiry {
    /// Takes an event about evidence or an inspection.
    pub fn add(&mut self, told: TimedEvent, incidents: &mut Vec<Incident>) {
        // Only a find that sends for the inspector leads towards a bust.
        if !matches!(told.1, Event::InspectorCalled {}) {
            self.events.pop_if(|(_, last)| matches!(last, Event::EvidenceNoticed { .. }));
        }
        self.events.push(told.clone());

        let mut begin = |kind, npc: NpcId, at: Option<Point>, events| {
            incidents.push(Incident { kind, tick: told.0, at, npc, thief: None, events });
            incidents.len() - 1
        };
        match told.1 {
            Event::EvidenceNoticed { npc, evidence, at } => {
                let is_new = self.found.insert(evidence);
                self.last_find = is_new.then(|| begin(IncidentKind::Evidence, npc, Some(at), vec![told.clone()]));
            }
            Event::InspectorCalled {} => {
                if let Some(find) = self.last_find {
                    incidents[find].events.push(told);
                }
            }
            Event::EvidenceSpotted { npc, at, .. } if self.warning.is_none() => {
                self.warning = Some(begin(IncidentKind::Warning, npc, Some(at), self.events.clone()));
            }
            Event::Busted { npc } => {
                let at = self.events.iter().rev().find_map(|(_, event)| match event {
                    Event::EvidenceSpotted { at, .. } => Some(*at),
                    _ => None,
                });
                begin(IncidentKind::Bust, npc, at, std::mem::take(&mut self.events));
            }
            _ => {}
        }
    }
}
