//! A finished replay on its way to a client, on a stream of its own: the length of the match's id, the id, and the file.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use skulk_disk::Access;
use skulk_room::{MatchId, PeerId};
use tokio::sync::mpsc::{self, error::TryRecvError};

use super::{Connection, Stream};
use crate::Host;
use crate::rooms::RoomHandle;

/// Each read is a trip to another thread.
const BLOCK: u64 = 256 << 10;

/// The room's end. A task reads the file a block ahead, and stops when this is dropped.
pub struct Upload {
    parts: mpsc::Receiver<Part>,
    /// What is to be written next.
    part: Option<Part>,
}

enum Part {
    Block(Bytes),
    End,
}

impl Upload {
    pub fn start(host: &Arc<Host>, room: &RoomHandle, peer: PeerId, id: MatchId) -> Self {
        let (sender, parts) = mpsc::channel(1);
        let reading = read(host.clone(), id, sender);
        let room = room.clone();
        host.network.spawn(async move {
            if let Err(why) = reading.await {
                room.run(move |room, _| room.deny(peer, why));
            }
        });
        Self { parts, part: None }
    }

    /// Ready when it was waiting for the disk, and need wait no longer.
    pub fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        if self.part.is_some() {
            return Poll::Pending;
        }
        self.parts.poll_recv(context).map(|part| self.part = part)
    }

    /// Writes what the stream will take now, and breaks when the upload is over.
    pub fn write(&mut self, connection: &mut dyn Connection) -> ControlFlow<()> {
        loop {
            match self.part.take().map_or_else(|| self.parts.try_recv(), Ok) {
                Ok(Part::Block(mut block)) => {
                    // A client that has the file already stops the stream.
                    let Ok(written) = connection.write(Stream::Replay, &block) else { break };
                    block.advance(written);
                    if !block.is_empty() {
                        self.part = Some(Part::Block(block));
                        return ControlFlow::Continue(());
                    }
                }
                Ok(Part::End) => {
                    connection.finish(Stream::Replay);
                    return ControlFlow::Break(());
                }
                Err(TryRecvError::Empty) => return ControlFlow::Continue(()),
                Err(TryRecvError::Disconnected) => break,
            }
        }
        // If the stream were finished, the client would take what it has for the whole file.
        connection.reset(Stream::Replay);
        ControlFlow::Break(())
    }
}

/// The error is for the player, if they would hear nothing otherwise.
async fn read(host: Arc<Host>, id: MatchId, parts: mpsc::Sender<Part>) -> Result<(), &'static str> {
    if host.archive.is_written(id.clone()).await != Ok(true) {
        return Err("the server cannot write replays just now");
    }
    let mut block = [&[id.0.len() as u8], id.0.as_bytes()].concat();
    let opened = host.off_thread(move |host| host.archive.store.open_replay(&id, Access::Read)).await;
    let mut file = opened.map_err(|_| "that match was not recorded")?;
    while !block.is_empty() {
        if parts.send(Part::Block(block.into())).await.is_err() {
            return Ok(());
        }
        let reading = host.off_thread(move |_| {
            let mut block = Vec::new();
            file.by_ref().take(BLOCK).read_to_end(&mut block).map(|_| (file, block))
        });
        let Ok(read) = reading.await else { return Ok(()) };
        (file, block) = read;
    }
    _ = parts.send(Part::End).await;
    Ok(())
}
