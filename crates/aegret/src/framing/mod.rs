//! InterMAC: messages over a byte stream that arrives in any fragments.
//!
//! A message travels as sealed chunks of one size, with no length field. So the stream does not
//! show where messages end, a damaged byte is caught within one chunk, and the receiver's memory
//! is fixed. With AES-128-GCM the bytes are those of libInterMAC.
//!
//! **A key serves one direction of one connection.** The counters that make the nonces start at 0
//! and are not stored, so take both keys fresh from a handshake.
//!
//! ```
//! use aegret::framing::{Format, Receiver, Sender};
//!
//! # let key = [7; 16];
//! let format = Format::new(aegret::scheme::AEGIS_128L, 255)?;
//! let stream = Sender::new(format, &key)?.seal(b"hello")?;
//!
//! let mut receiver = Receiver::new(format, &key)?;
//! let (mut early, mut late) = stream.split_at(100);
//! assert_eq!(receiver.receive(&mut early)?, None);
//! assert_eq!(receiver.receive(&mut late)?, Some(&b"hello"[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chunk;
mod error;
mod format;
mod position;
mod receiver;
mod sender;

pub use error::{Broken, Error};
pub use format::Format;
pub use receiver::Receiver;
pub use sender::Sender;
