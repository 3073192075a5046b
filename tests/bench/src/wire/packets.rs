//! The standard match over real QUIC, through a relay that counts and delays its packets.

use std::time::{Duration, Instant};

use anyhow::Result;
use skulk_bot::Style;
use skulk_net::Client;
use skulk_shared::Ticks;
use skulk_tests::LinkConditions;
use skulk_tests::party::{Party, stranger};
use skulk_tests::relay::Relay;

use crate::figure::{Figure, Report};
use crate::load::standard_settings;

const PLAYERS: [usize; 4] = [0, 1, 2, 3];
const PLAIN: LinkConditions = LinkConditions::new(50, 0, 0, 0);

pub fn run(report: &mut Report) -> Result<()> {
    let data = tempfile::tempdir()?;
    let server = skulk_host::start(standard_settings(data.path()))?;
    let relay = Relay::new(&server.invite(), PLAIN);
    let mut party = Party::default();
    let start = Instant::now();
    PLAYERS.iter().for_each(|_| _ = party.add(Client::join(stranger(&relay.invite(), "bot")), Style::Careful));
    party.until(|party| party[0].picture().is_some());
    report.add(Figure::new("joining, to the first picture, at a 50 ms round trip", "ms", millis(start)));
    party.until_playing(&PLAYERS);

    let length = Duration::from_secs(report.size(60, 1));
    let tallies = |party: &Party| PLAYERS.map(|place| party[place].tally());
    let total =
        |party: &Party| tallies(party).iter().fold((0, 0), |sum, one| (sum.0 + one.snapshots, sum.1 + one.corrections));
    let before = total(&party);
    let _ = relay.take_traffic();
    party.play(length);
    // By snapshots and not by the clock, so that time spent on the results screen does not flatter the figure.
    let traffic = relay.take_traffic();
    let player_seconds = (total(&party).0 - before.0) as f64 / 30.0;
    for (way, bytes) in [("down", traffic.bytes_down), ("up", traffic.bytes_up)] {
        report.add(Figure::new(
            format!("UDP payload for each player, {way}"),
            "kB/s",
            bytes as f64 / 1000.0 / player_seconds,
        ));
    }

    relay.set_conditions(LinkConditions::FOUL);
    let before = total(&party);
    party.play(length);
    let snapshots = total(&party).0 - before.0;
    let corrections = total(&party).1 - before.1;
    report.add(Figure::new(
        "snapshots that correct by over 10 cm, on a foul link",
        "%",
        100.0 * corrections as f64 / snapshots.max(1) as f64,
    ));

    relay.set_conditions(LinkConditions::BLOCKED);
    party.play(Duration::from_secs(report.size(5, 3)));
    relay.set_conditions(PLAIN);
    let start = Instant::now();
    let reconnects = party[0].reconnects();
    party.until(|party| {
        let lag = party[0].latest_view().zip(party[0].picture()).map(|(latest, picture)| latest.tick - picture.to.tick);
        party[0].reconnects() > reconnects && lag.is_some_and(|lag| lag < Ticks::new(0.1))
    });
    report.add(Figure::new("current again, after the link was blocked", "ms", millis(start)));
    Ok(())
}

fn millis(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}
