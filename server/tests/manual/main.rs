//! The manual is true. Its examples are taken out of the pages themselves: what can run in a temporary folder is run,
//! and the rest must be good usage of something that exists. `client/tests/manual.rs` does the same for `skulk`.
#![cfg(unix)]

mod pages;
mod reader;
mod references;
mod usage;

use pages::Page;

fn faults(page: &Page) -> Vec<String> {
    let all = [usage::faults(page), references::faults(page), reader::faults(page)].concat();
    all.into_iter().map(|fault| format!("{}: {fault}", page.path)).collect()
}

#[test]
fn every_page_is_true() {
    let pages = Page::all();
    assert!(pages.iter().flat_map(Page::examples).count() > 40, "the examples were not found");
    let found = Vec::from_iter(pages.iter().flat_map(faults));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_command_is_in_the_manual() {
    let pages = Page::all();
    let mentions = pages.iter().flat_map(|page| page.spans().flat_map(pages::commands).chain(page.examples()));
    let words = Vec::from_iter(mentions.flatten());
    for (path, _) in usage::subcommands() {
        assert!(path.iter().all(|word| words.contains(word) || word == "serve"), "no page has `{}`", path.join(" "));
    }
}

#[test]
fn every_command_and_argument_has_help() {
    for (path, command) in usage::subcommands() {
        assert!(command.get_about().is_some(), "{path:?}");
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            assert!(argument.get_help().is_some(), "{path:?}: {}", argument.get_id());
        }
    }
}

#[test]
fn a_false_page_is_found_out() {
    let sh = |line| format!("```sh\n{line}\n```");
    for (text, fault) in [
        (sh("skulk-server level check castle"), "no level called `castle`"),
        (sh("skulk-server simulate rooms --seconds 1 | grep busted"), "exit status: 1"),
        (sh("skulk-server bots 'skulk://...'"), "--count"),
        (sh("skulk-server level list") + "\n```text\ncastle\n```", "nothing above it prints `castle`"),
        (sh("docker compose exec skulk skulk-server admin room"), "unrecognized subcommand 'room'"),
        (sh("docker compose exec server skulk-server admin rooms"), "no service called `server`"),
        (sh("docker compose cp game:/data/replays ."), "no service called `game`"),
        (sh("docker compose begin"), "`begin`"),
        (sh("cargo test -p skulk-test"), "no package called `skulk-test`"),
        (sh("cargo test -p skulk-tests --test scenarios"), "no test called `scenarios`"),
        (sh("cargo test -p skulk-tests --test files no-such-scenario"), "would run no test"),
        (sh("cargo run -qp skulk-server -- levels"), "unrecognized subcommand 'levels'"),
        (sh("cargo run --manifest-path tests/bench/Cargo.toml -- nap"), "no benchmark called `nap`"),
        (sh("cargo install --path servers"), "no `servers`"),
        (sh("scripts/deploy"), "no `scripts/deploy`"),
        (sh("make all"), "`make`"),
        ("```toml\nmap = 'P?'\n```".into(), "unknown glyph"),
        ("```toml\nmap = 'P'\nseconds = 1\n[[expect]]\nevent = 'busted'\n```".into(), "expected `busted`"),
        ("`skulk-server status ADDR --quiet`".into(), "--quiet"),
        ("`trace FILE --each TICKS`".into(), "--each"),
        ("`--loudly`".into(), "--loudly"),
        ("`SKULK_VOLUME_KNOB`".into(), "SKULK_VOLUME_KNOB"),
        ("`server/src/rules.rs`".into(), "no `server/src/rules.rs`"),
        ("[Guards](guard.md)".into(), "guard.md"),
        ("[Guards](guards.md#bribes)".into(), "#bribes"),
    ] {
        let found = faults(&Page { path: "docs/false.md".into(), text: text.clone() });
        assert!(found.iter().any(|it| it.contains(fault)), "{text}\n{found:#?}");
    }
}
