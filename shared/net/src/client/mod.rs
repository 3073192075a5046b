//! A [`Session`] with a connection, for a game to poll each frame.

mod connection_task;
mod keyring;
mod memory;

use std::ops::Deref;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use quinn::Connection;
use skulk_protocol::{Invite, Name, Request};
use skulk_session::{Notice, Session};
use skulk_shared::Input;
use tokio::sync::mpsc;

use self::connection_task::{Arrival, ConnectionTask};
pub use self::memory::{Downlink, Upstream};
use crate::JoinError;

/// How much may arrive between two frames. Past that, datagrams are dropped and the stream waits.
const BACKLOG: usize = 1024;

#[derive(Clone, Debug)]
pub struct Join {
    pub invite: Invite,
    pub name: Name,
    pub spectate: bool,
    /// Holds the player's key, pins and `replays/`. With none, this is a new player, and nothing is kept.
    pub data: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Connecting,
    Online,
    /// The line dropped, and the client is dialling again by itself.
    Reconnecting,
    /// For good.
    Failed(JoinError),
}

/// Read it as a [`Session`]. Dropping it leaves the room.
pub struct Client {
    session: Session,
    link: Link,
    connection: Option<Connection>,
    admissions: u32,
    arrivals: mpsc::Receiver<Arrival>,
    uplink: Uplink,
    thread: Option<JoinHandle<()>>,
}

enum Uplink {
    /// Requests go to the connection's task, and datagrams straight to the connection.
    Quic(mpsc::UnboundedSender<Request>),
    Memory(Box<dyn Fn(Upstream) + Send + Sync>),
}

impl Client {
    fn new(arrivals: mpsc::Receiver<Arrival>, uplink: Uplink) -> Self {
        let session = Session::new(Instant::now());
        Self { session, link: Link::Connecting, connection: None, admissions: 0, arrivals, uplink, thread: None }
    }

    /// Connects on a thread of its own. [`Self::link`] tells how that goes.
    pub fn join(join: Join) -> Self {
        let (mut client, connection_task) = Self::with_connection_task(join);
        client.thread = Some(std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.expect("the system can give a thread an event queue");
            runtime.block_on(connection_task);
            // A name that is being looked up cannot be waited for.
            runtime.shutdown_background();
        }));
        client
    }

    /// For many clients on one thread: the future does the network's side, and must be run by `tokio`.
    pub fn with_connection_task(join: Join) -> (Self, impl Future<Output = ()> + Send + use<>) {
        let (arrived, arrivals) = mpsc::channel(BACKLOG);
        let (requests, requested) = mpsc::unbounded_channel();
        let client = Self::new(arrivals, Uplink::Quic(requests));
        (client, ConnectionTask { join, arrivals: arrived, requests: requested }.run())
    }

    /// Call it once a frame, before reading anything. See [`Session::update`] for the controls.
    pub fn update(&mut self, now: Instant, controls: Input) {
        while !matches!(self.link, Link::Failed(_))
            && let Ok(arrival) = self.arrivals.try_recv()
        {
            self.take_in(arrival);
        }
        let Some(datagram) = self.session.update(now, controls) else { return };
        match (&self.uplink, &self.connection) {
            (Uplink::Memory(send), _) => send(Upstream::Datagram(datagram)),
            // If the line has dropped, the connection's task says so.
            (Uplink::Quic(_), Some(connection)) => _ = connection.send_datagram(datagram.into()),
            (Uplink::Quic(_), None) => {}
        }
    }

    fn take_in(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Admitted(connection) => {
                self.link = Link::Online;
                self.connection = connection;
                self.admissions += 1;
            }
            Arrival::Message(message) => {
                if let Err(malformed) = self.session.receive(message) {
                    self.arrivals.close();
                    self.take_in(Arrival::Failed(malformed.into()));
                }
            }
            Arrival::Datagram(arrived, datagram) => self.session.receive_datagram(arrived, &datagram),
            Arrival::Notice(notice) => self.session.notify(notice),
            Arrival::Dropped => {
                self.link = Link::Reconnecting;
                self.connection = None;
                self.session.disconnect();
            }
            Arrival::Failed(error) => (self.link, self.connection) = (Link::Failed(error), None),
        }
    }

    /// While there is no connection, a request waits for one. But what would steer the room is dropped with the line,
    /// since the room may have moved on by the time that it is back.
    pub fn ask(&self, request: Request) {
        let keeps =
            matches!(request, Request::Chat(_) | Request::FetchReplay | Request::Pause(_) | Request::LiftFog(_));
        match &self.uplink {
            Uplink::Quic(_) if self.link == Link::Reconnecting && !keeps => {}
            Uplink::Quic(requests) => _ = requests.send(request),
            Uplink::Memory(send) => send(Upstream::Request(request)),
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.session.take_notices()
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    /// The round trip; zero while there is no connection.
    pub fn ping(&self) -> Duration {
        self.connection.as_ref().map(Connection::rtt).unwrap_or_default()
    }

    pub fn reconnects(&self) -> u32 {
        self.admissions.saturating_sub(1)
    }
}

impl Deref for Client {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.arrivals.close();
        // The process may be about to end, and the goodbye should leave first.
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
