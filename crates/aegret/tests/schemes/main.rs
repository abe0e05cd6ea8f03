//! Every scheme, on every back end, against references, known answers and peers.

mod aegis;
mod aegis_peer;
mod every_scheme;
mod gcm;
mod key;
#[cfg(feature = "aead")]
mod rustcrypto;
