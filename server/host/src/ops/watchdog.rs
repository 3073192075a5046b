//! Notices a server that is up but cannot serve, so that it can exit and be started again.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::Host;
use crate::environment::now;

/// How many steps a probe may take. They are counted, since the whole process may be suspended for any time.
pub const PATIENCE: u32 = 6;
pub const STEP: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the tick loop is hung")]
    Hung,
    #[error("the socket, or a task that serves it, has failed")]
    Network,
}

/// Run it on a runtime other than the server's own.
pub async fn watch(host: &Arc<Host>, step: Duration) -> Fault {
    loop {
        sleep(step).await;
        // A writer that is stuck cannot log that it is, and asking does.
        host.archive.health.obstacle(now());
        let mut probe = host.network.spawn(probe(host.clone()));
        let mut steps = 0;
        loop {
            match timeout(step, &mut probe).await {
                Ok(Ok(())) => break,
                Ok(Err(_)) => return Fault::Network,
                Err(_) if steps + 1 == PATIENCE => return Fault::Hung,
                Err(_) => steps += 1,
            }
        }
    }
}

/// Ends when the tick threads and every room have had a turn. A slow room is waited for.
async fn probe(host: Arc<Host>) {
    _ = host.ticks.spawn(async {}).await;
    let mut answers = Vec::new();
    for handle in host.rooms.all() {
        let (answer, answered) = oneshot::channel();
        handle.run(move |_, _| _ = answer.send(()));
        answers.push(answered);
    }
    for answered in answers {
        _ = answered.await;
    }
}
