//! Whole levels in real windows. A bot watches the match as a spectator, and plays with the keyboard and the mouse.
//!
//! Each takes minutes, so they run only on request. `SKULK_SCREENSHOTS` keeps a picture of every few seconds.

use std::time::{Duration, Instant};

use bevy::math::Vec2;
use skulk::Shown;
use skulk_bot::{Bot, Style};
use skulk_net::{Client, Join};
use skulk_protocol::{Invite, Phase};
use skulk_scene::place;
use skulk_session::Notice;
use skulk_shared::{Buttons, Gait, Input, Motion, Outcome, Seed, TICKS_PER_SECOND, Ticks};
use skulk_tests::LinkConditions;
use skulk_tests::party::stranger;
use skulk_tests::relay::Relay;

use crate::desktop::{Hands, Window};
use crate::player::Player;

/// Small, so that a software renderer keeps up.
const SIZE: [u32; 2] = [640, 360];
const TRIES: u64 = 5;
const LONGEST_TRY: Ticks = Ticks::seconds(600);
const PICTURE_EVERY: Ticks = Ticks::seconds(12);
/// In `rooms`, which cannot be won, this score will do.
const GOOD_SCORE: u32 = 10;

/// Keys give only eight headings, and late. So the bot steers a lure, and the keys chase that. All are in metres.
const CLOSE_ENOUGH: f32 = 0.1;
const LURE_WAITS: f32 = 0.6;
const LURE_IS_LOST: f32 = 1.0;

struct Pilot {
    name: &'static str,
    window: Window,
    hands: Hands,
    bot: Option<Bot>,
    lure: Option<Motion>,
    /// A press, and for how many more frames its aim is held.
    press: Option<(Input, u32)>,
}

impl Pilot {
    fn new(name: &'static str, window: Window) -> Self {
        window.resize(SIZE);
        Self { name, hands: window.hands(), window, bot: None, lure: None, press: None }
    }

    fn frame(&mut self, spectator: &Client, notices: &[Notice], seed: Seed) -> Option<()> {
        let shown = self.window.shown();
        let known = spectator.picture()?.known;
        let thief = spectator.lobby()?.members.iter().find(|member| member.name.to_string() == self.name)?.thief?;
        let mut view = spectator.latest_view()?.clone();
        let at = Vec2::from(*shown.thieves.get(self.name)?);
        let motion = &mut view.thieves.iter_mut().find(|it| it.id == thief)?.motion;
        let lure = self.lure.filter(|lure| place(lure.at).distance(at) < LURE_IS_LOST).unwrap_or(*motion);
        motion.at = lure.at;
        let lure = self.lure.insert(*motion);

        let event = |notice: &Notice| if let Notice::Event(_, event) = notice { Some(event.clone()) } else { None };
        let events: Vec<_> = notices.iter().filter_map(event).collect();
        let input = self.bot.get_or_insert_with(|| Bot::new(Style::Careful, thief, seed)).input(known, &view, &events);
        if place(lure.at).distance(at) < LURE_WAITS {
            lure.step(&known.map, &input);
        }
        let gap = place(lure.at) - at;
        self.walk(gap, if input.heading.is_some() { input.gait } else { Gait::Sneak });
        self.aim_and_press(&shown, at, input);
        Some(())
    }

    fn walk(&mut self, gap: Vec2, gait: Gait) {
        let least = CLOSE_ENOUGH.max(gap.length() * 0.38);
        for (key, lean) in [("d", gap.x), ("a", -gap.x), ("s", gap.y), ("w", -gap.y)] {
            self.hands.hold(key, lean > least);
        }
        self.hands.hold("c", gait == Gait::Sneak);
        self.hands.hold("Shift_L", gait == Gait::Run);
    }

    /// The cursor gets there some frames before the press, and stays for some after it.
    fn aim_and_press(&mut self, shown: &Shown, at: Vec2, input: Input) {
        const FRAMES: u32 = 8;
        self.press = self.press.and_then(|(press, left)| Some((press, left.checked_sub(1)?)));
        self.press = self.press.or((input.buttons != Buttons::NONE).then_some((input, FRAMES)));
        let (Input { aim, range, buttons, .. }, left) = self.press.unwrap_or((input, 0));
        let target = at + place(aim.offset(range.max(skulk_shared::Metres::whole(3))));
        let [from, to] = [at, target].map(|place| (place - Vec2::from(shown.top_left)) * shown.pixels_per_metre);
        let edge = Vec2::from(SIZE.map(|side| side as f32 - 2.0));
        let inside = (0..=20).rev().map(|step| from.lerp(to, step as f32 / 20.0));
        self.hands.point(inside.into_iter().find(|at| *at == at.clamp(Vec2::ONE, edge)).unwrap_or(from).into());

        let is_down = |button| buttons.has(button) && (2..FRAMES - 2).contains(&left);
        for (key, button) in [("e", Buttons::USE), ("q", Buttons::COIN), ("f", Buttons::SMOKE)] {
            self.hands.hold(key, is_down(button));
        }
        self.hands.hold(Hands::BUTTON, is_down(Buttons::SHOOT));
    }
}

