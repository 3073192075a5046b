//! Coming, going, leading and starting.

use skulk_protocol::{Phase, Refusal, Request, Role};
use skulk_session::Notice;
use skulk_shared::{Angle, Buttons, EndReason, Outcome, Ticks};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, hall, level, seconds};

fn lobby_of<const N: usize>(names: [&str; N]) -> (Harness, [usize; N]) {
    let mut harness = Harness::with(hall(), 0, |config| config.autostart = false);
    let places = names.map(|name| harness.seat(name, LinkConditions::FAIR));
    harness.run(seconds(0.2));
    (harness, places)
}

fn names(harness: &Harness) -> Vec<String> {
    harness.room.summary().lobby.members.iter().map(|member| member.name.to_string()).collect()
}

fn ask(harness: &mut Harness, place: usize, request: Request) {
    harness.ask(place, request);
    harness.run(seconds(1.0));
}

#[test]
fn a_match_starts_when_all_are_ready_and_a_retry_has_a_new_seed() {
    let (mut harness, [ada, bo]) = lobby_of(["Ada", "Bo"]);
    harness.arrive("Sid", LinkConditions::FAIR, true);
    ask(&mut harness, ada, Request::Ready(true));
    assert_eq!(harness.phase(), Phase::Lobby);
    ask(&mut harness, bo, Request::Ready(true));
    assert_eq!((harness.players[bo].lobby().phase, harness.game().crew().len()), (Phase::Playing, 2));

    let seed = harness.game().sim().seed();
    ask(&mut harness, ada, Request::Start);
    assert_ne!(harness.game().sim().seed(), seed);
    harness.finish();
    assert_eq!(harness.replays.len(), 2);
    assert!(harness.players[bo].session.picture().is_none());
}

#[test]
fn the_lead_passes_on_and_names_are_never_taken() {
    let (mut harness, [first, second]) = lobby_of(["Ada", "Ada"]);
    assert_eq!(names(&harness), ["Ada", "Ada 2"]);
    harness.quit(first);
    ask(&mut harness, second, Request::Level("random:7".into()));
    let lobby = harness.players[second].lobby();
    assert_eq!((lobby.leader, lobby.members.len(), &*lobby.level), (Some(lobby.members[0].id), 1, "random:7"));
}

#[test]
fn no_name_passes_for_another() {
    let (harness, _) = lobby_of(["Ada", "A\u{200b}da\u{200f}", "ada", "\u{410}da", "Ada\u{a0}2"]);
    assert_eq!(names(&harness), ["Ada", "Ada 2", "ada 3", "\u{410}da 4", "Ada 2 2"]);
}

#[test]
fn a_crashed_game_gets_its_own_thief_back_in_one_seat() {
    let (mut harness, [ada, bo]) = lobby_of(["Ada", "Bo"]);
    ask(&mut harness, ada, Request::Start);
    let thief = harness.players[bo].thief();
    harness.crash(bo);
    harness.run(seconds(1.0));
    assert_eq!((names(&harness), harness.players[bo].thief()), (vec!["Ada".into(), "Bo".into()], thief));
    assert_eq!(harness.players[bo].session.picture().unwrap().own.unwrap().thief, thief);
}

#[test]
fn a_thief_leaves_after_half_a_minute_and_the_match_ends_after_a_whole_one() {
    let (mut harness, [ada]) = lobby_of(["Ada"]);
    ask(&mut harness, ada, Request::Start);
    harness.quit(ada);
    harness.run(seconds(29.0));
    assert_eq!(harness.game().crew().len(), 1);
    harness.run(seconds(2.0));
    assert_eq!(harness.game().crew().len(), 0);
    harness.run(seconds(28.0));
    assert!(harness.phase() == Phase::Playing && !harness.room.is_idle());
    harness.run(seconds(2.0));
    assert!(
        matches!(harness.phase(), Phase::Results { outcome: Outcome::TimeUp, reason: EndReason::Abandoned, .. })
            && harness.room.is_idle()
    );
    assert_eq!(harness.room.wake_at(), None);
    harness.assert_replays_verify();
}

