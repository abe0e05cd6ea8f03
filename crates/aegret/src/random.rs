//! Where random keys, nonces and salts come from.

use crate::Error;

/// A source of bytes that nobody can predict, for systems where the caller supplies one.
///
/// Any `FnMut(&mut [u8]) -> Result<(), Error>` is one.
pub trait Random {
    /// Fills `bytes`, or fails with [`Error::Random`].
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error>;
}

impl<F: FnMut(&mut [u8]) -> Result<(), Error>> Random for F {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self(bytes)
    }
}

/// The operating system's source. It keeps no state in the process, so a fork repeats nothing.
#[cfg(feature = "getrandom")]
#[derive(Clone, Copy, Debug, Default)]
pub struct System;

#[cfg(feature = "getrandom")]
impl Random for System {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        getrandom::fill(bytes).map_err(|_| Error::Random)
    }
}
