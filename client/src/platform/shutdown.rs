//! Stops cleanly when the system ends the game, so that the replay of a match in progress is whole.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::prelude::*;

use super::OwnServer;

/// How long the window gets to close by itself after a signal. A hidden one may run no frames at all.
const GRACE: Duration = Duration::from_secs(2);

static SIGNALLED: AtomicBool = AtomicBool::new(false);

pub fn plugin(app: &mut App) {
    app.add_systems(First, exit_if_signalled);
}

/// Call it on the main thread, before a match can start.
pub fn listen() -> io::Result<()> {
    // When the X server goes away, Xlib calls `exit`. That unwinds nothing, but it does drop the thread's locals.
    thread_local!(static AT_EXIT: StopServers = const { StopServers });
    AT_EXIT.with(|_| ());

    skulk_host::ops::signals::on_stop_request(|| {
        SIGNALLED.store(true, Ordering::Relaxed);
        OwnServer::stop_all();
        std::thread::sleep(GRACE);
        // `process::exit` would run the graphics driver's exit handlers, while the main thread may be unloading it.
        signal_hook::low_level::exit(0);
    })
}

struct StopServers;

impl Drop for StopServers {
    fn drop(&mut self) {
        OwnServer::stop_all();
    }
}

fn exit_if_signalled(mut exit: MessageWriter<AppExit>) {
    if SIGNALLED.load(Ordering::Relaxed) {
        exit.write(AppExit::Success);
    }
}
