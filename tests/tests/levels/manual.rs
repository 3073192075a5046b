//! `docs/levels.md` is true: its examples load, and its tables of figures are the game's.

use skulk_shared::{Traits, Tuning};

fn page() -> (std::path::PathBuf, String) {
    let path = skulk_tests::root().join("../docs/levels.md");
    let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    (path, text)
}

#[test]
fn its_examples_load() {
    let (_, text) = page();
    let examples: Vec<_> = text.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(examples.len(), 2);
    for example in &examples {
        skulk_levels::parse("example.toml", example).unwrap();
    }
    let broken = skulk_levels::parse("office.toml", &examples[0].trim_start().replace("[10, 2]", "[11, 2]"));
    let error = broken.unwrap_err().to_string();
    assert!(text.contains(&error), "{error}");
}

#[test]
fn its_figures_are_current() {
    let (path, text) = page();
    let fresh = with_table(&text, "rules", Tuning::FIGURES, |name| Tuning::default().get(name));
    let fresh = with_table(&fresh, "kinds", Traits::FIGURES, |name| Traits::default().get(name));
    if std::env::var_os("SKULK_BLESS").is_some() {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(text == fresh, "docs/levels.md is out of date: run this test with SKULK_BLESS=1");
}

fn with_table(text: &str, mark: &str, figures: &[(&str, &str)], default: fn(&str) -> Option<f64>) -> String {
    let (before, rest) = text.split_once(&format!("<!-- {mark} -->")).unwrap();
    let (_, after) = rest.split_once("<!-- end -->").unwrap();
    let row = |(name, meaning): &(&str, &str)| {
        // A speed is stored to the nearest 0.015 m/s.
        let default = (default(name).unwrap() * 20.0).round() / 20.0;
        format!("| `{name}` | {default} | {} |\n", meaning.trim_end_matches('.'))
    };
    let rows: String = figures.iter().map(row).collect();
    format!("{before}<!-- {mark} -->\n| figure | default | meaning |\n|---|---|---|\n{rows}<!-- end -->{after}")
}
