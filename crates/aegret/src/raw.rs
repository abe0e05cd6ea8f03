//! The level that takes nonces. **A nonce must never be used twice with one key.**
//!
//! Each scheme has a type, with its sizes checked at compile time. [`Cipher`] has the same calls for
//! a scheme that is chosen at run time. [`Aead`] documents them.
//!
//! ```
//! use aegret::raw::{Aegis128L, Opening, Sealing};
//!
//! let cipher = Aegis128L::new(&[7; 16]);
//! let nonces = [1_u128.to_be_bytes(), 2_u128.to_be_bytes()];
//!
//! let (mut first, mut second) = ([0; 4 + 16], [0; 11 + 16]);
//! cipher.seal_batch(&mut [
//!     Sealing::attached(&nonces[0], b"", b"ping", &mut first),
//!     Sealing::attached(&nonces[1], b"header", b"hello world", &mut second),
//! ])?;
//! assert_eq!(cipher.open(&nonces[0], b"", &first)?, b"ping");
//!
//! first[0] ^= 1;
//! let mut batch = [
//!     Opening::in_place(&nonces[0], b"", &mut first, 16),
//!     Opening::in_place(&nonces[1], b"header", &mut second, 16),
//! ];
//! assert_eq!(cipher.open_batch(&mut batch), 1);
//! assert!(batch[0].plaintext().is_err());
//! assert_eq!(batch[1].plaintext()?, b"hello world");
//! # Ok::<(), aegret::Error>(())
//! ```

use aegret_schemes::aegis::{self, Mac};
use aegret_schemes::{ascon, sparkle};

pub use aegret_schemes::batch::{Opening, Sealing};
pub use aegret_schemes::{Aead, Buffer, Cipher, Sealer, UnverifiedOpener};

/// The algorithms as types, for code that is generic over them.
pub mod algorithm {
    pub use aegret_schemes::aegis::{
        Aegis128, Aegis128L, Aegis128X2, Aegis128X4, Aegis256, Aegis256X2, Aegis256X4,
    };
    pub use aegret_schemes::aegis::{Mac as AegisMac, Variant as AegisVariant};
    pub use aegret_schemes::ascon::AsconAead128;
    pub use aegret_schemes::sparkle::{
        Schwaemm128_128, Schwaemm192_192, Schwaemm256_128, Schwaemm256_256,
    };
    pub use aegret_schemes::{Algorithm, Bytes, Incremental};
}

/// The bare permutations, for building and studying schemes. **Alone they protect nothing.**
pub mod permutation {
    pub use aegret_schemes::ascon::ascon;
    pub use aegret_schemes::sparkle::{alzette, alzette_inverse, sparkle, sparkle_inverse};
}

/// AEGIS-128, with a key and a nonce of 16 bytes.
pub type Aegis128 = Aead<aegis::Aegis128, 16>;
/// AEGIS-128L, with a key and a nonce of 16 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis128L = Aead<aegis::Aegis128L, 16>;
/// AEGIS-128X2, with a key and a nonce of 16 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis128X2 = Aead<aegis::Aegis128X2, 16>;
/// AEGIS-128X4, with a key and a nonce of 16 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis128X4 = Aead<aegis::Aegis128X4, 16>;
/// AEGIS-256, with a key and a nonce of 32 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis256 = Aead<aegis::Aegis256, 16>;
/// AEGIS-256X2, with a key and a nonce of 32 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis256X2 = Aead<aegis::Aegis256X2, 16>;
/// AEGIS-256X4, with a key and a nonce of 32 bytes. `with_tag_size::<32>()` gives the long tag.
pub type Aegis256X4 = Aead<aegis::Aegis256X4, 16>;

/// Ascon-AEAD128, with a key and a nonce of 16 bytes. `with_tag_size` shortens the tag, down to 8.
pub type AsconAead128 = Aead<ascon::AsconAead128, 16>;
/// Schwaemm128-128, with a key, a nonce and a tag of 16 bytes.
pub type Schwaemm128_128 = Aead<sparkle::Schwaemm128_128, 16>;
/// Schwaemm192-192, with a key, a nonce and a tag of 24 bytes.
pub type Schwaemm192_192 = Aead<sparkle::Schwaemm192_192, 24>;
/// Schwaemm256-128, with a key and a tag of 16 bytes, and a nonce of 32.
pub type Schwaemm256_128 = Aead<sparkle::Schwaemm256_128, 16>;
/// Schwaemm256-256, with a key, a nonce and a tag of 32 bytes.
pub type Schwaemm256_256 = Aead<sparkle::Schwaemm256_256, 32>;

/// AEGIS-MAC on AEGIS-128L, with a tag of 16 or 32 bytes.
pub type Aegis128LMac<const TAG: usize> = Mac<aegis::Aegis128L, TAG>;
/// AEGIS-MAC on AEGIS-128X2, with a tag of 16 or 32 bytes.
pub type Aegis128X2Mac<const TAG: usize> = Mac<aegis::Aegis128X2, TAG>;
/// AEGIS-MAC on AEGIS-128X4, with a tag of 16 or 32 bytes.
pub type Aegis128X4Mac<const TAG: usize> = Mac<aegis::Aegis128X4, TAG>;
/// AEGIS-MAC on AEGIS-256, with a tag of 16 or 32 bytes.
pub type Aegis256Mac<const TAG: usize> = Mac<aegis::Aegis256, TAG>;
/// AEGIS-MAC on AEGIS-256X2, with a tag of 16 or 32 bytes.
pub type Aegis256X2Mac<const TAG: usize> = Mac<aegis::Aegis256X2, TAG>;
/// AEGIS-MAC on AEGIS-256X4, with a tag of 16 or 32 bytes.
pub type Aegis256X4Mac<const TAG: usize> = Mac<aegis::Aegis256X4, TAG>;
