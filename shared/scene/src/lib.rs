//! Turns Skulk's views into shapes and poses, for windows and picture files.
