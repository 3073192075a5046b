//! A room's connections: it brings in their datagrams, and sends what the room posts. A beat's news and snapshot leave
//! in one packet, and it never waits for one client while others have post.

use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use quinn::{Connection, SendStream};
use skulk_protocol::Refusal;
use skulk_room::{MatchId, PeerId, Post};
use tokio::fs::File;
use tokio::io::BufReader;
use tokio::task::JoinHandle;

use super::driver::{Driver, UNHURRIED};
use crate::rooms::Door;
use crate::{Host, Measurement};

/// How many messages may wait for a client.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);
/// A longer message takes more than a beat's packets, and is hurried for a while.
const BULK: usize = 4 << 10;
const HURRY: Duration = Duration::from_secs(2);

/// The sending half of a member's connection.
pub struct Line {
    pub connection: Connection,
    pub stream: SendStream,
    pub driver: Driver,
}

struct Outlet {
    peer: PeerId,
    line: Line,
    backlog: VecDeque<Bytes>,
    /// Since when the stream has taken nothing.
    stalled: Option<Instant>,
    hurried_until: Instant,
    upload: Option<JoinHandle<()>>,
}

pub struct Courier {
    host: Arc<Host>,
    door: Door,
    outlets: Vec<Outlet>,
}

impl Courier {
    pub fn new(host: Arc<Host>, door: Door) -> Self {
        Self { host, door, outlets: Vec::new() }
    }

    pub fn connect(&mut self, peer: PeerId, line: Line) {
        let (backlog, stalled, upload) = Default::default();
        self.outlets.push(Outlet { peer, line, backlog, stalled, hurried_until: Instant::now() + HURRY, upload });
    }

    /// Takes in all that has come, and forgets the connections that have ended.
    pub fn collect(&mut self, mut receive: impl FnMut(PeerId, &[u8])) {
        let context = &mut Context::from_waker(UNHURRIED);
        self.outlets.retain_mut(|Outlet { peer, line, .. }| {
            line.driver.run(context);
            while let Poll::Ready(read) = pin!(line.connection.read_datagram()).poll(context) {
                let Ok(datagram) = read else { return false };
                receive(*peer, &datagram);
            }
            true
        });
    }

    /// It leaves with the next [`Self::dispatch`].
    pub fn post(&mut self, peer: PeerId, post: Post) {
        let Some(outlet) = self.outlets.iter_mut().find(|outlet| outlet.peer == peer) else { return };
        let connection = &outlet.line.connection;
        match post {
            Post::Frames(frames) => {
                if frames.len() > BULK {
                    outlet.hurried_until = Instant::now() + HURRY;
                }
                outlet.backlog.push_back(frames);
            }
            Post::Datagram(datagram) => {
                self.host.meter.record(Measurement::SnapshotSent { bytes: datagram.len() });
                _ = connection.send_datagram(datagram);
            }
            Post::Refusal(why) => self.host.turn_away(connection, why),
            Post::Replay(_) if outlet.is_uploading() => {}
            Post::Replay(id) => {
                let (host, connection, door) = (self.host.clone(), connection.clone(), self.door.clone());
                outlet.upload = Some(self.host.network.spawn(async move {
                    if host.archive.is_written(id.clone()).await != Ok(true) {
                        return door.run(move |room, _| room.deny(peer, "the server cannot write replays just now"));
                    }
                    match File::open(host.archive.store.replay(&id)).await {
                        // A client that has the file already stops the stream.
                        Ok(file) => _ = upload(&connection, &id, file).await,
                        Err(_) => door.run(move |room, _| room.deny(peer, "that match was not recorded")),
                    }
                }));
            }
        }
    }

    /// Sends what can be sent now. The context is woken when there is more to do.
    pub fn dispatch(&mut self, context: &mut Context) {
        self.outlets.retain_mut(|outlet| {
            let kept_up = outlet.flush(context).inspect_err(|why| self.host.turn_away(&outlet.line.connection, *why));
            outlet.line.driver.run(context);
            kept_up.is_ok()
        });
    }

    /// Someone has more to be sent than a few packets each beat would carry.
    pub fn is_hurried(&self, now: Instant) -> bool {
        self.outlets
            .iter()
            .any(|outlet| now < outlet.hurried_until || !outlet.backlog.is_empty() || outlet.is_uploading())
    }

    /// When it will give up on a client that takes nothing.
    pub fn wake_at(&self) -> Option<Instant> {
        self.outlets.iter().filter_map(|outlet| Some(outlet.stalled? + STALL)).min()
    }
}

/// Any client that is still there when its room ends dials again.
impl Drop for Courier {
    fn drop(&mut self) {
        self.outlets.iter().for_each(|outlet| self.host.turn_away(&outlet.line.connection, Refusal::Restarting));
    }
}

impl Outlet {
    fn is_uploading(&self) -> bool {
        self.upload.as_ref().is_some_and(|upload| !upload.is_finished())
    }

    /// Writes what the stream will take now.
    fn flush(&mut self, context: &mut Context) -> Result<(), Refusal> {
        while let Some(frames) = self.backlog.front_mut() {
            match Pin::new(&mut self.line.stream).poll_write(context, frames) {
                Poll::Ready(Ok(written)) => frames.advance(written),
                Poll::Pending if self.stalled.get_or_insert_with(Instant::now).elapsed() < STALL => break,
                _ => return Err(Refusal::TooSlow),
            }
            self.stalled = None;
            self.backlog.pop_front_if(|frames| frames.is_empty());
        }
        if self.backlog.len() > BACKLOG { Err(Refusal::TooSlow) } else { Ok(()) }
    }
}

/// On a stream of its own: the length of the match's id, the id, and the file.
async fn upload(connection: &Connection, id: &MatchId, file: File) -> std::io::Result<u64> {
    let mut stream = connection.open_uni().await?;
    // The next match's news goes first.
    stream.set_priority(-1)?;
    stream.write_all(&[&[id.0.len() as u8], id.0.as_bytes()].concat()).await?;
    // Each read is a trip to another thread.
    let sent = tokio::io::copy_buf(&mut BufReader::with_capacity(256 << 10, file), &mut stream).await;
    // Or a part would pass for the whole.
    sent.inspect_err(|_| _ = stream.reset(0_u8.into()))
}
