//! A story in pages of a few lines, which leave out nothing that cost the match or the rank.

use std::collections::BTreeSet;

use skulk_shared::{Event, Why};

use super::{Incident, Story};

/// An incident, or one part of an incident that has too much to tell at once.
#[derive(Clone, Copy, Debug)]
pub struct Page<'a> {
    incident: &'a Incident,
    part: usize,
    lines: usize,
}

impl Story {
    /// Pages of at most this many lines each, in order, except that the incident which lost the match comes last.
    pub fn pages(&self, lines: usize) -> Vec<Page<'_>> {
        let lines = lines.max(1);
        let others = (0..self.incidents.len()).filter(|index| Some(*index) != self.decisive);
        let incidents = others.chain(self.decisive).map(|index| &self.incidents[index]);
        let pages = incidents.flat_map(|incident| {
            let parts = costly_events(incident).len().div_ceil(lines).max(1);
            (0..parts).map(move |part| Page { incident, part, lines })
        });
        pages.collect()
    }
}

impl Page<'_> {
    /// The incident with only this page's events: the costly ones, and as far as there is room, how it began.
    pub fn excerpt(&self) -> Incident {
        let Incident { kind, tick, at, npc, thief, ref events } = *self.incident;
        let costly = costly_events(self.incident);
        // Counted from the end, so that the last page is a full one.
        let part = costly.rchunks(self.lines).rev().nth(self.part).unwrap_or_default();
        let lead_up = (0..events.len()).filter(|index| costly.binary_search(index).is_err());
        let chosen: BTreeSet<usize> = part.iter().copied().chain(lead_up).take(self.lines).collect();
        let events = chosen.into_iter().map(|index| events[index].clone()).collect();
        Incident { kind, tick, at, npc, thief, events }
    }
}

/// The indices of the events that count against the team, and of those that say how a capture ended.
fn costly_events(incident: &Incident) -> Vec<usize> {
    let mut spotted = BTreeSet::new();
    let mut is_costly = |event: &Event| match event {
        // The same piece may be spotted many times, and counts once.
        Event::EvidenceSpotted { evidence, .. } => spotted.insert(*evidence),
        Event::StateChanged { why, .. } => *why == Why::MeterFull,
        Event::Caught { .. } | Event::Revived { .. } | Event::Retried { .. } | Event::Left { .. } => true,
        Event::NpcDowned { .. } | Event::Busted { .. } | Event::MatchEnded { .. } => true,
        _ => false,
    };
    (0..incident.events.len()).filter(|index| is_costly(&incident.events[*index].1)).collect()
}
