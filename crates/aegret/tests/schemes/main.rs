//! Every scheme, on every back end, against references, known answers and peers.

mod aegis;
mod aegis_peer;
mod every_scheme;
mod gcm;
mod hashes;
mod key;
mod lightweight;
mod macs;
mod nist_files;
#[cfg(feature = "aead")]
mod rustcrypto;
