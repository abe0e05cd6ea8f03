//! SipHash-c-d (Aumasson and Bernstein): `C` rounds for each word and `D` at the end.

mod mac;
mod state;
mod table;

pub use mac::SipHash;
pub use table::SipHasher;
