//! Figures for Prometheus. No label holds anything that a player chose.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use skulk_host::{Measurement, Obstacle, Server, Status};
use skulk_protocol::Refusal;
use skulk_shared::{EndReason, Outcome};
use strum::IntoEnumIterator;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

const SCRAPE_TIME: Duration = Duration::from_secs(5);
const SCRAPERS: usize = 16;
const LONGEST_REQUEST: u64 = 8 << 10;

type Labelled<M = Counter> = Family<[(&'static str, &'static str); 1], M>;

/// Every value of the label is there from the start, or Prometheus would miss its first event.
fn labelled<E: IntoEnumIterator + Into<&'static str>, M: Default>(label: &'static str) -> Labelled<M> {
    let family = Labelled::<M>::default();
    for value in E::iter() {
        drop(family.get_or_create(&[(label, value.into())]));
    }
    family
}

pub struct Metrics {
    tick_seconds: Histogram,
    snapshots: Counter,
    snapshot_bytes: Counter,
    matches: Labelled,
    match_endings: Labelled,
    refusals: Labelled,
    failed_rooms: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            tick_seconds: Histogram::new(exponential_buckets(8e-6, 2.0, 13)),
            snapshots: Counter::default(),
            snapshot_bytes: Counter::default(),
            matches: labelled::<Outcome, _>("outcome"),
            match_endings: labelled::<EndReason, _>("reason"),
            refusals: labelled::<Refusal, _>("reason"),
            failed_rooms: Counter::default(),
        }
    }
}

impl Metrics {
    pub fn record(&self, measurement: Measurement) {
        match measurement {
            Measurement::Ticked { ticks, took, .. } => self.tick_seconds.observe((took / ticks.0).as_secs_f64()),
            Measurement::SnapshotSent { bytes } => {
                self.snapshots.inc();
                self.snapshot_bytes.inc_by(bytes as u64);
            }
            Measurement::MatchEnded(outcome, reason) => {
                self.match_endings.get_or_create(&[("reason", reason.into())]).inc();
                self.matches.get_or_create(&[("outcome", outcome.into())]).inc();
            }
            Measurement::Refused(refusal) => _ = self.refusals.get_or_create(&[("reason", refusal.into())]).inc(),
            Measurement::RoomFailed => _ = self.failed_rooms.inc(),
        }
    }

    fn text(&self, status: &Status) -> String {
        let mut registry = Registry::with_prefix("skulk");
        let mut gauge = |name, help, value: usize| {
            let gauge = Gauge::<i64>::default();
            gauge.set(value as i64);
            registry.register(name, help, gauge);
        };
        gauge("alive", "Whether the tick loop and every room answer", status.alive.into());
        gauge("recording", "Whether every match's replay is reaching the disk", status.recording.into());
        gauge("held_replay_bytes", "What has been recorded, and waits in memory for the disk", status.held_bytes);
        gauge("rooms", "Open rooms", status.rooms);
        gauge("players", "Connected players", status.players);
        gauge("spectators", "Connected spectators", status.spectators);
        let obstacles = labelled::<Obstacle, Gauge>("cause");
        if let Some(obstacle) = status.not_recording {
            obstacles.get_or_create(&[("cause", obstacle.into())]).set(1);
        }
        registry.register("not_recording", "Why replays are not reaching the disk", obstacles);
        registry.register("lost_replays", "Replays that will never be whole", ConstCounter::new(status.lost_replays));
        registry.register("ticks", "Ticks run, in all rooms", ConstCounter::new(status.ticks));
        registry.register(
            "late_ticks",
            "Ticks that ended after the next were due",
            ConstCounter::new(status.late_ticks),
        );
        registry.register("tick_seconds", "The time of one room's tick", self.tick_seconds.clone());
        registry.register("snapshots", "Snapshots sent", self.snapshots.clone());
        registry.register("snapshot_bytes", "Their size", self.snapshot_bytes.clone());
        registry.register("matches", "Matches that ended", self.matches.clone());
        registry.register("match_endings", "Why they ended", self.match_endings.clone());
        registry.register("refusals", "Connections turned away or cut off", self.refusals.clone());
        registry.register("failed_rooms", "Rooms closed by a fault in the server", self.failed_rooms.clone());
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }
}

pub async fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address).await?;
    tracing::info!(address = %listener.local_addr()?, "serving metrics");
    Ok(listener)
}

/// Answers any HTTP request with the figures. Dropping it ends the answers that are under way.
pub async fn serve(listener: TcpListener, server: Arc<Server>, metrics: Arc<Metrics>) {
    let mut answers = JoinSet::new();
    loop {
        while answers.try_join_next().is_some() {}
        if answers.len() == SCRAPERS {
            answers.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of descriptors, which a loop with no rest would not mend.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        answers.spawn(tokio::time::timeout(SCRAPE_TIME, answer(stream, server.clone(), metrics.clone())));
    }
}

async fn answer(mut stream: TcpStream, server: Arc<Server>, metrics: Arc<Metrics>) -> io::Result<()> {
    let mut request = BufReader::new((&mut stream).take(LONGEST_REQUEST)).lines();
    while request.next_line().await?.is_some_and(|line| !line.is_empty()) {}
    let text = metrics.text(&server.status().await);
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let head =
        format!("HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close", text.len());
    stream.write_all(format!("{head}\r\n\r\n{text}").as_bytes()).await
}
