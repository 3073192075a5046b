//! Lets a room run its own connections.
//!
//! `quinn` gives each connection a task, its *driver*, which wakes for every packet and timer. A room takes those
//! tasks over, and runs them just before and after each network tick. A connection's state is then fetched from memory
//! once a network tick and not three times, and the work of QUIC spreads over the cores with the rooms.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Instant;
use std::{fmt, io};

use quinn::{AsyncTimer, AsyncUdpSocket, Connecting, ConnectionError, Incoming, Runtime, TokioRuntime};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::Sleep;

use crate::locked;

type Task = Pin<Box<dyn Future<Output = ()> + Send>>;

/// For whoever will poll again soon in any case, and so needs no waking.
pub static UNHURRIED: &Waker = Waker::noop();

/// `tokio`, as a runtime for `quinn` whose tasks can be taken over.
#[derive(Default)]
pub struct Lender {
    /// Takes the newest task over, and runs it to its end.
    newest: Mutex<Option<Task>>,
}

/// It runs by itself until [`Self::run`] is first called, and again once it is dropped. So a connection lives while it
/// waits for its room, and its last packets still leave.
pub struct Driver {
    task: Option<Task>,
    home: Handle,
}

impl Lender {
    /// Call it on one thread only.
    pub fn accept(&self, incoming: Incoming) -> Result<(Connecting, Driver), ConnectionError> {
        let connecting = incoming.accept()?;
        // Accepting has just spawned it.
        Ok((connecting, Driver { task: locked(&self.newest).take(), home: Handle::current() }))
    }
}

impl fmt::Debug for Lender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lender")
    }
}

impl Runtime for Lender {
    fn spawn(&self, mut task: Task) {
        let (wanted, is_wanted) = oneshot::channel();
        let running = tokio::spawn(async move {
            tokio::select! {
                () = &mut task => None,
                Ok(()) = is_wanted => Some(task),
            }
        });
        *locked(&self.newest) = Some(Box::pin(async move {
            _ = wanted.send(());
            if let Ok(Some(task)) = running.await {
                task.await;
            }
        }));
    }

    fn new_timer(&self, deadline: Instant) -> Pin<Box<dyn AsyncTimer>> {
        Box::pin(Timer { deadline, sleep: Box::pin(tokio::time::sleep_until(deadline.into())) })
    }

    fn wrap_udp_socket(&self, socket: std::net::UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        // This socket skips every error of a read, such as those that Windows makes of ICMP reports.
        TokioRuntime.wrap_udp_socket(socket)
    }
}

impl Driver {
    /// Takes in the packets that have come, and sends those that are due.
    pub fn run(&mut self, context: &mut Context) {
        // With a budget, one connection's packets could wait for another's.
        self.task.take_if(|task| Pin::new(&mut tokio::task::unconstrained(task)).poll(context).is_ready());
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        _ = self.task.take().map(|task| self.home.spawn(task));
    }
}

/// It is set only for someone who needs waking. A driver reads the clock for itself each time that it runs.
#[derive(Debug)]
struct Timer {
    deadline: Instant,
    sleep: Pin<Box<Sleep>>,
}

impl AsyncTimer for Timer {
    fn reset(mut self: Pin<&mut Self>, deadline: Instant) {
        self.deadline = deadline;
    }

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        let deadline = self.deadline.into();
        if std::ptr::eq(context.waker(), UNHURRIED) {
            return if Instant::now() < self.deadline { Poll::Pending } else { Poll::Ready(()) };
        }
        if self.sleep.deadline() != deadline {
            self.sleep.as_mut().reset(deadline);
        }
        Future::poll(self.sleep.as_mut(), context)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::settings::on_loopback;
    use crate::{Fault, start};

    #[tokio::test]
    async fn a_server_whose_endpoint_dies_ends_with_a_fault() {
        let data = tempfile::tempdir().unwrap();
        let server = start(on_loopback(data.path())).unwrap();
        // Nobody has connected, so the newest task is the endpoint's own. It is taken over, and dropped.
        let endpoint = locked(&server.host.lender.newest).take().unwrap();
        assert!(tokio::time::timeout(Duration::from_millis(200), endpoint).await.is_err());
        assert_eq!(tokio::time::timeout(Duration::from_secs(60), server.ended()).await, Ok(Err(Fault::Network)));
    }
}
