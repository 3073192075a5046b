//! Skulk's levels: files, Tiled maps, the generator and the built-ins.
