//! A promise that the server broke.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    LostPlay,
    DestroyedFile,
    FalseStatus,
    WrongPicture,
    /// A panic, or a server that does not start, stop or let its players in when nothing hinders it.
    Failure,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Violation {
    pub kind: Kind,
    pub detail: String,
}

pub type Checked<T = ()> = Result<T, Violation>;

impl Kind {
    pub fn because(self, detail: impl ToString) -> Violation {
        Violation { kind: self, detail: detail.to_string() }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.detail)
    }
}

/// Returns a violation of this kind unless the condition holds.
macro_rules! ensure {
    ($kind:ident, $condition:expr, $($detail:tt)+) => {
        if !$condition {
            return Err($crate::violation::Kind::$kind.because(format_args!($($detail)+)));
        }
    };
}
pub(crate) use ensure;
