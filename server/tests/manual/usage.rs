//! Each command on a page is good usage: the real parser takes it, or what it names exists.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use clap::error::ErrorKind;
use serde_json::Value;

use crate::pages::{Page, checkout, commands};
use crate::references::exists;

type Verdict = Result<(), String>;

/// Not Skulk's, and with nothing of Skulk's to check in their arguments.
const PLAIN_PROGRAMS: [&str; 10] = ["cp", "echo", "git", "grep", "mkdir", "source", "tar", "curl", "sudo", "export"];
const COMPOSE_COMMANDS: [&str; 10] = ["cp", "create", "down", "exec", "logs", "ps", "restart", "start", "stop", "up"];

pub fn faults(page: &Page) -> Vec<String> {
    let examples = page.examples().map(|words| (words, example as fn(&[&str]) -> Verdict));
    let mentions = page.spans().flat_map(commands).map(|words| (words, mention as _));
    let faults = examples.chain(mentions).filter_map(|(words, check)| {
        let why = check(&Vec::from_iter(words.iter().map(String::as_str))).err()?;
        Some(format!("`{}`: {why}", words.join(" ")))
    });
    faults.collect()
}

/// Every command of `skulk-server`, with the words that lead to it.
pub fn subcommands() -> Vec<(Vec<String>, clap::Command)> {
    let mut found = vec![(Vec::new(), skulk_server::cli::command())];
    let mut next = 0;
    while let Some((path, command)) = found.get(next).cloned() {
        let within = |inner: &clap::Command| ([&path[..], &[inner.get_name().to_owned()]].concat(), inner.clone());
        found.extend(command.get_subcommands().map(within));
        next += 1;
    }
    found
}

/// A whole command, from a shell block.
fn example(words: &[&str]) -> Verdict {
    match words {
        ["skulk-server", ..] => parse(words).map_err(|error| error.to_string()),
        // The client's test has these.
        ["skulk", ..] => Ok(()),
        ["cargo", ..] => cargo(words),
        ["docker", "compose", rest @ ..] => compose(rest),
        ["cd", folder] => exists(folder),
        ["kubectl", ..] => after("-f", words).map_or(Ok(()), exists),
        // The hosting guide works in `docker/`.
        [script, ..] if script.contains('/') => {
            exists(script).or_else(|why| exists(&format!("docker/{script}")).or(Err(why)))
        }
        [program, ..] if PLAIN_PROGRAMS.contains(program) => Ok(()),
        _ => Err(format!("this test does not know how to check `{}`", words[0])),
    }
}

/// From the prose, which may leave out the first words of a command, and the last.
fn mention(words: &[&str]) -> Verdict {
    match words {
        ["skulk-server", ..] => parse_start(words),
        ["cargo", ..] | ["docker", "compose", _, ..] => example(words),
        [flag, ..] if flag.len() > 2 && flag.starts_with("--") => is_a_flag(flag),
        [first, _, ..] => {
            let named = subcommands().into_iter().filter(|(_, command)| command.get_name() == *first);
            let readings = named.map(|(path, _)| {
                let start = ["skulk-server"].into_iter().chain(path.iter().map(String::as_str));
                parse_start(&Vec::from_iter(start.chain(words[1..].iter().copied())))
            });
            readings.reduce(Result::or).unwrap_or(Ok(()))
        }
        _ => Ok(()),
    }
}

fn parse(words: &[&str]) -> Result<(), clap::Error> {
    match skulk_server::cli::command().try_get_matches_from(words) {
        Err(error) if error.use_stderr() => Err(error),
        _ => Ok(()),
    }
}

fn parse_start(words: &[&str]) -> Verdict {
    use ErrorKind::{DisplayHelpOnMissingArgumentOrSubcommand, MissingRequiredArgument, MissingSubcommand};
    parse(words).or_else(|error| match error.kind() {
        MissingRequiredArgument | MissingSubcommand | DisplayHelpOnMissingArgumentOrSubcommand => Ok(()),
        _ => Err(error.to_string()),
    })
}

