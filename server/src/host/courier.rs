//! Sends what a room posts. It runs on the QUIC thread, so that a beat's news and snapshot leave in one packet, and
//! it never waits for one client while others have post.

use std::collections::{BTreeMap, VecDeque};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use quinn::{Connection, SendStream};
use skulk_net::Refusal;
use skulk_net::frame;
use skulk_net::message::Message;
use tokio::fs::File;
use tokio::io::BufReader;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::Host;
use super::room::{BEAT, MatchId, PeerId, Post};

/// How many messages may wait for a client.
const BACKLOG: usize = 512;
/// How long a client may take none of its stream.
const STALL: Duration = Duration::from_secs(5);

pub enum Parcel {
    Connect(PeerId, Connection, SendStream),
    Posts(Vec<(PeerId, Post)>),
}

struct Outlet {
    connection: Connection,
    stream: SendStream,
    backlog: VecDeque<Bytes>,
    /// Since when the stream has taken nothing.
    stalled: Option<Instant>,
    upload: Option<JoinHandle<()>>,
}

/// It ends when its room does. Any client that is still there then dials again.
pub fn start(host: Arc<Host>) -> mpsc::UnboundedSender<Parcel> {
    let (sender, mut parcels) = mpsc::unbounded_channel();
    let again = sender.downgrade();
    host.network.clone().spawn(async move {
        let mut outlets = BTreeMap::<PeerId, Outlet>::new();
        loop {
            let parcel = tokio::select! {
                biased;
                parcel = parcels.recv() => parcel,
                () = async { tokio::time::sleep(BEAT).await }, if outlets.values().any(|outlet| outlet.stalled.is_some()) => {
                    Some(Parcel::Posts(Vec::new()))
                }
            };
            match parcel {
                Some(Parcel::Connect(peer, connection, stream)) => {
                    outlets.retain(|_, outlet| outlet.connection.close_reason().is_none());
                    outlets.insert(peer, Outlet { connection, stream, backlog: VecDeque::new(), stalled: None, upload: None });
                }
                Some(Parcel::Posts(posts)) => {
                    for (peer, post) in posts {
                        if let Some(outlet) = outlets.get_mut(&peer) { outlet.send(&host, peer, post, &again); }
                    }
                }
                None => return outlets.values().for_each(|outlet| host.turn_away(&outlet.connection, Refusal::Restarting)),
            }
            outlets.retain(|_, outlet| outlet.flush().inspect_err(|why| host.turn_away(&outlet.connection, *why)).is_ok());
        }
    });
    sender
}

impl Outlet {
    fn send(&mut self, host: &Arc<Host>, peer: PeerId, post: Post, courier: &mpsc::WeakUnboundedSender<Parcel>) {
        match post {
            Post::Frames(frames) => self.backlog.push_back(frames),
            Post::Datagram(datagram) => {
                host.metrics.sent(datagram.len());
                _ = self.connection.send_datagram(datagram);
            }
            Post::Refusal(why) => host.turn_away(&self.connection, why),
            Post::Replay(_) if self.upload.as_ref().is_some_and(|upload| !upload.is_finished()) => {}
            Post::Replay(id) => {
                let (host, connection, courier) = (host.clone(), self.connection.clone(), courier.clone());
                self.upload = Some(tokio::spawn(async move {
                    host.archive.settled().await;
                    if let Ok(file) = File::open(host.archive.path(&id)).await {
                        // A client that has the file already stops the stream.
                        _ = upload(&connection, &id, file).await;
                    } else if let Some(courier) = courier.upgrade() {
                        let denial = frame::encode(&Message::Denied("that match was not recorded".to_owned()));
                        _ = courier.send(Parcel::Posts(vec![(peer, Post::Frames(denial.into()))]));
                    }
                }));
            }
        }
    }

    /// Writes what the stream will take now.
    fn flush(&mut self) -> Result<(), Refusal> {
        while let Some(frames) = self.backlog.front_mut() {
            match Pin::new(&mut self.stream).poll_write(&mut Context::from_waker(Waker::noop()), frames) {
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
