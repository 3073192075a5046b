//! Whole matches of Skulk, as tests.
