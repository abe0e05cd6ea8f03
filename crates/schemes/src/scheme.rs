//! An algorithm as a value, for tables and for names that arrive at run time.

use core::fmt;

use crate::batch::{Lane, LaneCosts};
use crate::{Algorithm, Backend, Buffer, Bytes, Direction, Error, Info};

type Seal = fn(Backend, &[u8], &[u8], &[u8], &mut Buffer<'_>, &mut [u8]) -> Result<(), Error>;
type Open = fn(Backend, &[u8], &[u8], &[u8], &mut Buffer<'_>, &[u8]) -> Result<(), Error>;

/// An authenticated cipher without a key. [`Cipher::new`](crate::Cipher::new) gives it one.
pub struct Scheme {
    info: Info,
    key_size: usize,
    nonce_size: usize,
    pub(crate) seal: Seal,
    pub(crate) open: Open,
    pub(crate) lane_costs: fn(Backend) -> Option<LaneCosts>,
    pub(crate) crypt_lanes: fn(Backend, Direction, &mut [Lane<'_, '_>], usize),
}

impl Scheme {
    /// The row for an algorithm.
    pub const fn of<A: Algorithm>() -> Scheme {
        Scheme {
            info: A::INFO,
            key_size: A::Key::SIZE,
            nonce_size: A::Nonce::SIZE,
            seal: |backend, key, nonce, ad, text, tag| {
                let (key, nonce) = checked::<A>(key, nonce, text)?;
                A::seal(backend, key, nonce, ad, text, tag);
                Ok(())
            },
            open: |backend, key, nonce, ad, text, tag| {
                let (key, nonce) = checked::<A>(key, nonce, text)?;
                A::open(backend, key, nonce, ad, text, tag)
            },
            lane_costs: A::lane_costs,
            crypt_lanes: A::crypt_lanes,
        }
    }

    /// The name, such as `aegis-128l`.
    pub const fn name(&self) -> &'static str {
        self.info.name
    }

    /// The size of a key in bytes.
    pub const fn key_size(&self) -> usize {
        self.key_size
    }

    /// The size of a nonce in bytes.
    pub const fn nonce_size(&self) -> usize {
        self.nonce_size
    }

    /// The default size of a tag in bytes.
    pub const fn tag_size(&self) -> usize {
        self.info.tag_sizes[0]
    }

    /// Every size that a tag can have, the default first.
    pub const fn tag_sizes(&self) -> &'static [usize] {
        self.info.tag_sizes
    }

    /// The longest message in bytes.
    pub const fn max_message_size(&self) -> u64 {
        self.info.max_message_size
    }

    /// One key protects at most 2 to this power bytes, where the specification sets such a limit.
    pub const fn data_limit_log2(&self) -> Option<u8> {
        self.info.data_limit_log2
    }
}

#[inline]
fn checked<'a, A: Algorithm>(
    key: &'a [u8],
    nonce: &'a [u8],
    text: &Buffer<'_>,
) -> Result<(&'a A::Key, &'a A::Nonce), Error> {
    if text.len() as u64 > A::INFO.max_message_size {
        return Err(Error::TooLong);
    }
    let key = Bytes::from_slice(key).ok_or(Error::KeySize)?;
    Ok((key, Bytes::from_slice(nonce).ok_or(Error::NonceSize)?))
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Scheme) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Scheme {}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
