//! An incident in plain words.

use std::collections::BTreeMap;
use std::fmt;

use skulk_shared::{
    Change, Event, Fraction, ItemId, ItemKind, NpcId, Point, Profile, Sense, Sound, State, TICKS_PER_SECOND, ThiefId,
    Tick, Why, printable,
};

use super::{Incident, IncidentKind};

/// A tick as a stopwatch shows it: `1:23.4`.
#[derive(Clone, Copy, Debug)]
pub struct Clock(pub Tick);

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = self.0.0 / (TICKS_PER_SECOND / 10);
        f.pad(&format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10))
    }
}

/// What to call everyone and everything in a match.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Keyed by seat and by the tick of joining, since a seat can pass to another player.
    thieves: BTreeMap<(ThiefId, Tick), String>,
    npcs: BTreeMap<NpcId, String>,
    evidence: BTreeMap<ItemId, ItemKind>,
    is_exact: bool,
}

impl Names {
    /// Also tells the ids and coordinates that scenarios and JSON use, which mean nothing to a player.
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// The name of the player who had the seat at that tick.
    pub fn thief(&self, id: ThiefId, tick: Tick) -> String {
        let player = self.thieves.range((id, Tick::START)..=(id, tick)).next_back();
        self.label(player.map(|(_, name)| name), format!("thief {id}"))
    }

    pub fn npc(&self, id: NpcId) -> String {
        self.label(self.npcs.get(&id), format!("NPC {id}"))
    }

    pub(crate) fn seat(&mut self, tick: Tick, thief: ThiefId, name: &str) {
        self.thieves.insert((thief, tick), printable(name));
    }

    pub(crate) fn learn(&mut self, change: &Change) {
        match change {
            Change::Npc { id, profile } => {
                let Profile { name, kind, .. } = &**profile;
                let titled = if name.contains(' ') { name.clone() } else { format!("{name} the {kind}") };
                self.npcs.insert(*id, printable(&titled));
            }
            Change::Item { id, item: Some(item) } if item.kind.is_evidence() => {
                self.evidence.insert(*id, item.kind);
            }
            _ => {}
        }
    }

    fn label(&self, name: Option<&String>, id: String) -> String {
        match name.filter(|name| !name.is_empty() && **name != id) {
            Some(name) if self.is_exact => format!("{name} ({id})"),
            Some(name) => name.clone(),
            None => id,
        }
    }

    fn place(&self, lead: &str, at: Point) -> String {
        let [x, y] = at.to_f32();
        if self.is_exact { format!("{lead} [{x:.1}, {y:.1}]") } else { String::new() }
    }

    fn evidence(&self, id: ItemId) -> &'static str {
        match self.evidence.get(&id) {
            Some(ItemKind::Body(_)) => "a body",
            Some(ItemKind::Rubble) => "rubble",
            _ => "evidence",
        }
    }

    /// Names the first few NPCs, and counts the rest.
    fn crowd(&self, npcs: &[NpcId]) -> String {
        let mut names: Vec<_> = npcs.iter().take(4).map(|npc| self.npc(*npc)).collect();
        if npcs.len() > names.len() {
            names.push(format!("{} more", npcs.len() - names.len()));
        }
        match names.split_last() {
            None => "nobody".to_owned(),
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
        }
    }
}

impl Incident {
    pub fn title(&self, names: &Names) -> String {
        let npc = names.npc(self.npc);
        let thief = self.thief.map_or_else(|| "a thief".to_owned(), |thief| names.thief(thief, self.tick));
        match self.kind {
            IncidentKind::Alarm => format!("Alarm: {npc} is on to {thief}"),
            IncidentKind::Capture => format!("Capture: {npc} catches {thief}"),
            IncidentKind::Bust => format!("Bust: {npc} has seen enough"),
            IncidentKind::Body => format!("Body: {thief} puts {npc} out of action"),
            IncidentKind::Evidence => format!("Evidence: {npc} finds {}", self.evidence(names)),
            IncidentKind::Warning => format!("Warning: {npc} spots {}", self.evidence(names)),
        }
    }

    /// Describes the last piece of evidence that was found or spotted in this incident.
    fn evidence(&self, names: &Names) -> &'static str {
        let piece = self.events.iter().rev().find_map(|(_, event)| match event {
            Event::EvidenceNoticed { evidence, .. } | Event::EvidenceSpotted { evidence, .. } => Some(*evidence),
            _ => None,
        });
        piece.map_or("evidence", |piece| names.evidence(piece))
    }

    /// A sentence for each of its events.
    pub fn lines(&self, names: &Names) -> Vec<(Tick, String)> {
        self.events.iter().filter_map(|(tick, event)| Some((*tick, sentence(*tick, event, names)? + "."))).collect()
    }
}

