//! Follows a page from top to bottom in an empty folder, and runs all that needs only `skulk-server` and a shell.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::pages::{Page, checkout, commands};

const LOCAL_PROGRAMS: [&str; 4] = ["skulk-server", "mkdir", "cp", "grep"];
/// With one of these, a command would reach past the test's own server, or listen past loopback.
const REACHING_OUT: [&str; 5] = ["status", "bots", "--addr", "--listen", "--metrics"];
/// A map that was not drawn for Skulk.
const CAVE: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
    <layer name="Rocks" width="3" height="1"><data encoding="csv">1,0,0</data></layer>
    <layer name="Trees" width="3" height="1"><data encoding="csv">0,0,1</data></layer></map>"#;

pub fn faults(page: &Page) -> Vec<String> {
    let mut reader = Reader::new();
    let mut faults = Vec::new();
    let mut last = "";
    for (language, text) in page.blocks() {
        let followed = match language {
            "sh" => text.lines().try_for_each(|line| reader.enter(line)),
            "text" if last == "sh" => text.lines().try_for_each(|line| reader.has_seen(line.trim())),
            "toml" => reader.save_and_try(text),
            _ => Ok(()),
        };
        faults.extend(followed.err());
        last = language;
    }
    faults
}

struct Reader {
    home: TempDir,
    printed: String,
    servers: Vec<Child>,
}

impl Reader {
    /// With what the pages say that their reader has: a Tiled map, and a server's replay of a bug.
    fn new() -> Self {
        let reader = Self { home: TempDir::new().unwrap(), printed: String::new(), servers: Vec::new() };
        reader.write("cave.tmx", CAVE.as_bytes());
        let bug = fs::read(checkout().join("tests/scenarios/bugs/no-search.skulk")).unwrap();
        for name in ["data/replays/live.skulk", "no-search.skulk", "THE-LAST-FILE-LISTED"] {
            reader.write(name, &bug);
        }
        reader
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    fn enter(&mut self, line: &str) -> Result<(), String> {
        let commands = commands(line);
        let is_local = |words: &Vec<String>| {
            LOCAL_PROGRAMS.contains(&&*words[0]) && !words.iter().any(|word| REACHING_OUT.contains(&&**word))
        };
        let Some(first) = commands.first().filter(|_| commands.iter().all(is_local)) else { return Ok(()) };
        // The reader is in a checkout, but must not write to this one.
        for name in commands.iter().flatten().filter(|word| word.starts_with("tests/")) {
            if let Ok(bytes) = fs::read(checkout().join(name)) {
                self.write(name, &bytes);
            }
        }
        let serves = first[0] == "skulk-server" && first.get(1).is_none_or(|it| it == "serve" || it.starts_with("--"));
        if serves { self.serve(line) } else { self.run(line) }
    }

    fn run(&mut self, line: &str) -> Result<(), String> {
        let output = self.shell(line).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        self.printed += &printed;
        output.status.success().then_some(()).ok_or_else(|| format!("`{line}`: {}\n{printed}", output.status))
    }

    /// It runs on to the end of the page, as if in another terminal.
    fn serve(&mut self, line: &str) -> Result<(), String> {
        let mut server =
            self.shell(&format!("exec {line}")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let answer = BufReader::new(server.stdout.take().unwrap()).lines().next();
        self.servers.push(server);
        answer.map(drop).ok_or_else(|| format!("`{line}` does not start"))
    }

    fn has_seen(&self, line: &str) -> Result<(), String> {
        self.printed.contains(line).then_some(()).ok_or_else(|| format!("nothing above it prints `{line}`"))
    }

    /// A scenario must pass, and a level must give no warning.
    fn save_and_try(&mut self, level: &str) -> Result<(), String> {
        self.write("example.toml", level.as_bytes());
        let command = if level.contains("[[expect]]") { "simulate" } else { "level check" };
        let before = self.printed.len();
        self.run(&format!("skulk-server {command} example.toml"))?;
        let printed = &self.printed[before..];
        if printed.contains("warning") { Err(printed.to_owned()) } else { Ok(()) }
    }

    fn shell(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_skulk-server")).parent().unwrap();
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", line]).current_dir(&self.home).stdin(Stdio::null()).env_clear();
        shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        shell.env("HOME", self.home.path()).env("SKULK_DATA", "data").env("SKULK_LISTEN", "127.0.0.1:0");
        shell
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        for server in &mut self.servers {
            _ = server.kill().and_then(|()| server.wait());
        }
    }
}
