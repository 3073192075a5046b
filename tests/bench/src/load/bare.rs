//! The floor: `quinn` with Skulk's transport settings on tokio's default runtime, and 30 datagrams a second each way.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use quinn::{Connection, Endpoint, TokioRuntime};
use skulk_net::quic::{self, Certificate, Line};
use skulk_protocol::Invite;
use skulk_room::NETWORK_TICK;
use tokio::time::{Instant, interval_at};

use super::subject::{Kind, Subject};
use super::{PHASES, Run, WARM_UP, players_runtime};

const SNAPSHOT: [u8; 30] = [0; 30];
const INPUTS: [u8; 12] = [0; 12];

pub fn serve() -> Result<Invite> {
    let certificate = Certificate::from_pem(&Certificate::generate_pem())?;
    let (endpoint_config, server_config) = quic::server_config(&certificate);
    let socket = quic::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let endpoint = Endpoint::new(endpoint_config, Some(server_config), socket, Arc::new(TokioRuntime))?;
    let invite = endpoint.local_addr()?.into();
    let origin = Instant::now();
    tokio::spawn(async move {
        while let Some(incoming) = endpoint.accept().await {
            tokio::spawn(async move { exchange(incoming.await?, origin, &SNAPSHOT, || ()).await });
        }
    });
    Ok(invite)
}

async fn exchange(connection: Connection, origin: Instant, datagram: &'static [u8], received: impl Fn()) -> Result<()> {
    let mut network_ticks = interval_at(origin, NETWORK_TICK);
    network_ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        tokio::select! {
            _ = network_ticks.tick() => connection.send_datagram(datagram.into())?,
            read = connection.read_datagram() => read.map(|_| received())?,
        }
    }
}

pub fn run(players: usize, length: Duration) -> Result<Run> {
    let mut server = Subject::start(Kind::Quinn, None)?;
    let runtime = players_runtime()?;
    let empty = server.usage()?;
    let snapshots = Arc::new(AtomicU64::new(0));
    let origin = Instant::now();
    for player in 0..players {
        let line = runtime.block_on(Line::dial(&server.invite))?;
        let snapshots = snapshots.clone();
        let phase = origin + NETWORK_TICK * (player % PHASES) as u32 / PHASES as u32;
        runtime.spawn(exchange(line.connection, phase, &INPUTS, move || _ = snapshots.fetch_add(1, Relaxed)));
    }
    std::thread::sleep(length / WARM_UP);
    Run::measure(&mut server, empty, length, &snapshots)
}
