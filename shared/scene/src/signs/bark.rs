//! What an NPC says as it changes state. The words give the reason.

use skulk_shared::{NpcView, Species, State, Tile, Why};

use crate::plane::{pick, roll};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bark {
    pub words: &'static str,
    pub why: Why,
    pub said: f32,
}

impl Bark {
    /// How long one stays up, in seconds.
    pub const LIFE: f32 = 2.6;

    /// The choice of words follows from the NPC's id, so one NPC always says the same for the same reason.
    pub fn new(npc: &NpcView, state: State, why: Why, said: f32) -> Option<Self> {
        let lines = lines(npc.species, state, why);
        (!lines.is_empty()).then(|| Self {
            words: pick(lines, roll(Tile::new(npc.id.0.into(), 0), why as i32)),
            why,
            said,
        })
    }
}

pub(super) fn lines(species: Species, state: State, why: Why) -> &'static [&'static str] {
    match (species, state) {
        _ if why == Why::Start => &[],
        (Species::Inspector, State::Inspect) => &["Now, what have we here?", "Let me look about."],
        (Species::Inspector, _) => &["Moving on.", "And next door?"],
        (Species::Sentry, State::Howl | State::Alert | State::Chase) => &["Halt!", "Trespasser!"],
        (Species::Hound, _) => hound(state, why),
        (Species::Construct, _) => construct(state, why),
        _ => person(state, why),
    }
}

fn person(state: State, why: Why) -> &'static [&'static str] {
    match (state, why) {
        (State::Rest, _) => &["Time for a sit-down.", "My poor feet."],
        (State::Interact, Why::Invited) => &["Coming!", "Go on, then."],
        (State::Interact, _) => &["Got a minute?", "Psst, over here."],
        (State::Inspect, _) => &["Better check this.", "Is this thing on?"],
        (State::Search, Why::Noise) => &["I'll check that noise.", "It came from over there."],
        (State::Search, Why::Evidence) => &["Someone's been here.", "Who did this?"],
        (State::Wait, Why::Cornered) => &["Nowhere left to run!", "Please don't hurt me!"],
        (_, Why::Saw) if state == State::Suspicious => &["Who's there?", "Did something move?"],
        (_, Why::Saw) => &["I see you!", "There you are!"],
        (_, Why::Smelled) => &["What's that smell?"],
        (_, Why::Noise) => &["What was that noise?", "I heard something."],
        (_, Why::Evidence) => &["What's this lying here?", "That shouldn't be there."],
        (_, Why::MeterFull) => &["THIEF!", "INTRUDER!"],
        (_, Why::Glimpse) => &["Just a shadow.", "I'm seeing things."],
        (_, Why::LongLook) => &["I know I saw something.", "That was no shadow."],
        (_, Why::BackToSearch) => &["Where was I looking?"],
        (_, Why::Howled) => &["Over here!"],
        (_, Why::HeardHowl) => &["The alarm! Coming!", "I hear you! On my way!"],
        (_, Why::Shot) => &["Ow! Who shot me?", "I'm hit!"],
        (_, Why::NobodySensed) => &["They can't be far.", "Come out, thief!"],
        (_, Why::Stronger) => &["Stop right there!", "You're mine!"],
        (_, Why::NotStronger) => &["Not paid enough for this!", "Help! Keep away!"],
        (_, Why::InReach) => &["Take this!", "Got you!"],
        (_, Why::OutOfReach) => &["Come back here!", "Hold still!"],
        (_, Why::Lost) => &["Where did they go?", "I've lost them!"],
        (_, Why::ThiefDown) => &["One down. Any more?"],
        (_, Why::GaveUp) => &["Nobody here.", "Long gone."],
        (_, Why::Safe | Why::Cornered) => &["Safe here, I hope.", "Are they gone?"],
        (_, Why::PartnerLeft) => &["Well, goodbye then."],
        (_, Why::Start | Why::Chance | Why::Invited | Why::Timer) => &["Back to work.", "On with the rounds."],
    }
}

fn hound(state: State, why: Why) -> &'static [&'static str] {
    match (state, why) {
        (_, Why::Shot) | (State::Escape, _) => &["Yelp!"],
        (State::Suspicious, Why::Smelled) => &["Sniff… sniff?"],
        (State::Suspicious, Why::Noise) => &["*pricks ears*"],
        (State::Suspicious, _) => &["Grrr?"],
        (State::Howl, _) => &["AWOOO!"],
        (State::Alert | State::Chase, _) => &["Woof! Woof!"],
        (State::Attack, _) => &["Snap!"],
        (State::Search | State::Inspect, _) => &["Snuffle, snuffle"],
        (State::Wait, _) => &["*whimpers*"],
        (State::Rest, _) => &["*yawns*"],
        (State::Patrol | State::Interact, _) => &["Hrmf."],
    }
}

fn construct(state: State, why: Why) -> &'static [&'static str] {
    match (state, why) {
        (_, Why::Shot) => &["HULL BREACH"],
        (_, Why::HeardHowl) => &["ALARM RECEIVED"],
        (State::Suspicious, Why::Noise) => &["SOUND DETECTED"],
        (State::Suspicious, _) => &["ANOMALY"],
        (State::Howl | State::Alert, _) => &["INTRUDER"],
        (State::Chase, _) => &["CLOSING IN"],
        (State::Attack, _) => &["FIRING"],
        (State::Search, _) => &["SCANNING"],
        (State::Escape | State::Wait, _) => &["WITHDRAWING"],
        (State::Patrol | State::Rest | State::Interact | State::Inspect, _) => &["ALL CLEAR"],
    }
}
