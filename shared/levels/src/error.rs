//! What is wrong with a level, and where: the file, the line, the cause and what to do.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use skulk_shared::printable;

use crate::source::Source;

/// A longer line is named, but not shown.
const LONGEST_LINE: usize = 4096;
/// A cause, a help or a note is cut to this many bytes.
const LONGEST_MESSAGE: usize = 2000;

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
    /// Counted from 1, in bytes.
    column: usize,
    /// The line and the part of it to mark, unless it is too long to show.
    shown: Option<(String, Range<usize>)>,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(Report { cause: one_line(cause), ..Report::default() }))
    }

    pub(crate) fn help(mut self, help: impl Display) -> Self {
        self.0.help = Some(one_line(help));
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
        self.0.file = Some(one_line(path.display()));
        self
    }

    /// Points at some bytes of the file's text, or at as many of them as are on one line.
    pub(crate) fn pointing(mut self, source: &Source, span: Range<usize>) -> Self {
        let at = source.text.floor_char_boundary(span.start);
        let number = source.line_of(at);
        let Range { start, end } = source.line(number);
        let line = &source.text[start..end];
        let mark = at - start..line.ceil_char_boundary(span.end.max(at) - start);
        let shown = (line.len() <= LONGEST_LINE).then(|| printable_line(line, mark));
        self.0.excerpt = Some(Excerpt { line: number, column: at - start + 1, shown });
        self.in_file(&source.path)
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

/// A message may quote a file. This keeps it from moving the cursor, forging a line or filling the screen.
pub(crate) fn one_line(message: impl Display) -> String {
    let message = message.to_string();
    let end = message.floor_char_boundary(LONGEST_MESSAGE);
    printable(&message[..end]) + if end < message.len() { "..." } else { "" }
}

/// A line that is safe to show, and where the mark is in that. The renderer turns tabs into spaces.
fn printable_line(line: &str, mark: Range<usize>) -> (String, Range<usize>) {
    let safe = |part: &str| part.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    (safe(line), safe(&line[..mark.start]).len()..safe(&line[..mark.end]).len())
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { cause, help, file, excerpt } = &*self.0;
        let help = help.as_deref();
        // With no place to point at, the renderer would still draw its margin.
        let Some(file) = file else {
            write!(f, "error: {cause}")?;
            return help.map_or(Ok(()), |help| write!(f, "\nhelp: {help}"));
        };
        let title = Group::with_title(Level::ERROR.primary_title(cause));
        let report = match excerpt {
            Some(Excerpt { line, shown: Some((text, mark)), .. }) => {
                let snippet = Snippet::source(text).path(file).line_start(*line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(mark.clone())))
            }
            Some(excerpt) => title.element(Origin::path(file).line(excerpt.line).char_column(excerpt.column)),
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