fn sentence(tick: Tick, event: &Event, names: &Names) -> Option<String> {
    let it = |npc| names.npc(npc);
    let them = |thief| names.thief(thief, tick);
    let there = |at| names.place(" at", at);
    Some(match *event {
        Event::Sensed { npc, thief, how, from, at, light } => {
            let [[x, y], [from_x, from_y]] = [at, from].map(Point::to_f32);
            let distance = (x - from_x).hypot(y - from_y);
            let whom = format!("{}{}{}, {distance:.1} m away", them(thief), there(at), names.place(", from", from));
            match how {
                Sense::Sight => format!("{} sees {whom}, {}", it(npc), lighting(light)),
                Sense::Smell => format!("{} smells {whom}", it(npc)),
            }
        }
        Event::Heard { npc, sound, at, thief } => {
            let maker = thief.map(|thief| format!(", made by {}", them(thief))).unwrap_or_default();
            format!("{} hears {}{}{maker}", it(npc), noise(sound), there(at))
        }
        Event::StateChanged { npc, to, why, .. } => match why {
            Why::NobodySensed => format!("{} comes to search", it(npc)),
            _ => format!("{} {}, because it {}", it(npc), doing(to), why.phrase()),
        },
        Event::Howled { npc, ref heard_by, at } => {
            format!("{} howls of a thief{}, and is heard by {}", it(npc), there(at), names.crowd(heard_by))
        }
        Event::LostGoal { npc, thief } => format!("{} has shaken off {}", them(thief), it(npc)),
        Event::ThiefHit { thief, npc, health } => {
            format!("{} hits {}, who has {health} health left", it(npc), them(thief))
        }
        Event::Caught { thief, npc } => format!("{} brings {} down", it(npc), them(thief)),
        Event::Revived { thief, by } => format!("{} gets {} up again", them(by), them(thief)),
        Event::Retried { thief } => format!("{} starts the room again", them(thief)),
        Event::Left { thief } => format!("{} leaves the match", them(thief)),
        Event::NpcShot { npc, thief } => format!("{} shoots {}", them(thief), it(npc)),
        Event::NpcDowned { npc, thief, takedown: true } => format!("{} takes {} down", them(thief), it(npc)),
        Event::NpcDowned { npc, thief, takedown: false } => format!("{} falls to {}'s bolts", it(npc), them(thief)),
        Event::ConstructDefeated { npc } => format!("{} loses its last cell", it(npc)),
        Event::EvidenceNoticed { npc, evidence, at } => {
            format!("{} finds {}{}", it(npc), names.evidence(evidence), there(at))
        }
        Event::InspectorCalled {} => "An inspector is sent for".to_owned(),
        Event::InspectionStarted {} => "The inspection starts".to_owned(),
        Event::InspectionEnded {} => "The inspection ends".to_owned(),
        Event::EvidenceSpotted { npc, evidence, at } => {
            format!("{} spots {}{}", it(npc), names.evidence(evidence), there(at))
        }
        Event::Busted { .. } => "That is the second piece, and the team is busted".to_owned(),
        Event::MatchEnded { .. } => "The match is lost".to_owned(),
        _ => return None,
    })
}

fn lighting(light: Fraction) -> String {
    let percent = (light.to_f32() * 100.0).round() as u32;
    match percent {
        0..=20 => format!("in the dark ({percent}% light)"),
        21..=60 => format!("in dim light ({percent}%)"),
        61..=99 => format!("in good light ({percent}%)"),
        _ => "in full light".to_owned(),
    }
}

fn noise(sound: Sound) -> &'static str {
    match sound {
        Sound::Footstep | Sound::Patrol => "footsteps",
        Sound::Door => "a door",
        Sound::Coin => "a coin drop",
        Sound::Smoke => "a smoke bomb",
        Sound::Shot => "a shot",
        Sound::Impact => "a bolt strike",
        Sound::Rubble => "rubble fall",
        Sound::Glass => "glass break",
        Sound::Howl => "a howl",
    }
}

fn doing(state: State) -> &'static str {
    match state {
        State::Patrol | State::Rest | State::Interact | State::Inspect => "goes back to its round",
        State::Suspicious => "stops to look",
        State::Howl => "raises the alarm",
        State::Alert => "is on the alert",
        State::Search => "starts to search",
        State::Chase => "gives chase",
        State::Attack => "attacks",
        State::Escape => "flees",
        State::Wait => "stops and cowers",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_a_title_gets_no_second_one() {
        let told = ["Otto", "Otto the Bold", "Officer Kray"].map(|name| {
            let profile = Profile { name: name.into(), kind: "guard".into(), ..Profile::default() }.into();
            let mut names = Names::default();
            names.learn(&Change::Npc { id: NpcId(0), profile });
            names.npc(NpcId(0))
        });
        assert_eq!(told, ["Otto the guard", "Otto the Bold", "Officer Kray"]);
    }
}
