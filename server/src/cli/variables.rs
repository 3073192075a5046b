//! Environment variables, as people write them in a Compose file, a unit file or `docker run --env-file`.
//!
//! A blank one is unset. Spaces and quotes round a value are no part of it, and an error names the variable.

use std::ffi::{OsStr, OsString};

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, Command, Error};

pub fn get(name: impl AsRef<OsStr>) -> Option<OsString> {
    std::env::var_os(name).map(|value| unquoted(&value).to_owned()).filter(|value| !value.is_empty())
}

/// Keeps a command's flags from reading the variables that are blank.
pub fn without_blanks(command: Command) -> Command {
    let is_blank = |name| std::env::var_os(name).is_some_and(|value| unquoted(&value).is_empty());
    command.mut_args(|arg| if arg.get_env().map(OsStr::to_owned).is_some_and(is_blank) { arg.env(None) } else { arg })
}

fn unquoted(value: &OsStr) -> &OsStr {
    let Some(text) = value.to_str().map(str::trim) else { return value };
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or(text).trim().as_ref()
}

/// The parser of a flag that a variable can stand for.
#[derive(Clone)]
pub struct Variable<P>(pub P);

impl<P: TypedValueParser> TypedValueParser for Variable<P> {
    type Value = P::Value;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<P::Value, Error> {
        self.0.parse_ref(command, arg, value)
    }

    fn parse_ref_(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
        source: ValueSource,
    ) -> Result<P::Value, Error> {
        let Some(name) = arg.and_then(Arg::get_env).filter(|_| source == ValueSource::EnvVariable) else {
            return self.parse_ref(command, arg, value);
        };
        self.parse_ref(command, arg, unquoted(value)).map_err(|error| {
            let cause = error.render().to_string();
            Error::raw(ErrorKind::InvalidValue, format!("{}: {}", name.display(), cause.trim_start_matches("error: ")))
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
