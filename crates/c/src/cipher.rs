//! The level that takes nonces.

use aegret::raw::{self, Buffer};

use crate::memory::{Span, bytes, create, free, measure};
use crate::scheme::Scheme;
use crate::status::*;

/// A key for calls that take a nonce. Threads may share it.
///
/// A NONCE MUST NEVER BE USED TWICE WITH ONE KEY.
pub struct Cipher(pub(crate) raw::Cipher);

/// Makes a cipher. A `tag_size` of 0 means the scheme's default. Keep to one size for each key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_cipher_new(
    cipher: *mut *mut Cipher,
    scheme: Option<&Scheme>,
    key: *const u8,
    key_size: usize,
    tag_size: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        create(cipher, || {
            let cipher = raw::Cipher::new(Scheme::given(scheme)?, bytes(key, key_size)?)?;
            Ok(Cipher(if tag_size == 0 { cipher } else { cipher.with_tag_size(tag_size)? }))
        })
    }
}

/// The size of the cipher's tags.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_cipher_tag_size(cipher: Option<&Cipher>) -> usize {
    cipher.map_or(0, |cipher| cipher.0.tag_size())
}

/// Writes `ciphertext | tag`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_cipher_seal(
    cipher: Option<&Cipher>,
    out: *mut u8,
    out_size: usize,
    written: *mut usize,
    plaintext: *const u8,
    plaintext_size: usize,
    ad: *const u8,
    ad_size: usize,
    nonce: *const u8,
    nonce_size: usize,
) -> Status {
    let body = || {
        let (cipher, text) = (&given(cipher)?.0, Span::new(plaintext, plaintext_size)?);
        let (out, tag) = with_tag(Span::new(out, out_size)?, text.size(), cipher.tag_size())?;
        let (ad, nonce) = (Span::new(ad, ad_size)?, Span::new(nonce, nonce_size)?);
        // SAFETY: the header's rules.
        unsafe { Parts { out, tag, text, ad, nonce }.seal(cipher) }?;
        Ok(out.size() + tag.size())
    };
    // SAFETY: the header's rules.
    unsafe { measure(written, body) }
}

/// Opens `ciphertext | tag`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_cipher_open(
    cipher: Option<&Cipher>,
    out: *mut u8,
    out_size: usize,
    written: *mut usize,
    sealed: *const u8,
    sealed_size: usize,
    ad: *const u8,
    ad_size: usize,
    nonce: *const u8,
    nonce_size: usize,
) -> Status {
    let body = || {
        let (cipher, sealed) = (&given(cipher)?.0, Span::new(sealed, sealed_size)?);
        let size = sealed.size().checked_sub(cipher.tag_size()).ok_or(aegret::Error::InvalidTag)?;
        let (text, tag) = with_tag(sealed, size, cipher.tag_size())?;
        let out = Span::new(out, out_size)?.first(size)?;
        let (ad, nonce) = (Span::new(ad, ad_size)?, Span::new(nonce, nonce_size)?);
        // SAFETY: the header's rules.
        unsafe { Parts { out, tag, text, ad, nonce }.open(cipher) }.map(|()| size)
    };
    // SAFETY: the header's rules.
    unsafe { measure(written, body) }
}

/// Writes `size` bytes of ciphertext to `out`, and fills `tag`. Those two must not overlap.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_cipher_seal_detached(
    cipher: Option<&Cipher>,
    out: *mut u8,
    plaintext: *const u8,
    size: usize,
    tag: *mut u8,
    tag_size: usize,
    ad: *const u8,
    ad_size: usize,
    nonce: *const u8,
    nonce_size: usize,
) -> Status {
    guard(|| {
        let parts = Parts::new(
            out,
            plaintext,
            size,
            [(tag, tag_size), (ad, ad_size), (nonce, nonce_size)],
        )?;
        // SAFETY: the header's rules.
        unsafe { parts.seal(&given(cipher)?.0) }
    })
}

/// Writes `size` bytes of plaintext to `out` if `tag` is right.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_cipher_open_detached(
    cipher: Option<&Cipher>,
    out: *mut u8,
    ciphertext: *const u8,
    size: usize,
    tag: *const u8,
    tag_size: usize,
    ad: *const u8,
    ad_size: usize,
    nonce: *const u8,
    nonce_size: usize,
) -> Status {
    guard(|| {
        let parts = Parts::new(
            out,
            ciphertext,
            size,
            [(tag, tag_size), (ad, ad_size), (nonce, nonce_size)],
        )?;
        // SAFETY: the header's rules.
        unsafe { parts.open(&given(cipher)?.0) }
    })
}

/// Wipes and frees a cipher.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_cipher_free(cipher: Option<Box<Cipher>>) {
    free(cipher);
}

/// The text at the start of a buffer, and the tag after it.
fn with_tag(buffer: Span, size: usize, tag_size: usize) -> Result<(Span, Span)> {
    let (text, rest) = buffer.split_at(size).ok_or(aegret::Error::BufferSize)?;
    Ok((text, rest.first(tag_size)?))
}

/// The buffers of one call. `out` is as long as `text`.
struct Parts {
    out: Span,
    tag: Span,
    text: Span,
    ad: Span,
    nonce: Span,
}

impl Parts {
    fn new(
        out: *mut u8,
        text: *const u8,
        size: usize,
        rest: [(*const u8, usize); 3],
    ) -> Result<Parts> {
        let [tag, ad, nonce] = rest.map(|(start, size)| Span::new(start, size));
        let (out, text) = (Span::new(out, size)?, Span::new(text, size)?);
        Ok(Parts { out, tag: tag?, text, ad: ad?, nonce: nonce? })
    }

    /// # Safety
    /// `out` and `tag` are writable, and the others readable.
    #[inline]
    unsafe fn seal(self, cipher: &raw::Cipher) -> Result {
        if self.tag.overlaps(self.out) {
            return Err(Failure(AEGRET_ERR_OVERLAP));
        }
        // SAFETY: the outputs are apart from each other, and `run` reads the inputs apart from both.
        unsafe {
            self.run(&[self.out, self.tag], |nonce, ad, text| {
                cipher.seal_detached(nonce, ad, text, self.tag.write())
            })
        }
    }

    /// # Safety
    /// `out` is writable, and the others readable.
    #[inline]
    unsafe fn open(self, cipher: &raw::Cipher) -> Result {
        // SAFETY: every input is read apart from the output.
        unsafe {
            let tag = self.tag.read_apart(&[self.out])?;
            self.run(&[self.out], |nonce, ad, text| cipher.open_detached(nonce, ad, text, &tag))
        }
    }

    /// # Safety
    /// `outputs`, among them `out`, are writable and apart from each other. Nothing else is written.
    #[inline]
    unsafe fn run(
        &self,
        outputs: &[Span],
        call: impl FnOnce(&[u8], &[u8], Buffer<'_>) -> std::result::Result<(), aegret::Error>,
    ) -> Result {
        // SAFETY: the inputs are read apart from the outputs, but for a text that is `out` itself.
        unsafe {
            let (nonce, ad) = (self.nonce.read_apart(outputs)?, self.ad.read_apart(outputs)?);
            if self.text.start() == self.out.start() {
                return Ok(call(&nonce, &ad, self.out.write().into())?);
            }
            let text = self.text.read_apart(outputs)?;
            Ok(call(&nonce, &ad, Buffer::new(&text, self.out.write())?)?)
        }
    }
}
