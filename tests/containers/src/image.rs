//! The image under test.

use std::env;
use std::io::Write;
use std::path::Path;

use crate::docker;

#[derive(Clone)]
pub struct Image(String);

impl Image {
    /// With none, it says that the calling test is skipped. In CI that is a failure.
    pub fn under_test() -> Option<Self> {
        let image = env::var("SKULK_TEST_IMAGE").ok().map(Self);
        if image.is_none() {
            assert!(env::var("CI").unwrap_or_default().is_empty(), "CI must run the container tests: use scripts/test");
            let test = std::thread::current();
            // The test runner would hide `eprintln!`.
            _ = writeln!(std::io::stderr(), "skipped {}: run scripts/test, with Docker", test.name().unwrap_or("it"));
        }
        image
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// Runs `skulk-server replay COMMAND` on a file, which must succeed.
    #[track_caller]
    pub fn replay(&self, command: &str, file: &Path) -> String {
        let mount = format!("{}:/match.skulk:ro", file.display());
        let run = ["run", "--pull=never", "--rm", "--network=none", "--user=0", "--volume", &mount];
        docker(&[&run[..], &[self.name(), "replay", command, "/match.skulk"]].concat())
    }
}
