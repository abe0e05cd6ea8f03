//! The table of authenticated ciphers.

use aegret_schemes::{aegis, ascon, same_name, sparkle};

use crate::{Error, Scheme};

macro_rules! table {
    ($($(#[cfg($condition:meta)])? #[doc = $doc:literal] $name:ident = $algorithm:ty;)*) => {
        $(
            $(#[cfg($condition)])?
            #[doc = $doc]
            pub const $name: &Scheme = &Scheme::of::<$algorithm>();
        )*

        /// Every scheme in this build.
        pub const ALL: &[&Scheme] = &[$($(#[cfg($condition)])? $name),*];
    };
}

table! {
    /// AEGIS-128L: the most widely implemented variant, and the fastest in batches and streams.
    AEGIS_128L = aegis::Aegis128L;
    /// AEGIS-256: a 256-bit key, and nonces long enough to be random without limit.
    AEGIS_256 = aegis::Aegis256;
    /// AEGIS-128X2: two lanes, for long single messages on 256-bit registers.
    AEGIS_128X2 = aegis::Aegis128X2;
    /// AEGIS-128X4: four lanes, for long single messages on 512-bit registers.
    AEGIS_128X4 = aegis::Aegis128X4;
    /// AEGIS-256X2: AEGIS-256 in two lanes.
    AEGIS_256X2 = aegis::Aegis256X2;
    /// AEGIS-256X4: AEGIS-256 in four lanes.
    AEGIS_256X4 = aegis::Aegis256X4;
    /// AEGIS-128: the CAESAR winner, for systems that already use it.
    AEGIS_128 = aegis::Aegis128;
    /// Ascon-AEAD128: NIST's standard for small devices.
    ASCON_AEAD128 = ascon::AsconAead128;
    /// Schwaemm128-128: the smallest state of its family.
    SCHWAEMM128_128 = sparkle::Schwaemm128_128;
    /// Schwaemm192-192: a 192-bit key, nonce and tag.
    SCHWAEMM192_192 = sparkle::Schwaemm192_192;
    /// Schwaemm256-128: the primary member of its family, and the fastest.
    SCHWAEMM256_128 = sparkle::Schwaemm256_128;
    /// Schwaemm256-256: a 256-bit key, nonce and tag.
    SCHWAEMM256_256 = sparkle::Schwaemm256_256;
    #[cfg(feature = "aes-gcm")]
    /// AES-128-GCM, where a rule demands it.
    AES_128_GCM = crate::gcm::Aes128Gcm;
    #[cfg(feature = "aes-gcm")]
    /// AES-256-GCM, where a rule demands it.
    AES_256_GCM = crate::gcm::Aes256Gcm;
}

/// The scheme to use without a reason for another.
pub const DEFAULT: &Scheme = AEGIS_128L;

/// The scheme with this name. Letter case, `-` and `_` do not matter.
pub fn by_name(name: &str) -> Result<&'static Scheme, Error> {
    ALL.iter().copied().find(|scheme| same_name(scheme.name(), name)).ok_or(Error::UnknownScheme)
}