/// Gives whether it went well.
fn play(label: &str, pilots: &mut [Pilot], spectator: &mut Client, seed: Seed) -> bool {
    pilots.iter_mut().for_each(|pilot| _ = (pilot.window.wait_for_screen("play"), pilot.bot.take()));
    let (mut next_frame, mut pictures) = (Instant::now(), 0);
    let went_well = loop {
        spectator.update(Instant::now(), Input::default());
        let notices = spectator.take_notices();
        pilots.iter_mut().for_each(|pilot| _ = pilot.frame(spectator, &notices, seed));
        if let Some((lobby, view)) = spectator.lobby().zip(spectator.latest_view()) {
            if let Phase::Results { outcome, score, results, .. } = lobby.phase {
                println!("{label}: {outcome}, with a score of {score}: {results:?}");
                break outcome == Outcome::Won || lobby.level == "rooms" && score >= GOOD_SCORE;
            }
            if lobby.level == "rooms" && view.status.score >= GOOD_SCORE {
                println!("{label}: a score of {GOOD_SCORE} by tick {}", view.tick);
                return true;
            }
            assert!(view.tick.elapsed() < LONGEST_TRY, "{label}: stuck at {:?}", view.thieves);
            if view.tick.elapsed() >= PICTURE_EVERY * pictures + Ticks::seconds(2) {
                pictures += 1;
                pilots[pilots.len() - 1].window.screenshot_meanwhile(&format!("{label}-{pictures:02}"));
            }
        }
        next_frame = (next_frame + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now());
        std::thread::sleep(next_frame - Instant::now());
    };
    for pilot in pilots {
        pilot.hands.let_go();
        pilot.window.wait_for_words("The replay is saved");
        pilot.window.screenshot(&format!("{label}-results"));
    }
    went_well
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Company {
    Alone,
    Bots,
    FarFriend,
}

fn win(level: &str, company: Company) {
    let [data, friend_s] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let bots = if company == Company::Bots { "2" } else { "0" };
    let mut host = Window::open(data.path(), &["host", level, "--listen=127.0.0.1:0", "--name=Ada", "--bots", bots]);
    let invite: Invite = host.first_line().parse().unwrap();
    let mut spectator = Client::join(Join { spectate: true, ..stranger(&invite, "Eyes") });
    let relay = Relay::new(&invite, LinkConditions::FOUL);
    let mut pilots = vec![Pilot::new("Ada", host)];
    if company == Company::FarFriend {
        pilots
            .push(Pilot::new("Bo", Window::open(friend_s.path(), &["join", &relay.invite().to_string(), "--name=Bo"])));
    }
    for attempt in 1..=TRIES {
        if play(&format!("{level}-{company:?}-{attempt}"), &mut pilots, &mut spectator, Seed(attempt)) {
            return;
        }
        pilots[0].window.click("Retry");
        while !spectator.lobby().is_some_and(|lobby| lobby.phase == Phase::Playing) {
            pilots[0].window.look();
            spectator.update(Instant::now(), Input::default());
        }
    }
    panic!("{level} was not won in {TRIES} tries");
}

macro_rules! levels {
    ($($name:ident: $level:literal,)*) => {$(
        mod $name {
            use super::{Company, win};

            #[test]
            #[ignore = "it takes minutes"]
            fn alone() {
                win($level, Company::Alone);
            }

            #[test]
            #[ignore = "it takes minutes"]
            fn with_bots() {
                win($level, Company::Bots);
            }

            #[test]
            #[ignore = "it takes minutes"]
            fn with_a_friend_on_a_bad_link() {
                win($level, Company::FarFriend);
            }
        }
    )*};
}

levels! {
    tutorial: "tutorial",
    rooms: "rooms",
    manor: "manor",
    museum: "museum",
    docks: "docks",
    apartment: "apartment",
    foundry: "foundry",
    generated: "random:11",
}
