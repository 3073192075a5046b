//! The task that carries a client's messages over QUIC, and dials again when the line drops.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn::{Connection, RecvStream};
use skulk_disk::Disk;
use skulk_protocol::Request;
use skulk_protocol::frame::{self, FROM_SERVER};
use skulk_protocol::message::{Application, Hello, Message};
use skulk_session::Notice;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc::{Sender, UnboundedReceiver};
use tokio::task::spawn_blocking;

use super::keyring::Keyring;
use crate::quic::{self, Inbox, Line};
use crate::{Join, JoinError};

/// As long as a restarted server holds a match for its players.
const GIVE_UP_AFTER: Duration = Duration::from_secs(10 * 60);
/// The rest after an attempt that failed, so that a server that is stopping is not hammered.
const BREATHER: Duration = Duration::from_millis(100);
/// A room that has said nothing by then is hung.
const ADMISSION_TIME: Duration = Duration::from_secs(10);
const LARGEST_REPLAY: u64 = 4 << 30;
/// Each write is a trip to another thread.
const DOWNLOAD_BLOCK: u64 = 256 << 10;

pub enum Arrival {
    /// A link in memory has no connection.
    Admitted(Option<Connection>),
    Message(Message),
    Datagram(Instant, Bytes),
    Notice(Notice),
    Dropped,
    Failed(JoinError),
}

pub struct ConnectionTask {
    pub join: Join,
    pub arrivals: Sender<Arrival>,
    pub requests: UnboundedReceiver<Request>,
}

impl ConnectionTask {
    /// Runs until the client is dropped, or there is no way back to the server.
    pub async fn run(mut self) {
        let arrivals = self.arrivals.clone();
        let mut line = None;
        tokio::select! {
            Err(error) = self.stay_connected(&mut line) => drop(arrivals.send(Arrival::Failed(error)).await),
            () = arrivals.closed() => {}
        }
        if let Some(line) = line {
            line.hang_up().await;
        }
    }

    async fn stay_connected(&mut self, line: &mut Option<Line>) -> Result<std::convert::Infallible, JoinError> {
        let keyring = Keyring::open(self.join.data.as_deref())?;
        let mut last_online: Option<Instant> = None;
        loop {
            let error = match self.enter(&keyring, line).await {
                Ok((line, send, inbox)) => {
                    let error = self.carry(line, send, inbox).await;
                    last_online = Some(Instant::now());
                    _ = self.arrivals.send(Arrival::Dropped).await;
                    error
                }
                Err(error) => {
                    tokio::time::sleep(BREATHER).await;
                    error
                }
            };
            if !error.passes() || last_online.is_none_or(|then| then.elapsed() > GIVE_UP_AFTER) {
                return Err(error);
            }
            tracing::debug!("dialling again: {error}");
        }
    }

    /// Dials, and waits for the room's first message.
    async fn enter<'a>(
        &mut self,
        keyring: &Keyring,
        slot: &'a mut Option<Line>,
    ) -> Result<(&'a Line, quinn::SendStream, Inbox<FROM_SERVER>), JoinError> {
        let Join { invite, name, spectate, .. } = &mut self.join;
        let line = slot.insert(Line::dial(invite).await?);
        keyring.trust(invite, line.fingerprint)?;
        invite.key = Some(line.fingerprint);

        let ticket = keyring.key.ticket(keyring.window, &quic::binding(&line.connection));
        let name = name.clone();
        let room = invite.room.clone();
        let code = invite.code.clone();
        let (send, receive) =
            line.greet(&Hello::Join(Application { ticket, name, room, code, spectate: *spectate })).await?;
        let mut inbox = Inbox::new(receive);
        let silent = |_| JoinError::Silent(vec![line.connection.remote_address()]);
        let first = tokio::time::timeout(ADMISSION_TIME, inbox.next()).await.map_err(silent)??;
        let first = first.ok_or_else(|| line.why_closed())?;
        _ = self.arrivals.send(Arrival::Admitted(Some(line.connection.clone()))).await;
        _ = self.arrivals.send(Arrival::Message(first)).await;
        Ok((line, send, inbox))
    }

    async fn carry(&mut self, line: &Line, mut send: quinn::SendStream, mut inbox: Inbox<FROM_SERVER>) -> JoinError {
        let Self { join, arrivals, requests } = self;
        let messages = async {
            while let Some(message) = inbox.next().await? {
                _ = arrivals.send(Arrival::Message(message)).await;
            }
            Ok(())
        };
        let datagrams = async {
            while let Ok(datagram) = line.connection.read_datagram().await {
                _ = arrivals.try_send(Arrival::Datagram(Instant::now(), datagram));
            }
        };
        let asking = async {
            while let Some(request) = requests.recv().await {
                _ = send.write_all(&frame::encode(&request)).await;
            }
        };
        let downloads = async {
            while let Ok(stream) = line.connection.accept_uni().await {
                let saved = save_replay(stream, join.data.as_deref()).await;
                let failed = |cause| Notice::Denied(format!("the replay could not be saved: {cause}"));
                _ = arrivals.send(Arrival::Notice(saved.map_or_else(failed, Notice::ReplaySaved))).await;
            }
        };
        // The stream alone says when it is over, so that the last words before a kick are heard.
        tokio::select! {
            ended = messages => ended.err().unwrap_or_else(|| line.why_closed()),
            _ = async { tokio::join!(datagrams, asking, downloads, std::future::pending::<()>()) } => line.why_closed(),
        }
    }
}

/// The stream holds the length of the match's id, the id, and the file.
async fn save_replay(mut stream: RecvStream, data: Option<&Path>) -> std::io::Result<PathBuf> {
    let mut id = vec![0; stream.read_u8().await?.into()];
    AsyncReadExt::read_exact(&mut stream, &mut id).await?;
    // The server is not trusted with a path.
    let id: String = id.into_iter().map(|byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '-' }).collect();
    let folder = data.ok_or_else(|| std::io::Error::other("there is no data folder"))?.join("replays");
    let path = folder.join(format!("{id}.skulk"));
    // A server in this process has written it there already.
    if !path.exists() {
        tokio::fs::create_dir_all(&folder).await?;
        let mut draft = Disk::native().draft(&path)?;
        let mut stream = stream.take(LARGEST_REPLAY);
        loop {
            let mut block = Vec::new();
            if (&mut stream).take(DOWNLOAD_BLOCK).read_to_end(&mut block).await? == 0 {
                break;
            }
            draft = spawn_blocking(move || draft.write_all(&block).map(|()| draft)).await??;
        }
        spawn_blocking(|| draft.replace()).await??;
    }
    Ok(path)
}
