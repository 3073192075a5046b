//! One run. Each server process has a runtime of its own, whose clock moves only when all its tasks wait.

mod acting;
mod process;
mod settling;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::time::{Duration, Instant, SystemTime};

use skulk_host::Settings;
use skulk_host::test_hooks::EmbeddedServer;
use skulk_shared::{Rng, Seed};
use strum::{EnumIter, IntoEnumIterator};

use crate::actions::{LEVELS, Mix};
use crate::audit::{FileAudit, MatchAudit, SettingsAudit, data_folder, match_of};
use crate::caller::Caller;
use crate::disk::{ProcessId, SimulatedDisk};
use crate::network::Line;
use crate::player::Player;
use crate::violation::{Checked, Kind, ensure};

/// Each client's frame, and so the step in which packets move.
const FRAME: Duration = Duration::from_millis(25);
/// A server tries the disk again every 2 s, so after this long it has noticed a fault, or caught up from one.
const NOTICE_TIME: Duration = Duration::from_millis(2200);
const KEEP_REPLAYS: Duration = Duration::from_secs(24 * 60 * 60);
/// When each run starts, from 1970.
const START_DATE: Duration = Duration::from_secs(1_800_000_000);

/// A mistake that a server might make, put in at its edge to show that the checks catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlantedFault {
    WritesLate,
    ForgetsSeatings,
    NeverSyncs,
    TruncatesOnOpen,
    ConfirmsUnsavedBans,
    StatusHidesTheDisk,
    StatusMiscounts,
    CutsDownloads,
    DropsLobbies,
    DropsNews,
}

/// What runs must do now and then, or their checks would prove little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub enum Coverage {
    Crash,
    CrashInStart,
    CrashInResume,
    Stop,
    PowerCut,
    Resume,
    Rescue,
    BitFlip,
    Download,
    ConfirmedSetting,
    StatusOnSoundDisk,
    StatusOnUnusableDisk,
    LobbyCompared,
    WorldCompared,
}

impl Coverage {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    pub coverage: BTreeMap<Coverage, u64>,
    /// Of every replay and seating that the run left.
    digest: u64,
}

struct Run {
    planted: Option<PlantedFault>,
    rng: Rng,
    began: Instant,
    now: Instant,
    settings: Settings,
    disk: SimulatedDisk,
    /// When a fault of the disk last began or ended.
    disk_changed_at: Option<Instant>,
    /// The server's, or the last one's.
    process: ProcessId,
    server: Option<EmbeddedServer>,
    players: Vec<Player>,
    callers: Vec<Caller>,
    /// The lines that their clients have let go of, and the server has not; and whether each was a spectator's.
    left_lines: Vec<(Line, bool)>,
    mix: Mix,
    actions_left: u32,
    next_action: Instant,
    restarts_left: u32,
    files: FileAudit,
    matches: MatchAudit,
    confirmed: SettingsAudit,
    coverage: BTreeMap<Coverage, u64>,
}

thread_local! {
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
}

pub fn simulate(seed: Seed, planted: Option<PlantedFault>) -> Checked<Report> {
    // A runtime hides the panics of its tasks.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            HAS_PANICKED.set(true);
            usual(panic);
        }));
    });
    HAS_PANICKED.set(false);
    let report = catch_unwind(AssertUnwindSafe(|| Run::new(seed, planted).play()));
    ensure!(Failure, !HAS_PANICKED.get(), "something panicked");
    report.unwrap_or_else(|_| Err(Kind::Failure.because("the run was cut short")))
}

