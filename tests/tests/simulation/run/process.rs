//! The life of one server process, and the time until the next.

use std::ops::ControlFlow;
use std::time::Duration;

use skulk_host::test_hooks::EmbeddedServer;
use skulk_room::Room;
use skulk_shared::Ticks;
use tokio::runtime::Builder;

use super::{Coverage, FRAME, KEEP_REPLAYS, Run};
use crate::audit::{RoomTruth, Sighting, data_folder, match_of};
use crate::disk::DiskFault;
use crate::machine::Machine;
use crate::violation::{Checked, ensure};

/// How many frames pass between two looks at the rooms.
const LOOK_PERIOD: u32 = 8;
/// So short that most resumes start from a checkpoint.
const CHECKPOINT_PERIOD: Ticks = Ticks::seconds(2);
/// A stop gives up on the disk before this.
const STOP_TIME: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    FailedToStart,
    Crashed,
    Stopped,
    /// It was stopped at the end of the run.
    Finished,
}

/// Lets each task do what it can with no time passing. No chain of tasks that wake each other is longer than this.
pub async fn until_idle() {
    for _ in 0..8 {
        tokio::task::yield_now().await;
    }
}

impl Run {
    /// Breaks at the end of the run.
    pub(super) fn run_process(&mut self) -> Checked<ControlFlow<()>> {
        let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let exit = runtime.block_on(self.serve());
        // Nothing that is dropped with the runtime reaches the disk or the network.
        self.disk.state().end_process();
        let now = self.now;
        self.lines().for_each(|line| line.lose_server(now));
        self.server = None;
        drop(runtime);

        let exit = exit?;
        self.matches.end_process(matches!(exit, Exit::Stopped | Exit::Finished), self.is_disk_sound());
        self.audit_disk()?;
        if self.rng.below(3) == 0 {
            self.cut_power()?;
        }
        if exit == Exit::Finished {
            return Ok(ControlFlow::Break(()));
        }
        self.stay_down()?;
        Ok(ControlFlow::Continue(()))
    }

    async fn serve(&mut self) -> Checked<Exit> {
        self.process = self.disk.state().process();
        let machine = Machine { disk: self.disk.clone(), rng: self.new_rng().into(), planted: self.planted };
        match self
            .disk
            .allow_calls(|| EmbeddedServer::start(self.settings.clone(), Box::new(machine), CHECKPOINT_PERIOD))
        {
            Ok(server) => self.server = Some(server),
            Err(_) if self.has_died() => {
                self.cover(Coverage::CrashInStart);
                return Ok(Exit::FailedToStart);
            }
            Err(error) => {
                ensure!(Failure, self.disk.state().fault.is_some(), "it cannot start on a sound disk: {error}");
                self.log(error.to_string());
                return Ok(Exit::FailedToStart);
            }
        }
        // Its first calls from here are those of its resumes.
        self.maybe_crash_within(80);
        let mut calm_since = None;
        for frame in 1.. {
            tokio::time::sleep(FRAME).await;
            if self.has_died() {
                return self.crash().await;
            }
            self.frame()?;
            if self.server().is_stopping() {
                return self.await_stop(Exit::Stopped).await;
            }
            self.dial();
            if frame % LOOK_PERIOD == 0 {
                self.look().await?;
            }
            if self.actions_left > 0 {
                self.act_if_due().await?;
            } else if self.settle(*calm_since.get_or_insert(self.now)).await? {
                break;
            }
        }
        self.look().await?;
        self.server().stop();
        self.await_stop(Exit::Finished).await
    }

    pub(super) fn server(&self) -> &EmbeddedServer {
        self.server.as_ref().expect("a server runs")
    }

    pub(super) fn has_died(&self) -> bool {
        self.disk.state().process() != self.process
    }