/// The server has it, the game declares it, or some page shows it in a command of another program.
fn is_a_flag(flag: &str) -> Verdict {
    let has_it = |command: &clap::Command| command.get_arguments().any(|it| it.get_long() == flag.strip_prefix("--"));
    let shows_it = |page: &Page| {
        let mut commands = page.spans().flat_map(commands).chain(page.examples());
        commands.any(|words| words[1..].iter().any(|word| word == flag))
    };
    let is_known = ["--help", "--version"].contains(&flag)
        || subcommands().iter().any(|(_, command)| has_it(command))
        || fs::read_to_string(checkout().join("client/src/cli.rs")).unwrap().contains(&format!(" {}: ", &flag[2..]))
        || Page::all().iter().any(shows_it);
    is_known.then_some(()).ok_or_else(|| "no command has this flag".to_owned())
}

fn compose(words: &[&str]) -> Verdict {
    let service = |name: &str| {
        let file = fs::read_to_string(checkout().join("docker/compose.yaml")).unwrap();
        let is_there = file.contains(&format!("services:\n  {name}:\n"));
        is_there.then_some(()).ok_or_else(|| format!("the compose file has no service called `{name}`"))
    };
    match words {
        ["exec", name, command @ ..] => service(name).and_then(|()| example(command)),
        ["cp", places @ ..] => places.iter().filter_map(|it| it.split_once(':')).try_for_each(|(it, _)| service(it)),
        [command, ..] if COMPOSE_COMMANDS.contains(command) => Ok(()),
        _ => Err(format!("this test knows no compose command `{}`", words.join(" "))),
    }
}

fn cargo(words: &[&str]) -> Verdict {
    static WORKSPACE: LazyLock<Value> = LazyLock::new(|| {
        let metadata = ["metadata", "--no-deps", "--offline", "--format-version=1"];
        serde_json::from_slice(&Command::new(env!("CARGO")).args(metadata).output().unwrap().stdout).unwrap()
    });
    let (own, passed) = words.split_at(words.iter().position(|word| *word == "--").unwrap_or(words.len()));
    let passed = passed.get(1..).unwrap_or_default();
    ["--path", "--manifest-path"].into_iter().filter_map(|flag| after(flag, own)).try_for_each(exists)?;
    if own.contains(&"tests/bench/Cargo.toml") {
        return passed.iter().find(|word| !word.starts_with("--")).map_or(Ok(()), |name| benchmark(name));
    }

    let name = after("-p", own).or(after("-qp", own));
    let packages = WORKSPACE["packages"].as_array().unwrap().iter();
    let packages = Vec::from_iter(packages.filter(|package| name.is_none_or(|name| package["name"] == name)));
    if packages.is_empty() {
        return Err(format!("there is no package called `{}`", name.unwrap_or_default()));
    }
    for kind in ["test", "example", "bin"] {
        let Some(target) = after(&format!("--{kind}"), own) else { continue };
        let is_it = |it: &Value| it["name"] == target && it["kind"][0] == kind;
        let owner = packages.iter().find(|package| package["targets"].as_array().unwrap().iter().any(is_it));
        let owner = owner.ok_or_else(|| format!("there is no {kind} called `{target}`"))?;
        if let Some(filter) = after(target, own).filter(|word| kind == "test" && !word.starts_with('-')) {
            has_a_test(Path::new(owner["manifest_path"].as_str().unwrap()).parent().unwrap(), filter)?;
        }
    }
    if own.contains(&"run") && name == Some("skulk-server") {
        return example(&[&["skulk-server"], passed].concat());
    }
    Ok(())
}

/// A test's name comes from its file's and its function's.
fn has_a_test(package: &Path, filter: &str) -> Verdict {
    let mut files = ["rs", "toml", "skulk"].into_iter().flat_map(|extension| skulk_tests::files(package, extension));
    let is_found = files.any(|file| {
        let text = fs::read_to_string(&file).unwrap_or_default();
        file.strip_prefix(package).unwrap().to_string_lossy().contains(filter)
            || text.lines().any(|line| line.starts_with("fn ") && line.contains(filter))
    });
    is_found.then_some(()).ok_or_else(|| format!("`{filter}` would run no test"))
}

/// Each has a module of its name.
fn benchmark(name: &str) -> Verdict {
    let main = fs::read_to_string(checkout().join("tests/bench/src/main.rs")).unwrap();
    main.contains(&format!("{name}::run("))
        .then_some(())
        .ok_or_else(|| format!("there is no benchmark called `{name}`"))
}

fn after<'a>(word: &str, words: &[&'a str]) -> Option<&'a str> {
    words.windows(2).find(|pair| pair[0] == word).map(|pair| pair[1])
}
