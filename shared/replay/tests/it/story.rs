//! Events in, sentences out.

use skulk_replay::{Clock, Names, Reader, Summary};
use skulk_shared::Event::*;
use skulk_shared::{
    Event, Fraction, ItemId, NpcId, Order, Outcome, Results, Sense, Sound, State, ThiefId, Ticks, Tile, Why,
};

use crate::record;

const OTTO: NpcId = NpcId(0);
const REX: NpcId = NpcId(1);
const ADA: ThiefId = ThiefId(0);
const BO: ThiefId = ThiefId(1);

/// One event a second.
fn told(events: &[Event]) -> String {
    told_with(events, |names| names)
}

fn summary(events: &[Event]) -> Summary {
    let crew = [(ADA, "Ada"), (BO, "Bo\u{1b}[2J")].map(|(thief, name)| Order::Join { thief, name: name.into() });
    let replay = record(events.len() as u32 * 60, |tick| match tick.0 {
        1 => (crew.to_vec(), Vec::new()),
        _ if tick.every(Ticks::SECOND) => (Vec::new(), vec![events[tick.0 as usize / 60 - 1].clone()]),
        _ => Default::default(),
    });
    Summary::of(Reader::new(&replay[..]).unwrap())
}

fn told_with(events: &[Event], manner: fn(Names) -> Names) -> String {
    let Summary { story, names, .. } = summary(events);
    let names = manner(names);
    let lines = story.incidents().iter().flat_map(|incident| {
        let lines = incident.lines(&names).into_iter().map(|(tick, line)| format!("  {} {line}", Clock(tick)));
        std::iter::once(incident.title(&names)).chain(lines)
    });
    lines.map(|line| format!("\n{line}")).collect()
}

fn turns(npc: NpcId, from: State, to: State, why: Why) -> Event {
    StateChanged { npc, from, to, why }
}

fn senses(npc: NpcId, how: Sense) -> Event {
    let from = Tile::new(1, 1).centre();
    let at = Tile::new(4, 5).centre();
    Sensed { npc, thief: ADA, how, from, at, light: Fraction::new(0.4) }
}

