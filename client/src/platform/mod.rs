//! What the game needs of the system that it runs on.

mod lan;
mod own_server;
pub mod shutdown;
mod system;
pub mod terminal;

pub use self::own_server::OwnServer;
pub use self::system::Platform;
