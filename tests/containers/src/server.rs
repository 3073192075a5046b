//! One compose project, with its own port, network and volume. Dropping it removes them all.

use std::fs;
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Image, attempt, docker, eventually, printed};

const SERVICE: &str = "skulk";

pub struct Server {
    folder: TempDir,
    project: String,
    port: u16,
}

impl Server {
    /// Starts it, and waits for its invite.
    pub fn up(image: &Image) -> Self {
        let server = Self::start(image, "");
        server.invite();
        server
    }

    /// Starts it with some keys of the service overridden, as in `user: "1000", read_only: false`.
    pub fn start(image: &Image, overrides: &str) -> Self {
        let port = free_port();
        let server = Self { folder: TempDir::new().unwrap(), project: format!("skulk-test-{port}"), port };
        let shipped = fs::read_to_string(docker_folder().join("compose.yaml")).unwrap();
        let (before, after) = shipped.split_once("\"${SKULK_PORT").expect("the compose file publishes SKULK_PORT");
        server.write("compose.yaml", &format!("{before}\"127.0.0.1:${{SKULK_PORT{after}"));
        server.set_overrides(overrides);
        server.write("settings", &format!("SKULK_IMAGE={}\nSKULK_PORT={port}\n", image.name()));
        server.compose(&["up", "--detach", "--no-build"]);
        server
    }

    /// For the next container.
    pub fn set_overrides(&self, overrides: &str) {
        self.write("overrides.yaml", &format!("services: {{{SERVICE}: {{{overrides}}}}}"));
    }

    /// `docker/copy-in FILE`
    #[track_caller]
    pub fn copy_in(&self, file: &Path) {
        printed(Command::new(docker_folder().join("copy-in")).arg(file).arg(self.container()));
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn network(&self) -> String {
        format!("{}_default", self.project)
    }

    #[track_caller]
    pub fn container(&self) -> String {
        let label = format!("label=com.docker.compose.project={}", self.project);
        docker(&["ps", "--all", "--quiet", "--filter", &label])
    }

    /// A field of `docker inspect`, such as `.State.ExitCode`.
    #[track_caller]
    pub fn inspect(&self, field: &str) -> String {
        docker(&["inspect", "--format", &format!("{{{{{field}}}}}"), &self.container()])
    }

    #[track_caller]
    pub fn compose(&self, arguments: &[&str]) -> String {
        printed(self.compose_command().args(arguments))
    }

    pub fn log(&self) -> String {
        self.compose(&["logs", "--no-color"])
    }

    /// As the log shows it.
    #[track_caller]
    pub fn invite(&self) -> String {
        let in_log = || self.log().split_whitespace().rfind(|word| word.starts_with("skulk://")).map(str::to_owned);
        eventually("the log shows the invite", in_log)
    }

    /// `docker compose exec skulk skulk-server admin ...`
    #[track_caller]
    pub fn admin(&self, arguments: &[&str]) -> String {
        self.compose(&[&["exec", "-T", SERVICE, "skulk-server", "admin"], arguments].concat())
    }

    /// The report on the only room, once it is as wanted. The server may be starting meanwhile.
    #[track_caller]
    pub fn room_when(&self, what: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let rooms = ["exec", &self.container(), "skulk-server", "admin", "rooms", "--json"];
        eventually(what, || {
            serde_json::from_str(&attempt(Command::new("docker").args(rooms)).ok()?).ok().filter(&wanted)
        })
    }

    /// Drops a level file into the volume, and makes it the level of the next match.
    pub fn choose_level(&self, name: &str, text: &str) {
        let file = self.write(&format!("{name}.toml"), text);
        docker(&["cp", file.to_str().unwrap(), &format!("{}:/data/levels/", self.container())]);
        self.admin(&["level", name]);
    }

    /// Copies the replay of a room's match out of the volume.
    #[track_caller]
    pub fn copy_replay(&self, room: &Value) -> PathBuf {
        let name = format!("{}.skulk", room["match"].as_str().expect("the room has a match"));
        let copy = self.folder.path().join(&name);
        docker(&["cp", &format!("{}:/data/replays/{name}", self.container()), copy.to_str().unwrap()]);
        copy
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    fn compose_command(&self) -> Command {
        static IS_PLUGIN: LazyLock<bool> =
            LazyLock::new(|| attempt(Command::new("docker").args(["compose", "version"])).is_ok());
        let mut compose = Command::new(if *IS_PLUGIN { "docker" } else { "docker-compose" });
        compose.args(IS_PLUGIN.then_some("compose"));
        compose.args(["--project-name", &self.project, "--project-directory"]).arg(docker_folder());
        for (flag, name) in [("--file", "compose.yaml"), ("--file", "overrides.yaml"), ("--env-file", "settings")] {
            compose.arg(flag).arg(self.folder.path().join(name));
        }
        // The developer's own settings would win over the test's.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SKULK_")) {
            compose.env_remove(name);
        }
        compose
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let (Ok(log) | Err(log)) = attempt(self.compose_command().args(["logs", "--no-color"]));
            eprintln!("The server's log:\n{log}");
        }
        _ = attempt(self.compose_command().args(["down", "--volumes", "--timeout", "0"]));
    }
}

fn docker_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docker")
}

/// It lies below the ports that the system hands out, so that it stays free while its container is down.
fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + (std::process::id() % 500 * 20 + TAKEN.fetch_add(1, Ordering::Relaxed)) as u16;
    std::iter::repeat_with(next).take(100).find(|port| UdpSocket::bind(("127.0.0.1", *port)).is_ok()).expect("a port")
}
