//! Bots join, play and leave. `SKULK_SOAK_BOTS=200 SKULK_SOAK_SECONDS=1200` runs the whole soak.
#![cfg(target_os = "linux")]

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::served::{Process, Served, WITH_METRICS, program, succeeds};

const SAMPLES: u32 = 12;
const PER_ROOM: u32 = 4;

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn resident_kib(served: &Served) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", served.process.0.id())).unwrap();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().trim_end_matches(" kB").parse().ok()).unwrap()
}

#[test]
fn memory_stays_flat_and_no_room_is_lost() {
    let count = setting("SKULK_SOAK_BOTS", 16);
    let seconds = setting("SKULK_SOAK_SECONDS", 12);
    let mut served = Served::start(&[WITH_METRICS[0], WITH_METRICS[1], ("SKULK_LEVEL", "random:1")]);
    let flags = format!("--count {count} --per-room {PER_ROOM} --churn {} --json", (seconds / 3).min(120));
    let mut bots = program(&served.data());
    let mut bots = Process(
        bots.args(["bots", &served.invite.to_string()]).args(flags.split(' ')).stdout(Stdio::piped()).spawn().unwrap(),
    );

    let rooms = f64::from(count.div_ceil(PER_ROOM));
    crate::served::eventually(|| (served.metric("skulk_rooms") == rooms).then_some(()));
    let mut memory = Vec::new();
    for _ in 0..SAMPLES {
        std::thread::sleep(Duration::from_secs(seconds.into()) / SAMPLES);
        assert_eq!([served.metric("skulk_rooms"), served.metric("skulk_failed_rooms_total")], [rooms, 0.0]);
        memory.push(resident_kib(&served));
    }
    bots.signal("TERM");
    let totals: Value = serde_json::from_reader(bots.0.stdout.take().unwrap()).unwrap();
    println!("{totals}\nresident KiB: {memory:?}\n{}", served.json(&["status"])[0]);
    assert!(bots.exit().success() && totals["connected"].as_u64() > Some(count.into()));
    let settled = memory[memory.len() / 3];
    let last = memory[memory.len() - 1];
    assert!(last < settled + settled / 10 + 2048, "memory grows");

    served.process.signal("TERM");
    assert!(served.process.exit().success());
    let replays = served.data().join("replays").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let replays = replays.filter(|path| path.extension().is_some_and(|end| end == "skulk"));
    succeeds(program(&served.data()).args(["replay", "verify"]).args(replays).output().unwrap());
}
