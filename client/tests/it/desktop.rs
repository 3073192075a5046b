//! The real executable in a real window under Xvfb, worked with `xdotool`.
//!
//! Each [`Window`] has a display of its own, so that windows never compete for the keyboard. What it shows is read
//! from its log. Set `SKULK_SCREENSHOTS` to a folder to keep pictures, which takes ImageMagick.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use skulk::Shown;

use crate::player::{PATIENCE, Player};

/// It is ended when dropped.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Display {
    name: String,
    server: Process,
}

impl Display {
    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]);
        let mut server =
            xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Process).expect("Xvfb is installed");
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        Self { name: format!(":{number}"), server }
    }

    /// A program that will run on this display.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY");
        command
    }
}

pub struct Window {
    client: Process,
    display: Display,
    shown: Arc<Mutex<Shown>>,
}

impl Window {
    /// Runs `skulk` with these arguments, and gives its window the keyboard.
    pub fn open(data: &Path, arguments: &[&str]) -> Self {
        Self::open_with(data, arguments, &[])
    }

    pub fn open_with(data: &Path, arguments: &[&str], variables: &[(&str, &Path)]) -> Self {
        let display = Display::start();
        // Under `nohup` the game would inherit an ignored SIGHUP, and rightly go on ignoring it.
        let mut skulk = display.command("env");
        skulk.args(["--default-signal=HUP", env!("CARGO_BIN_EXE_skulk")]);
        skulk.envs(variables.iter().copied());
        skulk.args(arguments).arg("--data").arg(data).env("RUST_LOG", "skulk::shown=debug").env("NO_COLOR", "1");
        let mut client = Process(skulk.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());

        let log = BufReader::new(client.0.stderr.take().unwrap());
        let shown = Arc::<Mutex<Shown>>::default();
        let latest = shown.clone();
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                match line.split_once("skulk::shown: ") {
                    Some((_, json)) => _ = serde_json::from_str(json).map(|shown| *latest.lock().unwrap() = shown),
                    None => eprintln!("skulk: {line}"),
                }
            }
        });

        let mut window = Self { client, display, shown };
        window.wait_until("the window draws", |shown| !shown.screen.is_empty());
        window.xdotool(&["search", "--sync", "--onlyvisible", "--name", "^Skulk$", "windowfocus", "--sync"]);
        window
    }

    fn xdotool(&self, arguments: &[&str]) {
        let status = self.display.command("xdotool").args(arguments).status().expect("xdotool is installed");
        assert!(status.success(), "xdotool {arguments:?} failed");
    }

    /// Keys have X11's names: `d`, `Return`, `Escape`.
    pub fn press(&self, key: &str) {
        self.xdotool(&["key", key]);
    }

    /// Holds a key down for as long as `during` runs.
    pub fn holding<T>(&mut self, key: &str, during: impl FnOnce(&mut Self) -> T) -> T {
        self.xdotool(&["keydown", key]);
        let result = during(self);
        self.xdotool(&["keyup", key]);
        result
    }

    pub fn type_text(&self, text: &str) {
        self.xdotool(&["type", "--", text]);
    }

    pub fn hands(&self) -> Hands {
        let xdotool = self.display.command("xdotool").arg("-").stdin(Stdio::piped()).spawn().map(Process).unwrap();
        Hands { xdotool, held: BTreeSet::new(), cursor: [0; 2] }
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.xdotool(&["getwindowfocus", "windowsize", "--sync", &width.to_string(), &height.to_string()]);
    }

    pub fn shown(&self) -> Shown {
        self.shown.lock().unwrap().clone()
    }

    pub fn screenshot(&self, name: &str) {
        self.screenshot_meanwhile(name).into_iter().for_each(|taking| taking.join().unwrap());
    }

    pub fn screenshot_meanwhile(&self, name: &str) -> Option<std::thread::JoinHandle<()>> {
        let file = Path::new(&std::env::var_os("SKULK_SCREENSHOTS")?).join(format!("{name}.png"));
        let mut import = self.display.command("import");
        import.args(["-silent", "-window", "Skulk"]).arg(file);
        Some(std::thread::spawn(move || assert!(import.status().unwrap().success())))
    }

    /// The first line of standard output, which for `skulk host` is the invite.
    pub fn first_line(&mut self) -> String {
        BufReader::new(self.client.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
    }

    /// Signals have `kill`'s names: `TERM`, `HUP`.
    pub fn signal(&self, name: &str) {
        self.client.signal(name);
    }

    /// Ends the X server under the window.
    pub fn end_display(&self) {
        self.display.server.signal("TERM");
    }

    pub fn exit_status(mut self) -> Option<i32> {
        let deadline = Instant::now() + PATIENCE;
        while self.client.0.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the client did not end");
            std::thread::sleep(Duration::from_millis(20));
        }
        self.client.0.wait().unwrap().code()
    }
}

impl Player for Window {
    fn look(&mut self) -> Shown {
        std::thread::sleep(Duration::from_millis(20));
        assert_eq!(self.client.0.try_wait().unwrap(), None, "the client has ended");
        self.shown()
    }

    fn click_at(&mut self, place: [f32; 2]) {
        let [x, y] = place.map(|pixels| pixels.round().to_string());
        // With no window manager, the window is at the top left of its display.
        self.xdotool(&["mousemove", &x, &y, "click", "1"]);
    }
}

/// A keyboard and a mouse that answer at once, through one `xdotool` that keeps running.
pub struct Hands {
    xdotool: Process,
    held: BTreeSet<&'static str>,
    cursor: [i32; 2],
}

impl Hands {
    /// The left mouse button, which is held like a key.
    pub const BUTTON: &str = "1";

    pub fn hold(&mut self, key: &'static str, is_down: bool) {
        if if is_down { self.held.insert(key) } else { self.held.remove(key) } {
            let device = if key == Self::BUTTON { "mouse" } else { "key" };
            let stroke = if is_down { "down" } else { "up" };
            let delay = if key == Self::BUTTON { "" } else { "--delay 0" };
            self.say(&format!("{device}{stroke} {delay} {key}"));
        }
    }

    pub fn let_go(&mut self) {
        self.held.clone().into_iter().for_each(|key| self.hold(key, false));
    }

    pub fn point(&mut self, place: [f32; 2]) {
        let cursor @ [x, y] = place.map(|pixels| pixels as i32);
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            self.say(&format!("mousemove {x} {y}"));
        }
    }

    fn say(&mut self, command: &str) {
        self.xdotool.0.stdin.as_ref().unwrap().write_all(format!("{command}\n").as_bytes()).unwrap();
    }
}
