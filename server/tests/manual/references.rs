//! The links, paths and variables that a page names exist.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::pages::{Page, checkout};

const FOLDERS: [&str; 7] = [".ci/", "client/", "docker/", "scripts/", "server/", "shared/", "tests/"];
/// The pages tell their reader to make these, or a tool does.
const NOT_YET_MADE: [&str; 3] = ["docker/.env", "docker/compose.override.yaml", "tests/fuzz/artifacts"];

pub fn faults(page: &Page) -> Vec<String> {
    let links = page.prose().flat_map(|prose| prose.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
    let links = links.filter(|link| !link.contains("://")).map(|link| leads_somewhere(page, link));

    let paths = page.spans().filter_map(|span| span.split_whitespace().next()).filter(|word| {
        FOLDERS.iter().any(|folder| word.starts_with(folder)) && !word.contains('*') && !NOT_YET_MADE.contains(word)
    });
    let words = page.text.split(|letter: char| !matches!(letter, 'A'..='Z' | '0'..='9' | '_'));
    let variables = words.filter(|word| word.strip_prefix("SKULK_").is_some_and(|name| !name.is_empty()));
    links.chain(paths.map(exists)).chain(variables.map(is_read)).filter_map(Result::err).collect()
}

pub fn exists(path: &str) -> Result<(), String> {
    checkout().join(path).exists().then_some(()).ok_or_else(|| format!("the checkout has no `{path}`"))
}

fn leads_somewhere(page: &Page, link: &str) -> Result<(), String> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = checkout().join(Path::new(&page.path).with_file_name(file));
    let text = if file.is_empty() { Ok(page.text.clone().into_bytes()) } else { fs::read(&path) };
    let has_heading = |text: Vec<u8>| {
        let headings = str::from_utf8(&text).unwrap_or_default().lines().filter(|line| line.starts_with('#'));
        headings.map(anchor_of).any(|its| its == anchor)
    };
    let is_good = if anchor.is_empty() { path.exists() } else { text.is_ok_and(has_heading) };
    is_good.then_some(()).ok_or_else(|| format!("the link to {link} leads nowhere"))
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_'), "")
}

fn is_read(variable: &str) -> Result<(), String> {
    static CODE: LazyLock<String> = LazyLock::new(|| {
        let rust = ["client", "server/src", "server/tests/hosting", "shared", "tests"].map(|it| checkout().join(it));
        let files = rust.iter().flat_map(|folder| skulk_tests::files(folder, "rs"));
        files.chain([checkout().join("docker/compose.yaml")]).map(|file| fs::read_to_string(file).unwrap()).collect()
    });
    let is_read = CODE.contains(&format!("\"{variable}\"")) || CODE.contains(&format!("${{{variable}:"));
    is_read.then_some(()).ok_or_else(|| format!("nothing reads {variable}"))
}
