//! A server in a child process, which tells what it has used whenever it is asked.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use skulk_protocol::Invite;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    Skulk,
    Quinn,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: usize,
}

pub struct Subject {
    pub invite: Invite,
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Subject {
    pub fn start(kind: Kind, core: Option<usize>) -> Result<Self> {
        let kind = clap::ValueEnum::to_possible_value(&kind).context("every kind has a name")?;
        let program = std::env::current_exe()?;
        let mut command = Command::new(if core.is_some() { "taskset".as_ref() } else { program.as_os_str() });
        if let Some(core) = core {
            command.args(["--cpu-list", &core.to_string()]).arg(&program);
        }
        let mut child =
            command.args(["subject", kind.get_name()]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut answers = BufReader::new(child.stdout.take().context("it is piped")?).lines();
        Ok(Self { invite: answers.next().context("the server did not start")??.parse()?, child, answers })
    }

    pub fn usage(&mut self) -> Result<Usage> {
        writeln!(self.child.stdin.as_mut().context("it is piped")?)?;
        Ok(serde_json::from_str(&self.answers.next().context("the server stopped")??)?)
    }
}

/// The end of its input stops it.
impl Drop for Subject {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

/// The child's side.
pub fn serve(kind: Kind) -> Result<()> {
    match kind {
        Kind::Skulk => {
            let data = tempfile::tempdir()?;
            let server = skulk_host::start(super::standard_settings(data.path()))?;
            answer(&server.invite())
        }
        Kind::Quinn => {
            let runtime = tokio::runtime::Runtime::new()?;
            answer(&runtime.block_on(async { super::bare::serve() })?)
        }
    }
}

fn answer(invite: &Invite) -> Result<()> {
    println!("{invite}");
    for _ in std::io::stdin().lines() {
        let memory = memory_stats::memory_stats().context("this system does not tell")?.physical_mem;
        println!("{}", serde_json::json!(Usage { cpu: cpu_time::ProcessTime::now().as_duration(), memory }));
    }
    Ok(())
}
