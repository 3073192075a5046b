//! Seeded matches with every kind of fault. `SKULK_NETWORK_MATCHES=1000` runs the whole sweep.

use std::panic::catch_unwind;

use rayon::prelude::*;
use skulk_bot::Style;
use skulk_protocol::{Phase, Request};
use skulk_shared::{Rng, Seed};
use skulk_tests::LinkConditions;

use crate::harness::{Harness, seconds};

const LEVELS: [&str; 6] = ["rooms", "manor", "museum", "docks", "apartment", "foundry"];

#[test]
fn clients_end_up_agreeing_with_the_server_and_every_replay_verifies() {
    let matches = std::env::var("SKULK_NETWORK_MATCHES").map_or(24, |count| count.parse().unwrap());
    let failed: Vec<u64> = (0..matches).into_par_iter().filter(|seed| catch_unwind(|| play(*seed)).is_err()).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

fn newcomer(harness: &mut Harness, rng: &mut Rng) -> usize {
    let conditions = LinkConditions::new(rng.below(300).into(), rng.below(50).into(), rng.below(16), rng.below(6));
    harness.seat_bot(*rng.pick(&[Style::Careful, Style::Careful, Style::Reckless]).unwrap(), conditions)
}

fn play(seed: u64) {
    let mut rng = Rng::new(Seed(seed), "faults", 0);
    let name = LEVELS.get(rng.below(8) as usize).map_or(format!("random:{seed}"), |name| name.to_string());
    // A solo server can pause, which lets the test compare both ends at one tick.
    let bots = rng.below(2) as u8;
    let mut harness =
        Harness::with(skulk_levels::load(&name).unwrap(), seed, |config| (config.solo, config.bots) = (true, bots));
    let mut present: Vec<_> = (0..=rng.below(3)).map(|_| newcomer(&mut harness, &mut rng)).collect();

    for _ in 0..6 {
        harness.run(seconds(f64::from(rng.range(100..=5000)) / 1000.0));
        let someone = *rng.pick(&present).unwrap();
        match rng.below(8) {
            0 => harness.restart(false),
            1 => harness.restart(true),
            2 => harness.block(someone, seconds(f64::from(rng.range(100..=6000)) / 1000.0)),
            3 => harness.crash(someone),
            4 => present.push(newcomer(&mut harness, &mut rng)),
            5 => present.iter().for_each(|place| harness.ask(*place, Request::Start)),
            6 if someone != present[0] && harness.players[someone].is_connected() => {
                present.retain(|place| *place != someone);
                harness.quit(someone);
            }
            _ => {}
        }
    }
    harness.run(seconds(11.0));
    if harness.phase() == Phase::Lobby {
        present.iter().for_each(|place| harness.ask(*place, Request::Start));
        harness.run(seconds(5.0));
    }
    present.iter().for_each(|place| harness.ask(*place, Request::Pause(true)));
    harness.run(seconds(6.0));
    present.iter().for_each(|place| harness.assert_agreement(*place));

    present.iter().for_each(|place| harness.ask(*place, Request::ToLobby));
    harness.run_until(seconds(6.0), |harness| harness.phase() == Phase::Lobby);
    harness.assert_replays_verify();
}
