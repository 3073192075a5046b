//! What is wrong with a level, and where: the file, the line, the cause and what to do.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use skulk_shared::printable;

/// A longer line is named, but not shown.
const LONGEST_LINE: usize = 4096;

/// It prints as a compiler's error does, and so opens with `error:`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Report>);

#[derive(Clone, Default, PartialEq, Eq)]
struct Report {
    cause: String,
    help: Option<String>,
    file: Option<String>,
    excerpt: Option<Excerpt>,
}

#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    text: String,
    mark: Range<usize>,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(Report { cause: cause.to_string(), ..Report::default() }))
    }

    pub(crate) fn help(mut self, help: impl Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Suggests the choice that `word` is a slip for, or else lists them all.
    pub(crate) fn suggest<S: AsRef<str>>(self, word: &str, choices: impl IntoIterator<Item = S>) -> Self {
        let choices: Vec<_> = choices.into_iter().map(|choice| choice.as_ref().to_owned()).collect();
        let word: String = word.chars().take(32).flat_map(char::to_lowercase).collect();
        let slips = choices.iter().map(|choice| (strsim::osa_distance(&word, choice), choice));
        match slips.min().filter(|(slips, _)| *slips <= (word.chars().count() / 3).max(1)) {
            Some((_, choice)) => self.help(format_args!("did you mean `{choice}`?")),
            None if choices.is_empty() => self,
            None => self.help(format_args!("use one of: {}", choices[..choices.len().min(80)].join(", "))),
        }
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(path.display().to_string());
        self
    }

    /// Points at some bytes of the file's text, or at as many of them as are on one line.
    pub(crate) fn pointing(mut self, text: &str, span: Range<usize>) -> Self {
        let at = text.floor_char_boundary(span.start);
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        self.0.excerpt = Some(Excerpt {
            line: text[..start].bytes().filter(|byte| *byte == b'\n').count() + 1,
            mark: (at - start).min(line.len())..line.ceil_char_boundary(span.end.max(at) - start),
            text: line.to_owned(),
        });
        self
    }

    /// The cause alone, on one line.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { cause, help, file, excerpt } = &*self.0;
        let help = help.as_deref().map(printable);
        // With no place to point at, the renderer would still draw its margin.
        let Some(file) = file else {
            write!(f, "error: {}", printable(cause))?;
            return help.map_or(Ok(()), |help| write!(f, "\nhelp: {help}"));
        };
        let title = Group::with_title(Level::ERROR.primary_title(cause));
        let report = match excerpt {
            Some(Excerpt { line, text, mark }) if text.len() <= LONGEST_LINE => {
                let snippet = Snippet::source(text).path(file).line_start(*line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(mark.clone())))
            }
            Some(excerpt) => title.element(Origin::path(file).line(excerpt.line)),
            None => title.element(Origin::path(file)),
        };
        f.write_str(&Renderer::plain().render(&[report.elements(help.map(|help| Level::HELP.message(help)))]))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
