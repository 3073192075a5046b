//! One member's connection. A task hears their requests; all that is sent, and their datagrams, their room's own
//! task handles through the [`Wires`], which never wait.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use governor::{Quota, RateLimiter};
use quinn::{Connection, ConnectionError, SendStream};
use skulk_net::frame::FROM_CLIENT;
use skulk_net::quic::{self, GOODBYE, Inbox};
use skulk_net::{Name, Refusal};
use tokio::task::JoinHandle;

use super::Host;
use super::room::{Guest, MatchId, PeerId};
use super::rooms::Door;

const REQUESTS: Quota = Quota::per_second(NonZeroU32::new(20).unwrap()).allow_burst(NonZeroU32::new(100).unwrap());
/// Ten times what a game sends.
const DATAGRAMS_IN_A_CHECK: u64 = 600;
const FLOOD_CHECK: Duration = Duration::from_secs(2);
/// How many messages may wait for a client.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);

pub async fn serve(
    host: &Arc<Host>,
    connection: &Connection,
    room: Name,
    guest: Guest,
    stream: SendStream,
    inbox: Inbox<FROM_CLIENT>,
) -> Result<(), Refusal> {
    let Guest { peer, address, player, name, .. } = guest.clone();
    let wires =
        || Wires { connection: connection.clone(), stream, backlog: VecDeque::new(), stalled: None, upload: None };
    let door = host.enter(room.clone(), guest, wires)?;
    tracing::info!(%room, player = %name, key = %player.id, %address, "came in");

    let refusal = tokio::select! {
        refusal = relay_requests(&door, peer, inbox) => refusal,
        () = datagram_flood(connection) => Refusal::Flooding,
    };
    let reason = connection.close_reason();
    let on_purpose = matches!(&reason, Some(ConnectionError::ApplicationClosed(close)) if close.error_code == GOODBYE);
    door.run(move |room, now| room.depart(now, peer, on_purpose));
    match reason {
        None => return Err(refusal),
        Some(ConnectionError::LocallyClosed) => {}
        Some(_) => {
            tracing::info!(%room, player = %name, "{}", if on_purpose { "left" } else { "lost their connection" })
        }
    }
    Ok(())
}

async fn relay_requests(door: &Door, peer: PeerId, mut inbox: Inbox<FROM_CLIENT>) -> Refusal {
    let allowance = RateLimiter::direct(REQUESTS);
    while let Ok(Some(request)) = inbox.next().await {
        if allowance.check().is_err() {
            return Refusal::Flooding;
        }
        door.run(move |room, now| room.request(now, peer, request));
    }
    Refusal::Malformed
}

async fn datagram_flood(connection: &Connection) {
    let mut counted = 0;
    loop {
        tokio::time::sleep(FLOOD_CHECK).await;
        let count = connection.stats().frame_rx.datagram;
        if count - std::mem::replace(&mut counted, count) > DATAGRAMS_IN_A_CHECK {
            return;
        }
    }
}

/// The room's end of a connection.
pub struct Wires {
    pub connection: Connection,
    stream: SendStream,
    backlog: VecDeque<Bytes>,
    /// Since when the stream has taken nothing.
    stalled: Option<Instant>,
    upload: Option<JoinHandle<()>>,
}

impl Wires {
    /// Hands over the datagrams that have come, and gives whether the connection is still open.
    pub fn receive(&self, mut take: impl FnMut(&[u8])) -> bool {
        while let Poll::Ready(read) =
            pin!(self.connection.read_datagram()).poll(&mut Context::from_waker(Waker::noop()))
        {
            let Ok(datagram) = read else { return false };
            take(&datagram);
        }
        true
    }

    pub fn send(&mut self, frames: Bytes) {
        self.backlog.push_back(frames);
    }

    /// Writes what the stream will take, and gives whether any is left.
    pub fn flush(&mut self, now: Instant) -> Result<bool, Refusal> {
        while let Some(frames) = self.backlog.front_mut() {
            match Pin::new(&mut self.stream).poll_write(&mut Context::from_waker(Waker::noop()), frames) {
                Poll::Ready(Ok(written)) => frames.advance(written),
                Poll::Pending if now - *self.stalled.get_or_insert(now) < STALL => break,
                _ => return Err(Refusal::TooSlow),
            }
            self.stalled = None;
            self.backlog.pop_front_if(|frames| frames.is_empty());
        }
        if self.backlog.len() > BACKLOG { Err(Refusal::TooSlow) } else { Ok(!self.backlog.is_empty()) }
    }

    /// On a stream of its own, unless one is on its way already.
    pub fn send_replay(&mut self, host: &Arc<Host>, id: MatchId, if_missing: impl FnOnce() + Send + 'static) {
        if self.upload.as_ref().is_none_or(JoinHandle::is_finished) {
            let (host, connection) = (host.clone(), self.connection.clone());
            self.upload = Some(tokio::spawn(async move {
                host.archive.settled().await;
                match tokio::fs::File::open(host.archive.path(&id)).await {
                    Ok(file) => _ = upload(connection, id, file).await,
                    Err(_) => if_missing(),
                }
            }));
        }
    }
}

/// Should its room be gone, the client dials again.
impl Drop for Wires {
    fn drop(&mut self) {
        if self.connection.close_reason().is_none() {
            quic::refuse(&self.connection, Refusal::Restarting);
        }
    }
}

async fn upload(connection: Connection, id: MatchId, mut file: tokio::fs::File) -> std::io::Result<u64> {
    let mut stream = connection.open_uni().await?;
    // The next match's news goes first.
    stream.set_priority(-1)?;
    stream.write_all(&[&[id.0.len() as u8], id.0.as_bytes()].concat()).await?;
    tokio::io::copy(&mut file, &mut stream).await
}
