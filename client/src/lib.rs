//! A top-down co-op stealth game.
