//! How a command ends: an exit status, and one message that names the cause.

use std::fmt::Display;
use std::process::ExitCode;

pub type Done<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// A lost match too.
    Fine = 0,
    /// An expectation, a hash or a cut replay; a server that is silent or refuses.
    CheckFailed = 1,
    /// Bad usage, or a bad file.
    BadInput = 2,
    /// A replay cannot be verified or recorded anew, since it is from other rules or a later release.
    OtherRules = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Any error turns into one with `?`, as [`Exit::BadInput`]. Add to its message with [`anyhow::Context`].
#[derive(Debug)]
pub struct Failure {
    exit: Exit,
    /// None when all has been said.
    message: Option<String>,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: Some(format!("{message:#}")) }
    }

    /// Ends the command with nothing more to say.
    pub fn silent(exit: Exit) -> Self {
        Self { exit, message: None }
    }

    /// Reports each failure as it comes, and ends with the lowest status among them: for a command on several files.
    pub fn gather(each: impl IntoIterator<Item = Done>) -> Done {
        Self::lowest(each.into_iter().filter_map(Result::err).map(Self::report))
    }

    /// The same, for failures that have been reported.
    pub fn lowest(exits: impl IntoIterator<Item = Exit>) -> Done {
        exits.into_iter().filter(|exit| *exit != Exit::Fine).min().map_or(Ok(()), |exit| Err(Self::silent(exit)))
    }

    /// Prints the message. One that already opens with `error:`, as a level's does, is left as it is.
    pub fn report(self) -> Exit {
        if let Some(message) = self.message {
            let heading = if message.starts_with("error: ") { "" } else { "error: " };
            super::output::remark(format_args!("{heading}{message}"));
        }
        self.exit
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(Exit::BadInput, error.into())
    }
}
