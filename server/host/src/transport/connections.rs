//! A room's connections: it brings in their datagrams, and sends what the room puts out. A network tick's news and
//! snapshot leave in one packet, and it never waits for one client while others have messages.

use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use quinn::{Connection, SendStream};
use skulk_protocol::Refusal;
use skulk_room::{MatchId, Outgoing, PeerId};
use tokio::fs::File;
use tokio::io::BufReader;
use tokio::task::JoinHandle;

use super::driver::{Driver, UNHURRIED};
use crate::rooms::RoomHandle;
use crate::{Host, Measurement};

/// How many messages may wait for a client.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);
/// A longer message takes more than a network tick's packets, and is hurried for a while.
const BULK: usize = 4 << 10;
const HURRY: Duration = Duration::from_secs(2);

/// The sending half of a member's connection.
pub struct SendHalf {
    pub connection: Connection,
    pub stream: SendStream,
    pub driver: Driver,
}

struct SendQueue {
    peer: PeerId,
    send_half: SendHalf,
    backlog: VecDeque<Bytes>,
    /// Since when the stream has taken nothing.
    stalled: Option<Instant>,
    hurried_until: Instant,
    upload: Option<JoinHandle<()>>,
}

pub struct Connections {
    host: Arc<Host>,
    handle: RoomHandle,
    queues: Vec<SendQueue>,
}

impl Connections {
    pub fn new(host: Arc<Host>, handle: RoomHandle) -> Self {
        Self { host, handle, queues: Vec::new() }
    }

    pub fn connect(&mut self, peer: PeerId, send_half: SendHalf) {
        self.queues.push(SendQueue {
            peer,
            send_half,
            backlog: VecDeque::new(),
            stalled: None,
            hurried_until: Instant::now() + HURRY,
            upload: None,
        });
    }

    /// Takes in all that has come, and forgets the connections that have ended.
    pub fn collect(&mut self, mut receive: impl FnMut(PeerId, &[u8])) {
        let context = &mut Context::from_waker(UNHURRIED);
        self.queues.retain_mut(|SendQueue { peer, send_half, .. }| {
            send_half.driver.run(context);
            while let Poll::Ready(read) = pin!(send_half.connection.read_datagram()).poll(context) {
                let Ok(datagram) = read else { return false };
                receive(*peer, &datagram);
            }
            true
        });
    }

    /// It leaves with the next [`Self::dispatch`].
    pub fn send(&mut self, peer: PeerId, outgoing: Outgoing) {
        let Some(queue) = self.queues.iter_mut().find(|queue| queue.peer == peer) else { return };
        let connection = &queue.send_half.connection;
        match outgoing {
            Outgoing::Frames(frames) => {
                if frames.len() > BULK {
                    queue.hurried_until = Instant::now() + HURRY;
                }
                queue.backlog.push_back(frames);
            }
            Outgoing::Datagram(datagram) => {
                self.host.meter.record(Measurement::SnapshotSent { bytes: datagram.len() });
                _ = connection.send_datagram(datagram);
            }
            Outgoing::Refusal(why) => self.host.turn_away(connection, why),
            Outgoing::Replay(_) if queue.is_uploading() => {}
            Outgoing::Replay(id) => {
                let host = self.host.clone();
                let connection = connection.clone();
                let handle = self.handle.clone();
                queue.upload = Some(self.host.network.spawn(async move {
                    if host.archive.is_written(id.clone()).await != Ok(true) {
                        return handle.run(move |room, _| room.deny(peer, "the server cannot write replays just now"));
                    }
                    match File::open(host.archive.store.replay(&id)).await {
                        // A client that has the file already stops the stream.
                        Ok(file) => _ = upload(&connection, &id, file).await,
                        Err(_) => handle.run(move |room, _| room.deny(peer, "that match was not recorded")),
                    }
                }));
            }
        }
    }

    /// Sends what can be sent now. The context is woken when there is more to do.
    pub fn dispatch(&mut self, context: &mut Context) {
        self.queues.retain_mut(|queue| {
            let kept_up =
                queue.flush(context).inspect_err(|why| self.host.turn_away(&queue.send_half.connection, *why));
            queue.send_half.driver.run(context);
            kept_up.is_ok()
        });
    }

    /// Someone has more to be sent than a few packets each network tick would carry.
    pub fn is_hurried(&self, now: Instant) -> bool {
        self.queues.iter().any(|queue| now < queue.hurried_until || !queue.backlog.is_empty() || queue.is_uploading())
    }

    /// When it will give up on a client that takes nothing.
    pub fn wake_at(&self) -> Option<Instant> {
        self.queues.iter().filter_map(|queue| Some(queue.stalled? + STALL)).min()
    }
}

/// Any client that is still there when its room ends dials again.
impl Drop for Connections {
    fn drop(&mut self) {
        self.queues.iter().for_each(|queue| self.host.turn_away(&queue.send_half.connection, Refusal::Restarting));
    }
}

impl SendQueue {
    fn is_uploading(&self) -> bool {
        self.upload.as_ref().is_some_and(|upload| !upload.is_finished())
    }

    /// Writes what the stream will take now.
    fn flush(&mut self, context: &mut Context) -> Result<(), Refusal> {
        while let Some(frames) = self.backlog.front_mut() {
            match Pin::new(&mut self.send_half.stream).poll_write(context, frames) {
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
