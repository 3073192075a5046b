//! `bots`: players that join a server over the network, to try it or to load it.

use std::time::{Duration, Instant};

use serde::Serialize;
use skulk_bot::Style;
use skulk_host::ops::signals::stop_requested;
use skulk_net::{Client, Join, JoinError, Link};
use skulk_protocol::{Invite, JoinCode, Name};
use skulk_shared::{Seed, TICKS_PER_SECOND, limits};
use skulk_tools::bot_client::BotClient;
use tokio::runtime::Handle;
use tokio::task::JoinSet;

use super::{block_on, unreached};
use crate::cli::{Done, output, values};

/// How many bots shake hands at once.
const AT_THE_GATE: usize = 16;

#[derive(clap::Args)]
pub struct Bots {
    /// The server: a host, host:port, or an invite
    addr: Invite,
    /// How many bots
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// Fill rooms of their own, with this many in each [default: the address's room, then more of 16]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=limits::THIEVES as i64))]
    per_room: Option<u8>,
    /// Put them all in this room
    #[arg(long, value_name = "R", conflicts_with = "per_room")]
    room: Option<Name>,
    /// The server's join code
    #[arg(long, value_name = "C")]
    code: Option<JoinCode>,
    /// How they play
    #[arg(long, value_name = "S", default_value_t, ignore_case = true, value_parser = values::style())]
    style: Style,
    /// How many seconds to play for [default: until interrupted]
    #[arg(long, value_name = "T", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Each bot leaves after about this many seconds, and a new one joins in its place
    #[arg(long, value_name = "T", value_parser = seconds)]
    churn: Option<Duration>,
    /// Print the totals as one JSON object
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds above zero")
}

#[derive(Default, Serialize)]
struct Totals {
    /// Bots that got in.
    connected: u64,
    /// Bots that were refused, were sent away, or had no connection at the end.
    dropped: u64,
    reconnects: u64,
    snapshots: u64,
    corrections: u64,
}

struct Player {
    client: Client,
    stand_in: BotClient,
    admitted: bool,
    leaves: Option<Instant>,
}

impl Totals {
    fn add(&mut self, player: &Player) {
        let tally = player.client.tally();
        self.connected += u64::from(player.admitted);
        self.dropped += u64::from(matches!(player.client.link(), Link::Reconnecting | Link::Failed(_)));
        self.reconnects += u64::from(player.client.reconnects());
        self.snapshots += tally.snapshots;
        self.corrections += tally.corrections;
    }
}

impl Bots {
    pub fn run(self) -> Done {
        // On a thread of its own, so that bots who think for too long do not lose their connections.
        let network = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let (totals, failure) = block_on(self.play(network.handle()))?;
        network.shutdown_background();
        let Totals { connected, dropped, reconnects, snapshots, corrections } = totals;
        if self.json {
            output::json(&totals)?;
        } else if connected > 0 {
            output::line(format_args!(
                "{connected} connected, {dropped} dropped, {reconnects} reconnects, {snapshots} snapshots, {corrections} corrections"
            ))?;
        }
        failure.map(unreached).map_or(Ok(()), Err)
    }

    /// Also gives the first reason that a bot was turned away for.
    async fn play(&self, network: &Handle) -> Done<(Totals, Option<JoinError>)> {
        let mut stop_requested = std::pin::pin!(stop_requested()?);
        let mut frames = tokio::time::interval(Duration::from_secs(1) / TICKS_PER_SECOND);
        frames.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        let end = self.seconds.map(|seconds| Instant::now() + seconds);
        let mut totals = Totals::default();
        let mut failure = None;
        let mut connection_tasks = JoinSet::new();
        let mut to_join: Vec<usize> = (0..self.count.into()).rev().collect();
        let mut players: Vec<(usize, Player)> = Vec::new();
        loop {
            tokio::select! {
                _ = frames.tick() => {}
                () = &mut stop_requested => break,
            }
            let now = Instant::now();
            let connecting = players.iter().filter(|(_, player)| !player.admitted).count();
            // The first goes alone, so that a wrong code is guessed once.
            let anyone_in = totals.connected > 0 || connecting < players.len();
            let places = if anyone_in { AT_THE_GATE } else { usize::from(failure.is_none()) };
            for number in std::iter::from_fn(|| to_join.pop()).take(places.saturating_sub(connecting)) {
                players.push((number, self.join(number, &mut connection_tasks, network)));
            }
            players.retain_mut(|(number, player)| {
                player.frame(now);
                if let Link::Failed(error) = player.client.link() {
                    // The server is there, but was too busy or is restarting: a new bot tries in this one's place.
                    if anyone_in && matches!(error, JoinError::Silent(_) | JoinError::Lost(_)) {
                        to_join.push(*number);
                    } else {
                        failure.get_or_insert_with(|| error.clone());
                    }
                } else if player.leaves.is_some_and(|then| then <= now) && *player.client.link() == Link::Online {
                    to_join.push(*number);
                } else {
                    return true;
                }
                totals.add(player);
                false
            });
            while connection_tasks.try_join_next().is_some() {}
            let nobody_left = players.is_empty() && (to_join.is_empty() || totals.connected == 0);
            if nobody_left || anyone_in && end.is_some_and(|end| end <= now) {
                break;
            }
        }
        players.drain(..).for_each(|(_, player)| totals.add(&player));
        connection_tasks.join_all().await;
        Ok((totals, failure))
    }

    fn join(&self, number: usize, connection_tasks: &mut JoinSet<()>, network: &Handle) -> Player {
        let numbered = |word: &str, number: usize| format!("{word}-{number}").parse().expect("it is a short word");
        let room = match (&self.room, self.per_room) {
            (Some(room), _) => room.clone(),
            (None, None) if number < limits::THIEVES => self.addr.room.clone(),
            (None, each) => numbered("bots", 1 + number / each.map_or(limits::THIEVES, usize::from)),
        };
        let invite = Invite { room, code: self.code.clone().or_else(|| self.addr.code.clone()), ..self.addr.clone() };
        let (client, connection_task) = Client::with_connection_task(Join {
            invite,
            name: numbered("bot", 1 + number),
            spectate: false,
            data: None,
        });
        connection_tasks.spawn_on(connection_task, network);
        let [share, seed @ ..] = skulk_net::random::<9>();
        let leaves = self.churn.map(|stay| Instant::now() + stay / 2 + stay * u32::from(share) / 255);
        Player { client, stand_in: BotClient::new(self.style, Seed(u64::from_le_bytes(seed))), admitted: false, leaves }
    }
}

impl Player {
    fn frame(&mut self, now: Instant) {
        let notices = self.client.take_notices();
        let (controls, request) = self.stand_in.frame(&self.client, &notices);
        self.client.update(now, controls);
        request.into_iter().for_each(|request| self.client.ask(request));
        self.admitted |= self.client.lobby().is_some();
    }
}
