//! One member's connection: it carries their requests and datagrams to their room, and the room's posts back.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use quinn::{Connection, ConnectionError, SendStream};
use skulk_net::frame::{self, FROM_CLIENT};
use skulk_net::message::Message;
use skulk_net::quic::{GOODBYE, Inbox};
use skulk_net::{Name, Refusal};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Host;
use super::room::{Guest, MatchId, PeerId, Post};
use super::rooms::{Door, Wires};

/// How many posts may wait for a client: about ten seconds of them.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);
/// How many datagrams may wait for the room's next beat.
const DATAGRAMS: usize = 16;

fn allowance(each_second: u32, at_once: u32) -> DefaultDirectRateLimiter {
    let count = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
    RateLimiter::direct(Quota::per_second(count(each_second)).allow_burst(count(at_once)))
}

pub async fn serve(
    host: &Arc<Host>,
    connection: &Connection,
    room: Name,
    guest: Guest,
    send: SendStream,
    inbox: Inbox<FROM_CLIENT>,
) -> Result<(), Refusal> {
    let ((posts, posted), (arrived, datagrams)) = (mpsc::channel(BACKLOG), mpsc::channel(DATAGRAMS));
    let Guest { peer, address, player, name, .. } = guest.clone();
    let door = host.enter(room.clone(), guest, Wires { posts, datagrams })?;
    tracing::info!(%room, player = %name, key = %player.id, %address, "came in");

    let outcome = tokio::select! {
        outcome = relay_datagrams(connection, &arrived) => outcome,
        outcome = deliver(host, connection, send, posted) => outcome,
        outcome = relay_requests(&door, peer, inbox) => outcome,
    };
    let reason = connection.close_reason();
    let on_purpose = matches!(&reason, Some(ConnectionError::ApplicationClosed(close)) if close.error_code == GOODBYE);
    door.run(move |room, now| room.depart(now, peer, on_purpose));
    if reason.is_some() {
        tracing::info!(%room, player = %name, "{}", if on_purpose { "left" } else { "lost their connection" });
    }
    outcome
}

async fn relay_requests(door: &Door, peer: PeerId, mut inbox: Inbox<FROM_CLIENT>) -> Result<(), Refusal> {
    let allowance = allowance(20, 100);
    loop {
        let request = inbox.next().await.ok().flatten().ok_or(Refusal::Malformed)?;
        allowance.check().map_err(|_| Refusal::Flooding)?;
        door.run(move |room, now| room.request(now, peer, request));
    }
}

async fn relay_datagrams(connection: &Connection, room: &mpsc::Sender<Bytes>) -> Result<(), Refusal> {
    let allowance = allowance(120, 300);
    while let Ok(datagram) = connection.read_datagram().await {
        allowance.check().map_err(|_| Refusal::Flooding)?;
        // A copy, since the datagram keeps alive the whole buffer that it was received into.
        _ = room.try_send(Bytes::copy_from_slice(&datagram));
    }
    Ok(())
}

async fn deliver(
    host: &Arc<Host>,
    connection: &Connection,
    mut send: SendStream,
    mut posts: mpsc::Receiver<Post>,
) -> Result<(), Refusal> {
    let mut upload: Option<JoinHandle<_>> = None;
    while let Some(post) = posts.recv().await {
        match post {
            Post::Frames(frames) => write(&mut send, &frames).await?,
            Post::Datagram(datagram) => {
                host.metrics.sent(datagram.len());
                _ = connection.send_datagram(datagram);
            }
            Post::Refusal(refusal) => return Err(refusal),
            Post::Replay(_) if upload.as_ref().is_some_and(|upload| !upload.is_finished()) => {}
            Post::Replay(id) => match open_replay(host, &id).await {
                Ok(file) => upload = Some(tokio::spawn(send_replay(connection.clone(), id, file))),
                Err(_) => {
                    write(&mut send, &frame::encode(&Message::Denied("that match was not recorded".into()))).await?
                }
            },
        }
    }
    // The room let go: the client's backlog was full, or the room is gone.
    Err(if host.is_stopping() { host.farewell() } else { Refusal::TooSlow })
}

async fn write(send: &mut SendStream, mut bytes: &[u8]) -> Result<(), Refusal> {
    while !bytes.is_empty() {
        let written = timeout(STALL, send.write(bytes)).await.ok().and_then(Result::ok).ok_or(Refusal::TooSlow)?;
        bytes = &bytes[written..];
    }
    Ok(())
}

async fn open_replay(host: &Host, id: &MatchId) -> std::io::Result<tokio::fs::File> {
    host.archive.settled().await;
    tokio::fs::File::open(host.archive.path(id)).await
}

async fn send_replay(connection: Connection, id: MatchId, mut file: tokio::fs::File) -> std::io::Result<u64> {
    let mut stream = connection.open_uni().await?;
    // The next match's news goes first.
    stream.set_priority(-1)?;
    stream.write_all(&[&[id.0.len() as u8], id.0.as_bytes()].concat()).await?;
    tokio::io::copy(&mut file, &mut stream).await
}
