//! The levels that a server plays.

use std::fs;

use skulk_protocol::{Phase, Request};
use skulk_shared::{EndReason, Seed, Tick};
use skulk_tests::party::{Party, stranger};
use skulk_tools::open_replay;

use crate::admin::heard;
use crate::served::{HALL, Served, WITH_METRICS, eventually, succeeds};

fn phase(party: &Party, place: usize) -> Phase {
    party[place].lobby().unwrap().phase
}

#[test]
fn a_levels_seed_and_seconds_are_obeyed() {
    let served = Served::start(&WITH_METRICS);
    let mut party = Party::default();
    fs::write(served.data().join("levels/Bank.toml"), format!("seed = 42\nseconds = 1.5\n{HALL}")).unwrap();
    assert!(succeeds(served.run(&["admin", "level", "bank"])).contains("is Bank"));
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until(|party| matches!(phase(party, ada), Phase::Results { reason: EndReason::TimedOut, .. }));

    let room = served.room();
    let seed = eventually(|| Some(open_replay(&served.replay(&room)).ok()?.header().seed));
    assert_eq!((seed, Tick(room["tick"].as_u64().unwrap() as u32)), (Seed(42), Tick(90)));
    assert!(served.metric(r#"skulk_match_endings_total{reason="timed_out"}"#) >= 1.0);
}

#[test]
fn the_seed_of_random_is_kept_from_players_until_the_match_ends() {
    let served = Served::start(&[("SKULK_LEVEL", "random")]);
    let mut party = Party::default();
    let ada = party.join(stranger(&served.invite, "Ada"));
    let mut seeds = Vec::new();
    for _ in 0..2 {
        party.until_playing(&[ada]);
        let room = served.room();
        let seed = eventually(|| Some(open_replay(&served.replay(&room)).ok()?.header().seed));
        let plan = party[ada].picture().unwrap().known.map.plan().clone();
        let known = format!("{:?} {plan:?} {:?} {room}", party[ada].lobby(), party.guests[ada].notices);
        assert!(seed.0 > u32::MAX.into() && !known.contains(&seed.to_string()) && !seeds.contains(&seed));
        seeds.push(seed);

        let name = format!("random:{seed}");
        assert!(skulk_levels::load(&name).unwrap().plan.terrain == plan.terrain);
        [Request::Level("random".into()), Request::ToLobby].into_iter().for_each(|request| party[ada].ask(request));
        party.until(|party| heard(party, ada, &name));
    }
}

#[test]
fn a_room_whose_level_is_deleted_is_told_and_can_choose_another() {
    let served = Served::start(&[]);
    let mut party = Party::default();
    fs::remove_file(served.data().join("levels/hall.toml")).unwrap();
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until(|party| heard(party, ada, "must choose another: its file is gone"));
    party[ada].ask(Request::Level("tutorial".into()));
    party.until_playing(&[ada]);
}

#[test]
fn a_room_is_told_what_its_map_leaves_out() {
    const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <objectgroup name="Things"><object id="1" type="spawn" x="8" y="8"/><object id="2" type="dragon" x="24" y="8"/></objectgroup>
    </map>"#;
    let add_map = |data: &std::path::Path| fs::write(data.join("levels/lair.tmx"), MAP).unwrap();
    let served = Served::start_on(add_map, &[("SKULK_LEVEL", "lair")]);
    let mut party = Party::default();
    let ada = party.join(stranger(&served.invite, "Ada"));
    party.until(|party| heard(party, ada, "dragon"));
    assert!(served.log().contains("dragon"));
}

#[test]
fn too_many_level_files_are_warned_of_once() {
    let fill = |data: &std::path::Path| {
        (0..1000).for_each(|number| fs::write(data.join(format!("levels/{number}.toml")), HALL).unwrap());
    };
    let served = Served::start_on(fill, &[]);
    assert!(!served.run(&["admin", "level", "nowhere"]).status.success());
    assert_eq!(served.log().matches("too many files").count(), 1);
}
