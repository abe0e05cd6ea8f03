//! Messages that arrive in pieces.

use core::fmt;

use crate::{Aead, Algorithm, Backend, Buffer, Direction, Error, verify};

/// An algorithm that can stop after any byte and go on later.
pub trait Incremental: Algorithm {
    /// A message in progress. It wipes itself when dropped.
    type Progress: Send + Sync;

    /// Begins a message.
    fn start(backend: Backend, key: &Self::Key, nonce: &Self::Nonce, ad: &[u8]) -> Self::Progress;

    /// Encrypts or decrypts the next piece, all of it.
    fn update(progress: &mut Self::Progress, direction: Direction, text: Buffer<'_>);

    /// Fills `tag` with the tag of all the pieces.
    fn finish(progress: &mut Self::Progress, tag: &mut [u8]);
}

impl<A: Incremental, const TAG: usize> Aead<A, TAG> {
    /// Begins to seal a message in pieces. The bytes are those of a single call.
    pub fn sealer(&self, nonce: &A::Nonce, ad: &[u8]) -> Sealer<A, TAG> {
        Sealer(A::start(self.backend, &self.key, nonce, ad))
    }

    /// Begins to open a message in pieces, **releasing plaintext before it is verified**.
    ///
    /// Prefer a stream, which verifies each chunk first.
    pub fn unverified_opener(&self, nonce: &A::Nonce, ad: &[u8]) -> UnverifiedOpener<A, TAG> {
        UnverifiedOpener(A::start(self.backend, &self.key, nonce, ad))
    }
}

/// One message being sealed. It cannot be cloned, since two copies would share a nonce.
pub struct Sealer<A: Incremental, const TAG: usize>(A::Progress);

impl<A: Incremental, const TAG: usize> Sealer<A, TAG> {
    /// Encrypts the next piece, of any length.
    pub fn update<'a>(&mut self, text: impl Into<Buffer<'a>>) {
        A::update(&mut self.0, Direction::Seal, text.into());
    }

    /// Ends the message and returns its tag.
    #[must_use = "the message cannot be opened without its tag"]
    pub fn finish(mut self) -> [u8; TAG] {
        let mut tag = [0; TAG];
        A::finish(&mut self.0, &mut tag);
        tag
    }
}

/// One message being opened, **whose plaintext is an attacker's until [`Self::verify`] succeeds**.
///
/// Do not act on it before then, and destroy it on failure. Showing an attacker the plaintext of
/// forged messages can reveal the cipher's state, and with it let them forge and decrypt.
pub struct UnverifiedOpener<A: Incremental, const TAG: usize>(A::Progress);

impl<A: Incremental, const TAG: usize> UnverifiedOpener<A, TAG> {
    /// Decrypts the next piece, of any length.
    pub fn update_unverified<'a>(&mut self, text: impl Into<Buffer<'a>>) {
        A::update(&mut self.0, Direction::Open, text.into());
    }

    /// Ends the message, and says whether its pieces were authentic.
    pub fn verify(mut self, tag: &[u8; TAG]) -> Result<(), Error> {
        let mut computed = [0; TAG];
        A::finish(&mut self.0, &mut computed);
        verify::tag(&mut computed, tag)
    }
}

impl<A: Incremental, const TAG: usize> fmt::Debug for Sealer<A, TAG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sealer").field("scheme", &A::INFO.name).finish_non_exhaustive()
    }
}

impl<A: Incremental, const TAG: usize> fmt::Debug for UnverifiedOpener<A, TAG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnverifiedOpener").field("scheme", &A::INFO.name).finish_non_exhaustive()
    }
}
