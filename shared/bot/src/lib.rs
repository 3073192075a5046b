//! Bots and scripts that play Skulk through ordinary inputs.
