//! Skulk's replay file.