/// Only they may note the result as their best.
#[test]
fn the_finishers_are_those_who_had_a_thief_at_the_end() {
    let mut harness = Harness::with(level("map = 'P$X'"), 0, |_| ());
    let [ada, sid] =
        [("Ada", false), ("Sid", true)].map(|(name, spectate)| harness.arrive(name, LinkConditions::FAIR, spectate));
    harness.run(seconds(1.0));
    harness.players[ada].controls.buttons = Buttons::USE;
    harness.run(seconds(1.0));
    harness.players[ada].controls.heading = Some(Angle::EAST);
    harness.run(seconds(3.0));
    assert!(matches!(harness.phase(), Phase::Results { outcome: Outcome::Won, .. }));
    assert_eq!([ada, sid].map(|place| harness.players[place].session.is_finisher()), [true, false]);

    let thief = harness.players[ada].thief();
    harness.quit(ada);
    harness.run(seconds(1.0));
    let bo = harness.seat("Bo", LinkConditions::FAIR);
    harness.run(seconds(1.0));
    assert_eq!((harness.players[bo].thief(), harness.players[bo].session.is_finisher()), (thief, false));
}

#[test]
fn a_room_holds_sixteen_of_each_and_bots_make_way_for_people() {
    let (mut harness, [ada]) = lobby_of(["Ada"]);
    ask(&mut harness, ada, Request::Bots(200));
    assert_eq!(harness.room.summary().connected(Role::Bot), 15);
    for (spectate, count, refusal) in [(false, 15, Refusal::RoomFull), (true, 16, Refusal::GalleryFull)] {
        let places: Vec<_> = (0..=count).map(|_| harness.arrive("Bo", LinkConditions::FAIR, spectate)).collect();
        let refusals: Vec<_> = places.iter().map(|place| harness.players[*place].refusal).collect();
        assert_eq!(refusals, [vec![None; count], vec![Some(refusal)]].concat());
    }
    assert_eq!(
        [Role::Player, Role::Spectator, Role::Bot].map(|role| harness.room.summary().connected(role)),
        [16, 16, 0]
    );
}

#[test]
fn a_kick_lasts_a_minute() {
    let (mut harness, [ada, eve]) = lobby_of(["Ada", "Eve"]);
    ask(&mut harness, ada, Request::Start);
    let member = harness.players[eve].session.me().unwrap().id;
    ask(&mut harness, ada, Request::Kick(member));
    assert_eq!((harness.players[eve].refusal, harness.game().crew().len()), (Some(Refusal::Kicked), 1));
    for (wait, refusal) in [(50.0, Some(Refusal::Kicked)), (10.0, None)] {
        harness.run(seconds(wait));
        harness.dial(eve);
        assert_eq!(harness.players[eve].refusal, refusal);
    }
}

#[test]
fn a_kick_takes_each_of_a_players_windows() {
    let (mut harness, [ada, eve, other]) = lobby_of(["Ada", "Eve", "Eve"]);
    harness.quit(other);
    harness.players[other].guest.player = skulk_protocol::Player { window: 1, ..harness.players[eve].guest.player };
    harness.dial(other);
    let member = harness.players[eve].session.me().unwrap().id;
    ask(&mut harness, ada, Request::Kick(member));
    assert_eq!([eve, other].map(|place| harness.players[place].refusal), [Some(Refusal::Kicked); 2]);
}

#[test]
fn chat_reaches_everyone_and_a_spectator_has_the_teams_view() {
    let (mut harness, [ada]) = lobby_of(["Ada"]);
    let sid = harness.arrive("Sid", LinkConditions::FAIR, true);
    ask(&mut harness, ada, Request::Start);
    ask(&mut harness, sid, Request::Chat("γεια".parse().unwrap()));
    let heard = Notice::Chat { from: "Sid".parse().ok(), text: "γεια".parse().unwrap() };
    assert!(harness.players.iter().all(|player| player.notices.contains(&heard)));
    let picture = harness.players[sid].session.picture().unwrap();
    assert_eq!((picture.own, picture.to.thieves.len()), (None, 1));
}

#[test]
fn a_solo_game_really_pauses_and_can_lift_the_fog() {
    let mut harness = Harness::with(level("map = 'P..#####.g.'"), 0, |config| (config.solo, config.bots) = (true, 1));
    let ada = harness.seat("Ada", LinkConditions::FAIR);
    harness.run(seconds(1.0));
    ask(&mut harness, ada, Request::Pause(true));
    let tick = harness.game().sim().tick();
    harness.run(seconds(100.0));
    assert_eq!((harness.game().sim().tick(), harness.game().crew().len()), (tick, 2));
    harness.assert_agreement(ada);

    for (lift, npcs) in [(true, 1), (false, 0)] {
        ask(&mut harness, ada, Request::LiftFog(lift));
        assert_eq!(harness.players[ada].session.picture().unwrap().to.npcs.len(), npcs);
    }
    ask(&mut harness, ada, Request::Pause(false));
    assert!((Ticks::new(0.9)..=Ticks::SECOND).contains(&(harness.game().sim().tick() - tick)));
}
