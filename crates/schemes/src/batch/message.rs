//! The messages of a batch, as callers describe them.

use core::fmt;

use crate::{Buffer, Error};

/// What a message has in either direction.
pub(super) struct Parts<'a> {
    pub key: Option<&'a [u8]>,
    pub nonce: &'a [u8],
    pub ad: &'a [u8],
    pub text: Buffer<'a>,
}

/// One message to seal in a batch.
pub struct Sealing<'a> {
    pub(super) parts: Parts<'a>,
    pub(super) tag: &'a mut [u8],
}

impl<'a> Sealing<'a> {
    /// Encrypts `text`, and fills `tag`.
    #[inline]
    pub fn detached(
        nonce: &'a [u8],
        ad: &'a [u8],
        text: impl Into<Buffer<'a>>,
        tag: &'a mut [u8],
    ) -> Self {
        Sealing { parts: Parts { key: None, nonce, ad, text: text.into() }, tag }
    }

    /// Fills `out`, which is exactly one tag longer than `plaintext`, with ciphertext and tag.
    #[inline]
    pub fn attached(nonce: &'a [u8], ad: &'a [u8], plaintext: &'a [u8], out: &'a mut [u8]) -> Self {
        // Too short an output leaves no room for a tag, which the batch refuses.
        let (out, tag) = out.split_at_mut_checked(plaintext.len()).unwrap_or_default();
        Self::detached(nonce, ad, Buffer::new(plaintext, out).unwrap_or_default(), tag)
    }

    /// Seals a buffer that holds the plaintext and then `tag_size` spare bytes.
    #[inline]
    pub fn in_place(nonce: &'a [u8], ad: &'a [u8], buffer: &'a mut [u8], tag_size: usize) -> Self {
        let (text, tag) = buffer.split_at_mut(buffer.len().saturating_sub(tag_size));
        Self::detached(nonce, ad, text, tag)
    }

    /// Uses this key in place of the cipher's.
    #[inline]
    pub fn with_key(mut self, key: &'a [u8]) -> Self {
        self.parts.key = Some(key);
        self
    }
}

/// One message to open in a batch, and afterwards its verdict.
pub struct Opening<'a> {
    pub(super) parts: Parts<'a>,
    pub(super) tag: &'a [u8],
    pub(super) verdict: Result<(), Error>,
}

impl<'a> Opening<'a> {
    /// Decrypts `text` if `tag` is right.
    #[inline]
    pub fn detached(
        nonce: &'a [u8],
        ad: &'a [u8],
        text: impl Into<Buffer<'a>>,
        tag: &'a [u8],
    ) -> Self {
        let parts = Parts { key: None, nonce, ad, text: text.into() };
        Opening { parts, tag, verdict: Err(Error::InvalidTag) }
    }

    /// Opens ciphertext and tag to `out`, which is exactly one tag shorter than `sealed`.
    #[inline]
    pub fn attached(nonce: &'a [u8], ad: &'a [u8], sealed: &'a [u8], out: &'a mut [u8]) -> Self {
        match sealed.split_at_checked(out.len()) {
            Some((ciphertext, tag)) => {
                Self::detached(nonce, ad, Buffer::new(ciphertext, out).unwrap_or_default(), tag)
            }
            None => Self::detached(nonce, ad, out, &[]),
        }
    }

    /// Opens ciphertext and a tag of `tag_size` bytes where they are.
    #[inline]
    pub fn in_place(nonce: &'a [u8], ad: &'a [u8], sealed: &'a mut [u8], tag_size: usize) -> Self {
        let (text, tag) = sealed.split_at_mut(sealed.len().saturating_sub(tag_size));
        Self::detached(nonce, ad, text, tag)
    }

    /// Uses this key in place of the cipher's.
    #[inline]
    pub fn with_key(mut self, key: &'a [u8]) -> Self {
        self.parts.key = Some(key);
        self
    }

    /// Whether a batch has found this message authentic. The output of one that failed is zeros.
    #[inline]
    pub fn verdict(&self) -> Result<(), Error> {
        self.verdict
    }

    /// The plaintext, if a batch has found this message authentic.
    #[inline]
    pub fn plaintext(&mut self) -> Result<&mut [u8], Error> {
        self.verdict.map(|()| self.parts.text.output())
    }

    /// The same, for as long as the buffer was lent.
    #[inline]
    pub fn into_plaintext(self) -> Result<&'a mut [u8], Error> {
        self.verdict.map(|()| self.parts.text.into_output())
    }
}

/// An empty message, to fill an array with before the real ones are known. A batch refuses it.
impl Default for Sealing<'_> {
    #[inline]
    fn default() -> Self {
        Self::detached(&[], &[], Buffer::default(), &mut [])
    }
}

/// An empty message, to fill an array with before the real ones are known. It fails to open.
impl Default for Opening<'_> {
    #[inline]
    fn default() -> Self {
        Self::detached(&[], &[], Buffer::default(), &[])
    }
}

impl fmt::Debug for Sealing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sealing").field("len", &self.parts.text.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Opening<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opening").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}