impl Run {
    fn new(seed: Seed, planted: Option<PlantedFault>) -> Self {
        let mut rng = Rng::new(seed, "run", 0);
        let now = Instant::now();
        let disk = SimulatedDisk::new(Rng::new(seed, "disk", 0), planted);
        disk.state().date = SystemTime::UNIX_EPOCH + START_DATE;
        let settings = Settings {
            level: rng.pick(&LEVELS).unwrap().to_string(),
            autostart: rng.below(8) > 0,
            public: rng.below(4) == 0,
            keep_replays: Some(KEEP_REPLAYS),
            ..Settings::dedicated(data_folder())
        };
        let mut run = Self {
            planted,
            began: now,
            now,
            settings,
            disk,
            disk_changed_at: None,
            process: ProcessId::default(),
            server: None,
            players: Vec::new(),
            callers: Vec::new(),
            left_lines: Vec::new(),
            mix: Mix::new(&mut rng),
            actions_left: 6 + rng.below(20),
            next_action: now + Duration::from_millis(rng.below(2500).into()),
            // A server gives a match up at its fifth failure to resume it.
            restarts_left: 4,
            files: FileAudit::default(),
            matches: MatchAudit::default(),
            confirmed: SettingsAudit::default(),
            coverage: BTreeMap::new(),
            rng,
        };
        run.add_player();
        run
    }

    fn play(mut self) -> Checked<Report> {
        while self.run_process()?.is_continue() {}
        let files = self.disk.state().files();
        self.matches.verify(&files)?;
        let mut digest = DefaultHasher::new();
        files.iter().filter(|(path, _)| match_of(path).is_some()).for_each(|file| file.hash(&mut digest));
        Ok(Report { coverage: self.coverage, digest: digest.finish() })
    }

    /// Time passes for the clients and the network.
    fn frame(&mut self) -> Checked {
        self.now += FRAME;
        self.disk.state().date += FRAME;
        let now = self.now;
        for player in &mut self.players {
            if let Some(line) = player.frame(now, self.planted)? {
                self.left_lines.push((line, player.spectates));
            }
            for download in std::mem::take(&mut player.downloads) {
                self.matches.check_download(&download)?;
                *self.coverage.entry(Coverage::Download).or_default() += 1;
            }
        }
        let is_disk_well = self.disk.state().fault.is_none();
        for caller in &mut self.callers {
            let was_unhindered = is_disk_well && self.disk_changed_at.is_none_or(|then| then < caller.called_at);
            if let Some(answer) = caller.frame(now)
                && self.confirmed.answered(caller, &answer, was_unhindered)
            {
                *self.coverage.entry(Coverage::ConfirmedSetting).or_default() += 1;
            }
        }
        self.carry();
        self.callers.retain(|caller| caller.line.is_held() || caller.line.is_delivering(now));
        self.left_lines.retain(|(line, _)| line.is_held());
        Ok(())
    }

    fn carry(&mut self) {
        let now = self.now;
        self.lines().for_each(|line| line.carry(now));
    }

    fn lines(&mut self) -> impl Iterator<Item = &mut Line> {
        let players = self.players.iter_mut().filter_map(|player| player.line.as_mut());
        let callers = self.callers.iter_mut().map(|caller| &mut caller.line);
        players.chain(callers).chain(self.left_lines.iter_mut().map(|(line, _)| line))
    }

    /// The disk has been as it is for long enough that the server knows.
    fn is_disk_steady(&self) -> bool {
        self.disk_changed_at.is_none_or(|then| self.now >= then + NOTICE_TIME)
    }

    fn is_disk_sound(&self) -> bool {
        self.is_disk_steady() && self.disk.state().fault.is_none()
    }

    fn read_text(&self, name: &str) -> String {
        let disk = self.disk.state();
        String::from_utf8_lossy(disk.read(&data_folder().join(name)).unwrap_or_default()).trim().to_owned()
    }

    fn new_rng(&mut self) -> Rng {
        Rng::new(Seed(self.rng.below(u32::MAX).into()), "part", 0)
    }

    fn cover(&mut self, what: Coverage) {
        self.log(what);
        *self.coverage.entry(what).or_default() += 1;
    }

    fn log(&self, what: impl std::fmt::Debug) {
        tracing::info!("== {:.3} s: {what:?}", (self.now - self.began).as_secs_f32());
    }
}