    /// What it sees is of one instant.
    pub(super) async fn inspect<T: Send + 'static>(&self, question: fn(&Room) -> T) -> Vec<T> {
        until_idle().await;
        self.server().inspect(question).await
    }

    pub(super) async fn look(&mut self) -> Checked<Vec<Sighting>> {
        let sightings = Vec::from_iter(self.server().inspect(Sighting::of).await.into_iter().flatten());
        for _ in 0..self.matches.observe(self.now, &sightings, self.is_disk_sound())? {
            self.cover(Coverage::Resume);
        }
        Ok(sightings)
    }

    /// The rooms have run on for part of a frame, which can only make the loss seem greater.
    async fn crash(&mut self) -> Checked<Exit> {
        self.cover(Coverage::Crash);
        let is_resuming = |room: &Room| room.game().is_none() && room.summary().playing.is_some();
        if self.server().inspect(is_resuming).await.contains(&true) {
            self.cover(Coverage::CrashInResume);
        }
        let sightings = Vec::from_iter(self.server().inspect(Sighting::of).await.into_iter().flatten());
        self.matches.observe_dying(&sightings, self.is_disk_sound());
        Ok(Exit::Crashed)
    }

    async fn await_stop(&mut self, exit: Exit) -> Checked<Exit> {
        let deadline = self.now + STOP_TIME;
        while !self.server().has_stopped() {
            ensure!(Failure, self.now < deadline, "it does not stop");
            tokio::time::sleep(FRAME).await;
            if self.has_died() {
                break;
            }
            self.frame()?;
        }
        if self.has_died() {
            self.cover(Coverage::Crash);
            return Ok(Exit::Crashed);
        }
        self.cover(Coverage::Stop);
        if self.disk.state().files().keys().any(|path| path.starts_with(data_folder().join("rescued"))) {
            self.cover(Coverage::Rescue);
        }
        Ok(exit)
    }

    pub(super) fn audit_disk(&mut self) -> Checked {
        let disk = self.disk.state();
        self.files.check(&disk, self.server.is_some())?;
        self.matches.check(&disk.files())?;
        self.confirmed.check(&disk)
    }

    fn cut_power(&mut self) -> Checked {
        self.cover(Coverage::PowerCut);
        self.disk.state().cut_power();
        self.files.excuse_unsynced();
        self.confirmed.excuse_unsynced();
        self.matches.excuse_unsynced(&self.disk.state().files());
        self.audit_disk()
    }

    /// A host may mend the disk meanwhile, or come back after so long that the replays have expired.
    fn stay_down(&mut self) -> Checked {
        for _ in 0..=self.rng.below(20) {
            self.frame()?;
        }
        let fault = self.disk.state().fault;
        if fault.is_some() && (fault == Some(DiskFault::Stalled) || self.rng.below(2) == 0) {
            self.set_disk(None);
        } else if fault.is_none() && self.actions_left > 0 && self.rng.below(4) == 0 {
            let calls = self.rng.below(100);
            self.set_disk(Some(DiskFault::Hiccup { calls }));
        }
        if self.rng.below(12) == 0 {
            self.log("two days pass");
            self.disk.state().date += KEEP_REPLAYS * 2;
            let files = self.disk.state().files();
            for id in files.keys().filter_map(|path| match_of(path)) {
                self.matches.expire(&id, &files);
                self.files.expire(id);
            }
        }
        self.maybe_crash_within(60);
        Ok(())
    }

    fn maybe_crash_within(&mut self, calls: u32) {
        if self.restarts_left > 0 && self.actions_left > 0 && self.rng.below(5) == 0 {
            self.restarts_left -= 1;
            self.disk.state().calls_to_live = Some(self.rng.below(calls));
        }
    }

    fn dial(&mut self) {
        let now = self.now;
        if self.players.iter().all(|player| player.dials_at.is_none_or(|then| now < then)) {
            return;
        }
        let code = self.read_text("join-code").parse().ok();
        let Some(server) = &mut self.server else { return };
        for player in self.players.iter_mut().filter(|player| player.dials_at.is_some_and(|then| then <= now)) {
            server.accept(player.dial(now, code.clone()));
        }
    }

    pub(super) async fn rooms(&self) -> Vec<RoomTruth> {
        self.inspect(RoomTruth::of).await
    }
}
