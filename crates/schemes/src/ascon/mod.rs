//! Ascon, as NIST SP 800-232 defines it. The older Ascon v1.2 gives other bytes.

pub(crate) mod aead;
pub(crate) mod hash;
mod permutation;

pub use aead::AsconAead128;
pub use permutation::ascon;
