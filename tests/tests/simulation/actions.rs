//! What happens to a server, at random.

use std::net::Ipv4Addr;
use std::time::Duration;

use skulk_host::ops::admin::Command;
use skulk_protocol::{MemberId, Request};
use skulk_shared::Rng;

use crate::disk::DiskFault;

pub const LEVELS: [&str; 4] = ["yard", "hall", "hall", "brief"];

/// Players are named by their place in the run's list, which wraps round.
#[derive(Clone, Debug)]
pub enum Action {
    Join,
    Leave(usize),
    /// Their game crashes, and is started again.
    Rejoin(usize),
    Block(usize, Duration),
    Ask(usize, Request),
    Admin(Command),
    CheckStatus,
    SetDisk(Option<DiskFault>),
    FlipBit,
    WriteBack,
    /// The process dies after this many more calls to the disk, or with none, at once.
    Crash(Option<u32>),
    Stop,
}

/// How often each sort of action comes. Each run has its own mix, and leaves some sorts out: a fault that one sort
/// would hide then has its chance.
pub struct Mix(Vec<Sort>);

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Players,
    Requests,
    Admin,
    Status,
    DiskFaults,
    BitFlips,
    WriteBacks,
    Restarts,
}

impl Mix {
    pub fn new(rng: &mut Rng) -> Self {
        let most = [
            (Sort::Players, 6),
            (Sort::Requests, 6),
            (Sort::Admin, 4),
            (Sort::DiskFaults, 5),
            (Sort::BitFlips, 1),
            (Sort::WriteBacks, 1),
            (Sort::Restarts, 3),
        ];
        let mut sorts = vec![Sort::Status, Sort::Status, Sort::Restarts];
        for (sort, most) in most {
            if rng.below(3) > 0 {
                sorts.extend(vec![sort; 1 + rng.below(most) as usize]);
            }
        }
        Self(sorts)
    }

    pub fn draw(&self, rng: &mut Rng) -> Action {
        let player = rng.below(60) as usize;
        match (rng.pick(&self.0).unwrap(), rng.below(6)) {
            (Sort::Players, 0 | 1) => Action::Join,
            (Sort::Players, 2) => Action::Leave(player),
            (Sort::Players, 3) => Action::Rejoin(player),
            (Sort::Players, _) => Action::Block(player, Duration::from_millis(rng.below(3000).into())),
            // The first player is most often the leader.
            (Sort::Requests, roll) => Action::Ask(if roll < 3 { 0 } else { player }, request(rng)),
            (Sort::Admin, _) => Action::Admin(command(rng)),
            (Sort::Status, _) => Action::CheckStatus,
            (Sort::DiskFaults, 0 | 1) => Action::SetDisk(None),
            (Sort::DiskFaults, _) => Action::SetDisk(Some(disk_fault(rng))),
            (Sort::BitFlips, _) => Action::FlipBit,
            (Sort::WriteBacks, _) => Action::WriteBack,
            (Sort::Restarts, 0 | 1) => Action::Stop,
            (Sort::Restarts, 2 | 3) => Action::Crash(None),
            (Sort::Restarts, _) => Action::Crash(Some(rng.below(40))),
        }
    }
}

fn level(rng: &mut Rng) -> String {
    rng.pick(&LEVELS).unwrap().to_string()
}

fn request(rng: &mut Rng) -> Request {
    match rng.below(10) {
        0 | 1 => Request::Ready(rng.below(4) > 0),
        2 => Request::Chat("hello".parse().unwrap()),
        3 | 4 => Request::FetchReplay,
        5 => Request::Level(level(rng)),
        6 => Request::Bots(rng.below(3) as u8),
        7 => Request::Start,
        8 => Request::ToLobby,
        _ => Request::Kick(MemberId(rng.below(4))),
    }
}

fn command(rng: &mut Rng) -> Command {
    let player = format!("player{}", rng.below(4));
    let stranger = Ipv4Addr::new(198, 51, 100, 100 + rng.below(4) as u8).to_string();
    let ban = |player| Command::Ban { player, room: None, address: false, force: false };
    match rng.below(10) {
        0 => Command::Rooms { room: None },
        1 => Command::Invite { new: true, room: None },
        2 => Command::Say { text: vec!["hello".to_owned()], room: None },
        3 => Command::Kick { player, room: None },
        4 => ban(player),
        5 | 6 => ban(stranger),
        7 => Command::Unban { player: stranger },
        8 => Command::Level { level: level(rng), room: None, now: rng.below(2) == 0 },
        _ => Command::Stop,
    }
}

fn disk_fault(rng: &mut Rng) -> DiskFault {
    match rng.below(9) {
        0 => DiskFault::Filling { free: rng.below(400).into() },
        // Less than the server's reserve, and yet enough for all that it holds.
        1 => DiskFault::Filling { free: 1 << 20 },
        2 => DiskFault::ReadOnly,
        3 => DiskFault::Stalled,
        5 | 6 => DiskFault::ReplaysForbidden,
        4 => DiskFault::Hiccup { calls: rng.below(30) },
        _ => DiskFault::Flaky { percent: *rng.pick(&[2, 10, 30]).unwrap() },
    }
}
