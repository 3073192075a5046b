//! Each `skulk` command in the manual is one that the game takes. `server/tests/manual` checks the rest.
#![cfg(target_os = "linux")]

#[path = "../../server/tests/manual/pages.rs"]
mod pages;

use std::process::Command;

use pages::Page;

/// Solo play goes as far as the window. Any other command stops at its data folder, before it uses the network.
fn try_out(words: &[String]) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let is_solo = words.get(1).is_some_and(|word| word == "play") && !words.iter().any(|word| word.contains('.'));
    let (data, end) = match is_solo {
        true => (folder.path().to_owned(), "there is no display"),
        false => ("/dev/null/data".into(), "as the data folder"),
    };
    let mut skulk = Command::new(env!("CARGO_BIN_EXE_skulk"));
    let own = words[1..].iter().take_while(|word| *word != "--data");
    let output = skulk.args(own).arg("--data").arg(data).env_clear().output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    if said.contains(end) || output.status.success() { Ok(()) } else { Err(said.into_owned()) }
}

#[test]
fn the_game_takes_every_command_in_the_manual() {
    let mut tried = 0;
    for page in Page::all() {
        let mentions = page.spans().flat_map(pages::commands).map(|words| (words, true));
        for (words, may_be_cut) in page.examples().map(|words| (words, false)).chain(mentions) {
            if words[0] != "skulk" {
                continue;
            }
            let fault = try_out(&words).err().filter(|said| !(may_be_cut && said.contains("were not provided")));
            assert_eq!(fault, None, "{}: {}", page.path, words.join(" "));
            tried += 1;
        }
    }
    assert!(tried > 10, "the commands were not found");
}

#[test]
fn a_false_command_is_found_out() {
    for (line, fault) in [
        ("skulk play castle", "no level called `castle`"),
        ("skulk host docks --friends 2", "--friends"),
        ("skulk join 'skulk://...' --spectator", "--spectator"),
        ("skulk view FILE", "view"),
    ] {
        assert!(try_out(&pages::commands(line)[0]).is_err_and(|said| said.contains(fault)), "{line}");
    }
}
