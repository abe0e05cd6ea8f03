//! Packets between two ends, over a channel that may lose, reorder, repeat or forge them.
//!
//! A [`Link`] counts its own nonces, delivers each packet at most once, and keeps both promises
//! across a power cut through a [store](crate::store).
//!
//! ```
//! use aegret::link::{Config, Error, Link, Role};
//! use aegret::store::FileStore;
//!
//! # let folder = tempfile::tempdir()?;
//! # let (path_a, path_b) = (folder.path().join("a"), folder.path().join("b"));
//! let key = aegret::Key::generate()?;
//! let config = |role| Config::new(key.scheme(), *b"sensor-7", role);
//!
//! // Once. After a restart: `Link::resume(FileStore::open(path)?, ...)`.
//! let mut a = Link::create(FileStore::create(path_a)?, &config(Role::A)?)?;
//! let mut b = Link::create(FileStore::create(path_b)?, &config(Role::B)?)?;
//! a.install_key(0, key.expose_bytes())?;
//! b.install_key(0, key.expose_bytes())?;
//!
//! let packet = a.seal(b"21.5 C", b"")?;
//! assert_eq!(b.open(&packet, b"")?, b"21.5 C");
//! assert_eq!(b.open(&packet, b""), Err(Error::Replay));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod calls;
mod config;
mod ends;
mod error;
mod inbound;
mod keys;
mod memory;
mod outbound;
mod packet;
mod traffic;
mod window;

pub use batch::{Receives, Sends, open_across, seal_across};
pub use config::{Config, Role};
pub use ends::{Link, Receiver, Sender};
pub use error::{Drops, Error};
pub use memory::{Fixed, Growing, Memory};
pub use packet::{Incoming, Outgoing};
pub use traffic::device_key;

/// The bytes of a packet before its ciphertext: a key id and the low half of a counter.
pub const HEADER_SIZE: usize = 5;
/// The most associated data that a packet can have without the feature `alloc`. With it there is no
/// limit, and only a packet with more than this allocates.
pub const MAX_STACK_AD: usize = 512 - HEADER_SIZE;
/// The largest window.
pub const MAX_WINDOW: usize = 8192;
/// The largest step.
pub const MAX_STEP: u32 = 1 << 24;

type Header = [u8; HEADER_SIZE];
