//! The manual's pages, and the code in them. The client's test reads them with this too.

use std::path::{Path, PathBuf};

/// What stands for an invite that a page leaves out.
const INVITE: &str = "skulk://127.0.0.1:7777/main";

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub struct Page {
    /// From the root of the checkout.
    pub path: String,
    pub text: String,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let names = checkout().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let docs = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
        let read = |path| Self { text: std::fs::read_to_string(checkout().join(&path)).unwrap(), path };
        docs.chain(["README.md".to_owned()]).map(read).collect()
    }

    /// Each fenced block's language and text.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        let blocks = self.text.split("```").skip(1).step_by(2);
        blocks.filter_map(|block| block.split_once('\n')).map(|(language, text)| (language.trim(), text))
    }

    /// All that is outside those.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2)
    }

    /// What the prose has between backticks.
    pub fn spans(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(|prose| prose.split('`').skip(1).step_by(2))
    }

    /// The commands in its shell blocks.
    pub fn examples(&self) -> impl Iterator<Item = Vec<String>> {
        self.blocks().filter(|(language, _)| *language == "sh").flat_map(|(_, text)| text.lines()).flat_map(commands)
    }
}

/// The words of each command on a line, less its variables and redirections, with a value for each placeholder.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    let mut quoted = false;
    let words = line.split(|letter: char| {
        quoted ^= letter == '\'';
        letter.is_whitespace() && !quoted
    });
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take_while(|word| *word != "#"));
    let commands = words.split(|word| matches!(*word, "&&" | "|")).map(|command| {
        let words =
            command.iter().skip_while(|word| word.contains('=')).take_while(|word| !matches!(**word, "<" | ">"));
        Vec::from_iter(words.filter_map(|word| filled_in(word.trim_matches(['\'', '(', ')', '[', ']']))))
    });
    commands.filter(|words| !words.is_empty()).collect()
}

fn filled_in(word: &str) -> Option<String> {
    let is_capitals = |word: &str| word.chars().all(|letter| letter.is_ascii_uppercase());
    let value = match word.trim_end_matches("...") {
        "" => return None,
        invite if invite.starts_with("skulk://") => INVITE,
        "ADDR" | "IP:PORT" => "127.0.0.1:7777",
        "LEVEL" => "rooms",
        "SHELL" => "bash",
        word if is_capitals(word) => "1",
        word => word,
    };
    Some(value.to_owned())
}
