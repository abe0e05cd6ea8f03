//! A cipher whose scheme is chosen at run time.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};
use core::fmt;

use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::batch::{Batch, Opening, Sealing};
use crate::{Backend, Buffer, Error, MAX_KEY_SIZE, Scheme, attached};

/// A key for any [`Scheme`]. It has the calls of [`Aead`](crate::Aead), with slices in place of
/// arrays and errors for wrong sizes. The key is wiped when dropped.
///
/// **A nonce must never be used twice with one key.**
#[derive(Clone)]
pub struct Cipher {
    scheme: &'static Scheme,
    key: Zeroizing<[u8; MAX_KEY_SIZE]>,
    tag_size: u8,
    backend: Backend,
}

impl Cipher {
    /// A cipher with the scheme's default tag size, on the [current](Backend::current) back end.
    pub fn new(scheme: &'static Scheme, key: &[u8]) -> Result<Cipher, Error> {
        if key.len() != scheme.key_size() {
            return Err(Error::KeySize);
        }
        let (tag_size, backend) = (scheme.tag_size() as u8, Backend::current());
        let mut cipher = Cipher { scheme, key: Zeroizing::default(), tag_size, backend };
        cipher.key[..key.len()].copy_from_slice(key);
        Ok(cipher)
    }

    /// The same cipher with tags of another size. Keep to one size for each key.
    pub fn with_tag_size(mut self, size: usize) -> Result<Cipher, Error> {
        if !self.scheme.tag_sizes().contains(&size) {
            return Err(Error::TagSize);
        }
        self.tag_size = size as u8;
        Ok(self)
    }

    /// The same cipher on a chosen back end.
    pub fn with_backend(mut self, backend: Backend) -> Cipher {
        self.backend = backend;
        self
    }

    /// The scheme.
    #[inline]
    pub fn scheme(&self) -> &'static Scheme {
        self.scheme
    }

    /// The size of a tag in bytes.
    #[inline]
    pub fn tag_size(&self) -> usize {
        self.tag_size.into()
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The secret key itself.
    #[inline]
    pub fn expose_key(&self) -> &[u8] {
        &self.key[..self.scheme.key_size()]
    }

    /// Encrypts `text` and fills `tag`.
    #[inline]
    pub fn seal_detached<'a>(
        &self,
        nonce: &[u8],
        ad: &[u8],
        text: impl Into<Buffer<'a>>,
        tag: &mut [u8],
    ) -> Result<(), Error> {
        self.check_tag(tag)?;
        (self.scheme.seal)(self.backend, self.expose_key(), nonce, ad, &mut text.into(), tag)
    }

    /// Decrypts `text` if `tag` is right.
    #[inline]
    pub fn open_detached<'a>(
        &self,
        nonce: &[u8],
        ad: &[u8],
        text: impl Into<Buffer<'a>>,
        tag: &[u8],
    ) -> Result<(), Error> {
        self.check_tag(tag)?;
        (self.scheme.open)(self.backend, self.expose_key(), nonce, ad, &mut text.into(), tag)
    }

    /// Writes ciphertext and tag to the start of `out`, and returns that part.
    #[inline]
    pub fn seal_into<'out>(
        &self,
        nonce: &[u8],
        ad: &[u8],
        plaintext: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        let (text, tag) = attached::for_sealing(plaintext, out, self.tag_size())?;
        self.seal_detached(nonce, ad, text, tag)?;
        Ok(&mut out[..plaintext.len() + self.tag_size()])
    }

    /// Opens ciphertext and tag to the start of `out`, and returns that part.
    #[inline]
    pub fn open_into<'out>(
        &self,
        nonce: &[u8],
        ad: &[u8],
        sealed: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        let (text, tag) = attached::for_opening(sealed, out, self.tag_size())?;
        self.open_detached(nonce, ad, text, tag)?;
        Ok(&mut out[..sealed.len() - self.tag_size()])
    }

    /// Seals a buffer that holds the plaintext and then a tag's worth of spare bytes.
    #[inline]
    pub fn seal_in_place(&self, nonce: &[u8], ad: &[u8], buffer: &mut [u8]) -> Result<(), Error> {
        let (text, tag) = attached::in_place(buffer, self.tag_size()).ok_or(Error::BufferSize)?;
        self.seal_detached(nonce, ad, text, tag)
    }

    /// Opens ciphertext and tag where they are, and returns the plaintext.
    #[inline]
    pub fn open_in_place<'a>(
        &self,
        nonce: &[u8],
        ad: &[u8],
        sealed: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        attached::open_in_place(sealed, self.tag_size(), |text, tag| {
            self.open_detached(nonce, ad, text, tag)
        })
    }

    /// Returns ciphertext and tag.
    #[cfg(feature = "alloc")]
    pub fn seal(&self, nonce: &[u8], ad: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Error> {
        let mut sealed = vec![0; plaintext.len() + self.tag_size()];
        self.seal_into(nonce, ad, plaintext, &mut sealed)?;
        Ok(sealed)
    }

    /// Returns the plaintext of ciphertext and tag.
    #[cfg(feature = "alloc")]
    pub fn open(&self, nonce: &[u8], ad: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let mut plaintext = vec![0; sealed.len().saturating_sub(self.tag_size())];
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
        let (scheme, backend) = (self.scheme, self.backend);
        Batch { scheme, backend, key: self.expose_key(), tag_size: self.tag_size() }
    }

    #[inline]
    fn check_tag(&self, tag: &[u8]) -> Result<(), Error> {
        if tag.len() == self.tag_size() { Ok(()) } else { Err(Error::TagSize) }
    }
}

impl ZeroizeOnDrop for Cipher {}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(self.scheme.name()).field("tag_size", &self.tag_size).finish_non_exhaustive()
    }
}
