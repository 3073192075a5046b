//! `simulate` and `replay`, run as a tester runs them.

mod files;
mod replay;
mod scenarios;
mod simulate;
mod terminal;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

/// A guard at a post sees a thief walk up, howls to a second one, and brings the thief down.
const AMBUSH: &str = "
name = 'Ambush'
seed = 7
seconds = 20
map = '''
##############
#P...........#
#............#
##############
'''
[[npc]]
kind = 'guard'
name = 'Otto'
at = [9, 1]
facing = 180
route = [[9, 1]]
[[npc]]
kind = 'guard'
name = 'Pia'
at = [12, 2]
facing = 0
route = [[12, 2]]
[kinds.guard]
rest_chance = 0
interact_chance = 0
inspect_chance = 0
[[do]]
walk = [4, 1]
";

/// A folder to work in, which holds `ambush.toml` and its replay, `a.skulk`.
struct Workspace(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Workspace {
    fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("ambush.toml", AMBUSH);
        workspace.ok("simulate ambush.toml --record a.skulk");
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn copy_sample(&self, name: &str) {
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples").join(name), self.path(name))
            .unwrap();
    }

    fn run(&self, arguments: &str) -> Ran {
        let mut command = std::process::Command::new(assert_cmd::cargo::cargo_bin("skulk-server"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{arguments}: {err}");
        Ran { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let Ran { status, out, err } = self.run(arguments);
        assert_eq!(status, 0, "{arguments}: {out}{err}");
        out
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Vec<Value> {
        self.ok(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, wanted: i32, saying: &str) {
        let Ran { status, err, .. } = self.run(arguments);
        assert!(status == wanted && err.contains(saying), "{arguments}: exit {status}, {err}");
    }
}

#[test]
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Workspace::new().ok(&format!("completions {shell}")).contains("rebase"), "{shell}");
    }
}