#[test]
fn an_alarm_that_ends_in_a_capture() {
    let at = Tile::new(4, 5).centre();
    let story = told(&[
        Heard { npc: OTTO, sound: Sound::Footstep, at, thief: Some(ADA) },
        turns(OTTO, State::Patrol, State::Suspicious, Why::Noise),
        senses(OTTO, Sense::Sight),
        turns(OTTO, State::Suspicious, State::Howl, Why::MeterFull),
        Howled { npc: OTTO, heard_by: vec![REX], at },
        turns(REX, State::Patrol, State::Alert, Why::HeardHowl),
        senses(REX, Sense::Smell),
        turns(REX, State::Alert, State::Chase, Why::Stronger),
        Caught { thief: ADA, npc: REX },
        Revived { thief: ADA, by: BO },
        turns(OTTO, State::Search, State::Patrol, Why::GaveUp),
        LostGoal { npc: OTTO, thief: ADA },
    ]);
    let expected = "
Alarm: Otto the guard is on to Ada
  0:01.0 Otto the guard hears footsteps, made by Ada.
  0:02.0 Otto the guard stops to look, because it heard a noise.
  0:03.0 Otto the guard sees Ada, 5.0 m away, in dim light (40%).
  0:04.0 Otto the guard raises the alarm, because it was sure of a thief.
  0:05.0 Otto the guard howls of a thief, and is heard by Rex the hound.
  0:07.0 Rex the hound smells Ada, 5.0 m away.
  0:08.0 Rex the hound gives chase, because it was stronger than the thief.
  0:09.0 Rex the hound brings Ada down.
  0:11.0 Otto the guard goes back to its round, because it found nobody.
  0:12.0 Ada has shaken off Otto the guard.
Capture: Rex the hound catches Ada
  0:05.0 Otto the guard howls of a thief, and is heard by Rex the hound.
  0:07.0 Rex the hound smells Ada, 5.0 m away.
  0:08.0 Rex the hound gives chase, because it was stronger than the thief.
  0:09.0 Rex the hound brings Ada down.
  0:10.0 Bo\u{fffd}[2J gets Ada up again.";
    assert_eq!(story, expected);
}

#[test]
fn the_exact_story_has_ids_and_coordinates() {
    let alarm = [senses(OTTO, Sense::Sight), turns(OTTO, State::Suspicious, State::Howl, Why::MeterFull)];
    let story = told_with(&alarm, Names::exact);
    assert!(story.contains("(NPC 0) sees Ada (thief 0) at [4.5, 5.5], from [1.5, 1.5], 5.0 m away"), "{story}");
}

#[test]
fn a_glimpse_is_no_incident_and_is_forgotten() {
    let glimpse = [
        senses(OTTO, Sense::Sight),
        turns(OTTO, State::Patrol, State::Suspicious, Why::Saw),
        turns(OTTO, State::Suspicious, State::Patrol, Why::Glimpse),
    ];
    assert_eq!(told(&glimpse), "");
    let shot = [NpcShot { npc: OTTO, thief: ADA }, turns(OTTO, State::Patrol, State::Alert, Why::Shot)];
    assert_eq!(
        told(&[&glimpse[..], &shot].concat()),
        "\nAlarm: Otto the guard is on to Ada\n  0:04.0 Ada shoots Otto the guard."
    );
}

#[test]
fn a_bust_goes_back_to_the_find_that_brought_the_inspector() {
    let inspector = NpcId(2);
    let at = Tile::new(2, 2).centre();
    let story = told(&[
        EvidenceNoticed { npc: OTTO, evidence: ItemId(0), at },
        InspectorCalled {},
        EvidenceNoticed { npc: REX, evidence: ItemId(0), at },
        InspectionStarted {},
        EvidenceSpotted { npc: inspector, evidence: ItemId(0), at },
        EvidenceSpotted { npc: inspector, evidence: ItemId(1), at },
        Busted { npc: inspector },
        MatchEnded { outcome: Outcome::Lost, score: 0, results: Results::default(), reason: None },
    ]);
    let expected = "
Evidence: Otto the guard finds evidence
  0:01.0 Otto the guard finds evidence.
  0:02.0 An inspector is sent for.
Warning: NPC 2 spots evidence
  0:01.0 Otto the guard finds evidence.
  0:02.0 An inspector is sent for.
  0:04.0 The inspection starts.
  0:05.0 NPC 2 spots evidence.
Bust: NPC 2 has seen enough
  0:01.0 Otto the guard finds evidence.
  0:02.0 An inspector is sent for.
  0:04.0 The inspection starts.
  0:05.0 NPC 2 spots evidence.
  0:06.0 NPC 2 spots evidence.
  0:07.0 That is the second piece, and the team is busted.
  0:08.0 The match is lost.";
    assert_eq!(story, expected);
}

#[test]
fn an_npc_that_looks_from_one_thief_to_another_tells_of_each_once() {
    let at = Tile::new(4, 5).centre();
    let sees = |thief| Sensed { npc: OTTO, thief, how: Sense::Sight, from: at, at, light: Fraction::ONE };
    let howls = turns(OTTO, State::Suspicious, State::Howl, Why::MeterFull);
    let story = told(&[sees(ADA), sees(BO), sees(ADA), howls, sees(BO), sees(ADA)]);
    assert_eq!(["sees Ada", "sees Bo"].map(|words| story.matches(words).count()), [1, 1], "{story}");
}

#[test]
fn a_warning_with_no_bust_is_told_once() {
    let spots = EvidenceSpotted { npc: REX, evidence: ItemId(0), at: Tile::new(2, 2).centre() };
    let expected = "
Warning: Rex the hound spots evidence
  0:01.0 The inspection starts.
  0:02.0 Rex the hound spots evidence.";
    assert_eq!(told(&[InspectionStarted {}, spots.clone(), spots, InspectionEnded {}]), expected);
}

#[test]
fn a_body_is_told_even_if_nobody_notices() {
    let story = told(&[
        NpcDowned { npc: OTTO, thief: ADA, takedown: true },
        NpcShot { npc: REX, thief: ADA },
        NpcDowned { npc: REX, thief: ADA, takedown: false },
    ]);
    let expected = "
Body: Ada puts Otto the guard out of action
  0:01.0 Ada takes Otto the guard down.
Body: Ada puts Rex the hound out of action
  0:02.0 Ada shoots Rex the hound.
  0:03.0 Rex the hound falls to Ada's bolts.";
    assert_eq!(story, expected);
}

#[test]
fn pages_leave_out_none_of_the_times_that_the_team_was_spotted() {
    let hearers: Vec<_> = (1..14).map(NpcId).collect();
    let sure = |npc| turns(npc, State::Suspicious, State::Howl, Why::MeterFull);
    let howl = Howled { npc: OTTO, heard_by: hearers.clone(), at: Tile::new(4, 5).centre() };
    let events: Vec<_> = [sure(OTTO), howl].into_iter().chain(hearers.into_iter().map(sure)).collect();
    let Summary { story, names, .. } = summary(&events);
    let pages: Vec<_> = story.pages(6).iter().map(|page| page.excerpt().lines(&names)).collect();
    assert_eq!(Vec::from_iter(pages.iter().map(Vec::len)), [3, 6, 6]);
    assert_eq!(pages.concat().iter().filter(|(_, line)| line.contains("raises the alarm")).count(), 14);
}
