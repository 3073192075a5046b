//! A whole server on its caller's runtime, with the caller's clock, disk and connections.

use std::sync::Arc;

use skulk_room::Room;
use skulk_shared::Ticks;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use crate::environment::now;
pub use crate::environment::{Environment, Task};
use crate::ops::measurement::Meter;
use crate::start::{Opened, Scheduling};
use crate::transport::acceptor;
use crate::transport::handshakes::Handshakes;
pub use crate::transport::{Closure, Connection, Stream, StreamEnded};
use crate::{Host, Settings, StartError, Status};

/// It runs for as long as the runtime that it was started in. Dropping that is a crash.
pub struct EmbeddedServer {
    host: Arc<Host>,
    handshakes: Handshakes,
    serving: JoinHandle<()>,
}

impl EmbeddedServer {
    pub fn start(
        settings: Settings,
        environment: Box<dyn Environment>,
        checkpoint_period: Ticks,
    ) -> Result<Self, StartError> {
        let address = settings.listen;
        let runtime = Handle::current();
        let scheduling = Scheduling { network: runtime.clone(), ticks: runtime, origin: now(), metronome: None };
        let mut opened = Opened::new(settings, environment)?;
        opened.checkpoint_period = checkpoint_period;
        let host = opened.into_host(address, scheduling, Meter::new(|_| ()))?;
        let serving = tokio::spawn(host.clone().serve(std::future::pending()));
        Ok(Self { host, handshakes: Handshakes::default(), serving })
    }

    /// For a connection whose handshake is done.
    pub fn accept(&mut self, connection: Box<dyn Connection>) {
        let place = self.handshakes.add(connection.address());
        tokio::spawn(acceptor::attend(self.host.clone(), connection, place));
    }

    pub async fn status(&self) -> Status {
        self.host.status().await
    }

    /// Asks each room, between two of its turns.
    pub async fn inspect<T: Send + 'static>(&self, question: fn(&Room) -> T) -> Vec<T> {
        let asked = Vec::from_iter(self.host.rooms.all().iter().map(|handle| handle.ask(move |room| question(room))));
        let mut answers = Vec::new();
        for answer in asked {
            answers.extend(answer.await);
        }
        answers
    }

    /// As a signal would.
    pub fn stop(&self) {
        self.host.stop();
    }

    pub fn is_stopping(&self) -> bool {
        self.host.is_stopping()
    }

    pub fn has_stopped(&self) -> bool {
        self.serving.is_finished()
    }
}
