//! What an authenticated cipher implements to get every front.

use zeroize::Zeroize;

use crate::batch::{Lane, LaneCosts};
use crate::{Backend, Buffer, Error};

/// No scheme has a longer key.
pub const MAX_KEY_SIZE: usize = 32;
/// No scheme has a longer nonce.
pub const MAX_NONCE_SIZE: usize = 32;
/// No scheme has a longer tag.
pub const MAX_TAG_SIZE: usize = 32;

/// An array of bytes, as a key or a nonce.
pub trait Bytes: Copy + AsRef<[u8]> + AsMut<[u8]> + Zeroize + Send + Sync + 'static {
    /// The length.
    const SIZE: usize;

    /// The slice as an array, if it has the length.
    fn from_slice(bytes: &[u8]) -> Option<&Self>;
}

impl<const N: usize> Bytes for [u8; N] {
    const SIZE: usize = N;

    #[inline(always)]
    fn from_slice(bytes: &[u8]) -> Option<&Self> {
        bytes.try_into().ok()
    }
}

/// Which way a message goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From plaintext to ciphertext.
    Seal,
    /// From ciphertext to plaintext.
    Open,
}

/// The facts about a scheme that are not in its types.
#[derive(Debug)]
pub struct Info {
    /// The name that users type.
    pub name: &'static str,
    /// Every tag size in bytes, the default first.
    pub tag_sizes: &'static [usize],
    /// The longest message in bytes.
    pub max_message_size: u64,
    /// One key protects at most 2 to this power bytes, where the specification sets such a limit.
    pub data_limit_log2: Option<u8>,
}

/// An authenticated cipher. This is the side for those who write one; users call [`Aead`] or
/// [`Cipher`], which check every size before they come here.
///
/// The text comes by reference because moving a fresh [`Buffer`] stalls store forwarding, which costs
/// a third of a short message's time. A scheme leaves the buffer's extent as it is.
///
/// [`Aead`]: crate::Aead
/// [`Cipher`]: crate::Cipher
pub trait Algorithm: 'static {
    /// The key.
    type Key: Bytes;
    /// The nonce.
    type Nonce: Bytes;

    /// The name and the limits.
    const INFO: Info;

    /// Encrypts `text` and fills `tag`.
    fn seal(
        backend: Backend,
        key: &Self::Key,
        nonce: &Self::Nonce,
        ad: &[u8],
        text: &mut Buffer<'_>,
        tag: &mut [u8],
    );

    /// Decrypts `text` and verifies `tag`. On failure it zeroes the output.
    fn open(
        backend: Backend,
        key: &Self::Key,
        nonce: &Self::Nonce,
        ad: &[u8],
        text: &mut Buffer<'_>,
        tag: &[u8],
    ) -> Result<(), Error>;

    /// How many messages this back end runs side by side and at what cost, if it does.
    fn lane_costs(_backend: Backend) -> Option<LaneCosts> {
        None
    }

    /// Encrypts or decrypts as many messages as [`Self::lane_costs`] promised, and gives each the tag
    /// that belongs to it.
    fn crypt_lanes(_: Backend, _: Direction, _lanes: &mut [Lane<'_, '_>], _tag_size: usize) {
        unreachable!("`lane_costs` offers no lanes");
    }
}

/// Whether `sizes` holds `size`. For checks at compile time.
pub(crate) const fn allows(sizes: &[usize], size: usize) -> bool {
    match sizes {
        [] => false,
        [first, rest @ ..] => *first == size || allows(rest, size),
    }
}
