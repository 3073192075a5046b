//! A server process on a data folder of its own.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use skulk_protocol::Invite;
use skulk_tests::party::PATIENCE;
use tempfile::TempDir;

/// A level that nobody wins or loses.
pub const HALL: &str = "map = 'P........'";

/// The program, with none of this machine's own settings.
pub fn program(data: &Path) -> Command {
    program_under("", data)
}

/// The same, as the last argument of a command such as `nohup`.
fn program_under(wrapper: &str, data: &Path) -> Command {
    let mut words = wrapper.split_whitespace().map(PathBuf::from).chain([assert_cmd::cargo::cargo_bin("skulk-server")]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    for (name, _) in std::env::vars_os() {
        if ["SKULK_", "AGONES_", "RUST_LOG"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    command.env("SKULK_DATA", data).env("SKULK_LISTEN", "127.0.0.1:0");
    command
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[track_caller]
pub fn succeeds(output: Output) -> String {
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout)
}

/// It ends with this status, and besides its log, one line that holds these words.
#[track_caller]
pub fn fails(output: Output, status: i32, words: &str) {
    let message = text(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(
        message.contains(words) && message.lines().filter(|line| !line.contains(" INFO ")).count() == 1,
        "{message}"
    );
}

#[track_caller]
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let end = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < end, "it did not happen");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// It is killed when it is dropped.
pub struct Process(pub Child);

impl Process {
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn exit(&mut self) -> ExitStatus {
        eventually(|| self.0.try_wait().unwrap())
    }

    pub fn kill(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Served {
    pub process: Process,
    pub invite: Invite,
    folder: TempDir,
}

impl Served {
    /// On the level `hall`, unless the variables say otherwise.
    pub fn start(variables: &[(&str, &str)]) -> Self {
        Self::start_on(|_| (), variables)
    }

    pub fn start_on(prepare: impl FnOnce(&Path), variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        std::fs::create_dir_all(data.join("levels")).unwrap();
        std::fs::write(data.join("levels/hall.toml"), HALL).unwrap();
        prepare(&data);
        let mut process = launch("", folder.path(), variables);
        Self { invite: first_line(&mut process, folder.path()), process, folder }
    }

    /// Starts it again on the same folder and port, without waiting for it.
    pub fn relaunch(&mut self) {
        self.process.kill();
        self.process = launch("", self.folder.path(), &[("SKULK_LISTEN", &self.invite.address())]);
    }

    pub fn restart(&mut self) {
        self.launch_under("");
    }

    /// Restarts it as the last argument of a command such as `nohup`.
    pub fn launch_under(&mut self, wrapper: &str) {
        self.process.kill();
        self.process = launch(wrapper, self.folder.path(), &[("SKULK_LISTEN", &self.invite.address())]);
        self.invite = first_line(&mut self.process, self.folder.path());
    }

    #[track_caller]
    pub fn until_logged(&self, words: &str) {
        eventually(|| self.log().contains(words).then_some(()));
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        program(&self.data()).args(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let lines = succeeds(self.run(&[arguments, &["--json"]].concat()));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The first room.
    pub fn room(&self) -> Value {
        self.json(&["admin", "rooms"]).remove(0)
    }

    pub fn replay(&self, room: &Value) -> PathBuf {
        self.data().join(format!("replays/{}.skulk", room["match"].as_str().unwrap()))
    }

    /// For a server with `SKULK_METRICS` and a JSON log.
    pub fn metric(&self, name: &str) -> f64 {
        let line = self.log().lines().find(|line| line.contains("serving metrics")).unwrap().to_owned();
        let address = serde_json::from_str::<Value>(&line).unwrap()["address"].take();
        let mut stream = TcpStream::connect(address.as_str().unwrap()).unwrap();
        let mut page = String::new();
        stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        assert!(page.starts_with("HTTP/1.1 200") && page.ends_with("# EOF\n"), "{page}");
        page.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).expect(&page)
    }
}

pub const WITH_METRICS: [(&str, &str); 2] = [("SKULK_METRICS", "127.0.0.1:0"), ("SKULK_LOG", "json")];

fn launch(wrapper: &str, folder: &Path, variables: &[(&str, &str)]) -> Process {
    let log = File::options().append(true).create(true).open(folder.join("log")).unwrap();
    let mut command = program_under(wrapper, &folder.join("data"));
    command.env("SKULK_LEVEL", "hall").envs(variables.iter().copied());
    Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap())
}

fn first_line(process: &mut Process, folder: &Path) -> Invite {
    let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next();
    line.unwrap_or_else(|| panic!("{:?}", std::fs::read_to_string(folder.join("log")))).unwrap().parse().unwrap()
}
