//! A cipher whose sizes are in its type.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};
use core::fmt;

use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::algorithm::allows;
use crate::batch::{Batch, Opening, Sealing};
use crate::{Algorithm, Backend, Buffer, Error, Scheme, attached};

/// A key for the algorithm `A`, with tags of `TAG` bytes. It is wiped when dropped.
///
/// **A nonce must never be used twice with one key.** A repeat gives away plaintext and lets
/// anyone forge messages.
///
/// A failed open leaves zeros where the plaintext would have been.
pub struct Aead<A: Algorithm, const TAG: usize> {
    pub(crate) key: Zeroizing<A::Key>,
    pub(crate) backend: Backend,
}

impl<A: Algorithm, const TAG: usize> Aead<A, TAG> {
    /// The size of a tag in bytes. A size that the algorithm lacks does not compile.
    pub const TAG_SIZE: usize = {
        assert!(allows(A::INFO.tag_sizes, TAG), "the scheme has no tag of this size");
        TAG
    };

    /// The same algorithm, for code that chooses at run time.
    pub const SCHEME: &'static Scheme = &Scheme::of::<A>();

    /// A cipher on the [current](Backend::current) back end.
    #[inline]
    pub fn new(key: &A::Key) -> Self {
        let _ = Self::TAG_SIZE;
        Aead { key: Zeroizing::new(*key), backend: Backend::current() }
    }

    /// The same cipher with tags of another size. Keep to one size for each key.
    pub fn with_tag_size<const SIZE: usize>(self) -> Aead<A, SIZE> {
        Aead::new(&*self.key).with_backend(self.backend)
    }

    /// The same cipher on a chosen back end.
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Encrypts `text` and returns its tag.
    #[inline]
    #[must_use = "the message cannot be opened without its tag"]
    pub fn seal_detached<'a>(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        text: impl Into<Buffer<'a>>,
    ) -> [u8; TAG] {
        let mut tag = [0; TAG];
        self.seal_parts(nonce, ad, (text.into(), &mut tag));
        tag
    }

    /// Decrypts `text` if `tag` is right.
    #[inline]
    pub fn open_detached<'a>(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        text: impl Into<Buffer<'a>>,
        tag: &[u8; TAG],
    ) -> Result<(), Error> {
        A::open(self.backend, &self.key, nonce, ad, &mut text.into(), tag)
    }

    /// Writes ciphertext and tag to the start of `out`, and returns that part.
    #[inline]
    pub fn seal_into<'out>(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        plaintext: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        self.seal_parts(nonce, ad, attached::for_sealing(plaintext, out, TAG)?);
        Ok(&mut out[..plaintext.len() + TAG])
    }

    /// Opens ciphertext and tag to the start of `out`, and returns that part.
    #[inline]
    pub fn open_into<'out>(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        sealed: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        let (mut text, tag) = attached::for_opening(sealed, out, TAG)?;
        A::open(self.backend, &self.key, nonce, ad, &mut text, tag)?;
        Ok(&mut out[..sealed.len() - TAG])
    }

    /// Seals a buffer that holds the plaintext and then `TAG` spare bytes.
    #[inline]
    pub fn seal_in_place(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        buffer: &mut [u8],
    ) -> Result<(), Error> {
        self.seal_parts(nonce, ad, attached::in_place(buffer, TAG).ok_or(Error::BufferSize)?);
        Ok(())
    }

    /// Opens ciphertext and tag where they are, and returns the plaintext.
    #[inline]
    pub fn open_in_place<'a>(
        &self,
        nonce: &A::Nonce,
        ad: &[u8],
        sealed: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        attached::open_in_place(sealed, TAG, |mut text, tag| {
            A::open(self.backend, &self.key, nonce, ad, &mut text, tag)
        })
    }

    /// Returns ciphertext and tag.
    #[cfg(feature = "alloc")]
    pub fn seal(&self, nonce: &A::Nonce, ad: &[u8], plaintext: &[u8]) -> Vec<u8> {
        let mut sealed = vec![0; plaintext.len() + TAG];
        self.seal_into(nonce, ad, plaintext, &mut sealed).expect("the vector fits");
        sealed
    }

    /// Returns the plaintext of ciphertext and tag.
    #[cfg(feature = "alloc")]
    pub fn open(&self, nonce: &A::Nonce, ad: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let mut plaintext = vec![0; sealed.len().saturating_sub(TAG)];
        self.open_into(nonce, ad, sealed, &mut plaintext)?;
        Ok(plaintext)
    }

    /// Seals many messages, side by side where that is faster. If one has a part of the wrong size,
    /// none is sealed.
    pub fn seal_batch(&self, messages: &mut [Sealing<'_>]) -> Result<(), Error> {
        self.batch().seal(messages)
    }

    /// Opens many messages, side by side where that is faster, and returns the number that failed.
    /// Each has its own [verdict](Opening::plaintext).
    #[must_use = "some messages may have failed"]
    pub fn open_batch(&self, messages: &mut [Opening<'_>]) -> usize {
        self.batch().open(messages)
    }

    fn batch(&self) -> Batch<'_> {
        Batch { scheme: Self::SCHEME, backend: self.backend, key: self.key.as_ref(), tag_size: TAG }
    }

    #[inline]
    fn seal_parts(&self, nonce: &A::Nonce, ad: &[u8], (mut text, tag): (Buffer<'_>, &mut [u8])) {
        A::seal(self.backend, &self.key, nonce, ad, &mut text, tag);
    }
}

impl<A: Algorithm, const TAG: usize> Clone for Aead<A, TAG> {
    fn clone(&self) -> Self {
        Aead { key: self.key.clone(), backend: self.backend }
    }
}

impl<A: Algorithm, const TAG: usize> ZeroizeOnDrop for Aead<A, TAG> {}

impl<A: Algorithm, const TAG: usize> fmt::Debug for Aead<A, TAG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(A::INFO.name).field("tag_size", &TAG).finish_non_exhaustive()
    }
}
