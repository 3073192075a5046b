//! Level and scenario files: refused with a message, or fit to play and to write out again.

#![no_main]

use skulk_fuzz::{play_briefly, scenarios, sow};
use skulk_levels::{BUILT_INS, Scenario};

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    scenarios().map(String::into_bytes).chain(BUILT_INS.iter().map(|built_in| built_in.text.into()))
}

libfuzzer_sys::fuzz_target!(init: sow("levels", seeds()), |input: &[u8]| {
    match Scenario::parse("fuzz.toml", &String::from_utf8_lossy(input)).and_then(Scenario::into_level) {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(level) => {
            skulk_levels::doubts(&level);
            if let Err(error) = skulk_levels::parse("again.toml", &skulk_levels::to_toml(&level)) {
                panic!("what was written out does not load: {error}");
            }
            play_briefly(level);
        }
    }
});
