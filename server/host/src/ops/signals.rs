//! How the system asks a program to stop: Ctrl-C, `docker stop`, a closed terminal, a log-out or a shutdown.

use std::io;

/// Ends when the program is asked to stop. It listens from the call on, before it is awaited.
#[cfg(unix)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if !is_under_nohup() {
        kinds.push(SignalKind::hangup());
    }
    let mut signals = kinds.into_iter().map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(std::future::poll_fn(move |context| {
        let has_come = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if has_come { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    }))
}

/// Ends when the program is asked to stop. It listens from the call on, before it is awaited.
#[cfg(windows)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_logoff, ctrl_shutdown};

    let mut interrupt = ctrl_c()?;
    let mut abort = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut log_off = ctrl_logoff()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = abort.recv() => {}
            _ = close.recv() => {}
            _ = log_off.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// The same for a program with no runtime: `then` is called on a thread of its own.
pub fn on_stop_request(then: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let requested = {
        let _inside = runtime.enter();
        stop_requested()?
    };
    std::thread::Builder::new().name("skulk-signals".into()).spawn(move || {
        runtime.block_on(requested);
        then();
    })?;
    Ok(())
}

/// Whether the program was started to outlive its terminal, with SIGHUP ignored. Listening would undo that.
#[cfg(target_os = "linux")]
fn is_under_nohup() -> bool {
    const SIGHUP: u64 = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals & SIGHUP != 0)
}

/// Safe code cannot ask these systems what is ignored, but `nohup` also takes the output off the terminal.
#[cfg(all(unix, not(target_os = "linux")))]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;
    !io::stdout().is_terminal() && !io::stderr().is_terminal()
}
