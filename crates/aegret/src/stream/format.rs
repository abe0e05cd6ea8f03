//! The sizes and ciphers of the format.

use crate::{Scheme, scheme};

/// The plaintext in every chunk but the last, which is always shorter and may hold none.
pub const CHUNK_SIZE: usize = 16_384;
/// What each chunk adds to its plaintext.
pub const TAG_SIZE: usize = 16;
/// The salt and the commitment, which come before the chunks.
pub const HEADER_SIZE: usize = SALT_SIZE + COMMITMENT_SIZE;
/// The most that a stream holds: one byte under 4 PiB.
pub const MAX_PLAINTEXT_SIZE: u64 = MAX_CHUNKS * CHUNK_SIZE as u64 - 1;

pub(super) const SALT_SIZE: usize = 24;
pub(super) const COMMITMENT_SIZE: usize = 32;
pub(super) const SEALED_CHUNK_SIZE: usize = CHUNK_SIZE + TAG_SIZE;
pub(super) const MAX_CHUNKS: u64 = 1 << 38;

/// A row of IANA's registry of AEAD algorithms.
pub(super) struct Registration {
    scheme: &'static Scheme,
    number: u16,
    pub name: &'static str,
}

macro_rules! registry {
    ($($(#[cfg($condition:meta)])? $scheme:ident = $number:literal, $name:literal;)*) => {
        /// The schemes that streams can use, the default first.
        pub const SCHEMES: &[&Scheme] = &[$($(#[cfg($condition)])? scheme::$scheme),*];

        const REGISTRY: &[Registration] = &[$(
            $(#[cfg($condition)])?
            Registration { scheme: scheme::$scheme, number: $number, name: $name }
        ),*];
    };
}

registry! {
    AEGIS_128L = 32, "AEAD_AEGIS128L";
    AEGIS_256 = 33, "AEAD_AEGIS256";
    AEGIS_128X2 = 34, "AEAD_AEGIS128X2";
    AEGIS_128X4 = 35, "AEAD_AEGIS128X4";
    AEGIS_256X2 = 36, "AEAD_AEGIS256X2";
    AEGIS_256X4 = 37, "AEAD_AEGIS256X4";
    #[cfg(feature = "aes-gcm")]
    AES_128_GCM = 1, "AEAD_AES_128_GCM";
    #[cfg(feature = "aes-gcm")]
    AES_256_GCM = 2, "AEAD_AES_256_GCM";
}

pub(super) fn registration(scheme: &Scheme) -> Option<&'static Registration> {
    REGISTRY.iter().find(|row| row.scheme == scheme)
}

/// A scheme's number in IANA's registry of AEAD algorithms, if streams can use it.
pub fn iana_number(scheme: &Scheme) -> Option<u16> {
    registration(scheme).map(|row| row.number)
}

/// The scheme with this number in IANA's registry, if streams can use it.
pub fn scheme_by_iana_number(number: u16) -> Option<&'static Scheme> {
    REGISTRY.iter().find(|row| row.number == number).map(|row| row.scheme)
}

/// The size, header included, of the stream for so much plaintext. `None` if that is too much.
pub fn stream_size(plaintext_size: u64) -> Option<u64> {
    let chunks = plaintext_size / CHUNK_SIZE as u64 + 1;
    (chunks <= MAX_CHUNKS).then(|| HEADER_SIZE as u64 + plaintext_size + chunks * TAG_SIZE as u64)
}

/// The plaintext in a stream of this size, header included. `None` if no stream has that size.
///
/// Nothing is verified here. [`Reader::size`](super::Reader::size) gives a size to trust.
pub fn plaintext_size(stream_size: u64) -> Option<u64> {
    let sealed = stream_size.checked_sub(HEADER_SIZE as u64)?;
    let whole_chunks = sealed / SEALED_CHUNK_SIZE as u64;
    let rest = (sealed % SEALED_CHUNK_SIZE as u64).checked_sub(TAG_SIZE as u64)?;
    (whole_chunks < MAX_CHUNKS).then(|| whole_chunks * CHUNK_SIZE as u64 + rest)
}
