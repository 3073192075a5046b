//! Seeded matches with every kind of fault. `SKULK_NETWORK_MATCHES=1000` runs the whole sweep.

use std::panic::catch_unwind;

use rayon::prelude::*;
use skulk_bot::Style;
use skulk_protocol::{Phase, Request};
use skulk_shared::{Dice, Seed};
use skulk_tests::Weather;

use crate::table::{Table, seconds};

const LEVELS: [&str; 6] = ["rooms", "manor", "museum", "docks", "apartment", "foundry"];

#[test]
fn clients_end_up_agreeing_with_the_server_and_every_replay_verifies() {
    let matches = std::env::var("SKULK_NETWORK_MATCHES").map_or(24, |count| count.parse().unwrap());
    let failed: Vec<u64> = (0..matches).into_par_iter().filter(|seed| catch_unwind(|| play(*seed)).is_err()).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

fn newcomer(table: &mut Table, dice: &mut Dice) -> usize {
    let weather = Weather::new(dice.below(300).into(), dice.below(50).into(), dice.below(16), dice.below(6));
    table.seat_bot(*dice.pick(&[Style::Careful, Style::Careful, Style::Reckless]).unwrap(), weather)
}

fn play(seed: u64) {
    let mut dice = Dice::new(Seed(seed), "faults", 0);
    let name = LEVELS.get(dice.below(8) as usize).map_or(format!("random:{seed}"), |name| name.to_string());
    // A solo server can pause, which lets the test compare both ends at one tick.
    let bots = dice.below(2) as u8;
    let mut table =
        Table::with(skulk_levels::load(&name).unwrap(), seed, |charter| (charter.solo, charter.bots) = (true, bots));
    let mut present: Vec<_> = (0..=dice.below(3)).map(|_| newcomer(&mut table, &mut dice)).collect();

    for _ in 0..6 {
        table.run(seconds(f64::from(dice.range(100..=5000)) / 1000.0));
        let someone = *dice.pick(&present).unwrap();
        match dice.below(8) {
            0 => table.restart(false),
            1 => table.restart(true),
            2 => table.block(someone, seconds(f64::from(dice.range(100..=6000)) / 1000.0)),
            3 => table.crash(someone),
            4 => present.push(newcomer(&mut table, &mut dice)),
            5 => present.iter().for_each(|place| table.ask(*place, Request::Start)),
            6 if someone != present[0] && table.players[someone].is_connected() => {
                present.retain(|place| *place != someone);
                table.quit(someone);
            }
            _ => {}
        }
    }
    table.run(seconds(11.0));
    if table.phase() == Phase::Lobby {
        present.iter().for_each(|place| table.ask(*place, Request::Start));
        table.run(seconds(5.0));
    }
    present.iter().for_each(|place| table.ask(*place, Request::Pause(true)));
    table.run(seconds(6.0));
    present.iter().for_each(|place| table.assert_agreement(*place));

    present.iter().for_each(|place| table.ask(*place, Request::ToLobby));
    table.run_until(seconds(6.0), |table| table.phase() == Phase::Lobby);
    table.assert_replays_verify();
}
