//! AES-GCM from the `aes-gcm` crate, which chooses its own instructions whatever the back end.

use aegret_schemes::{Algorithm, Backend, Buffer, Error, Info};
use aes_gcm::{AeadInOut, KeyInit};

macro_rules! gcm {
    ($type:ident, $name:literal, $key_size:literal) => {
        pub enum $type {}

        impl Algorithm for $type {
            type Key = [u8; $key_size];
            type Nonce = [u8; 12];

            const INFO: Info = Info {
                name: $name,
                tag_sizes: &[16],
                max_message_size: (1 << 36) - 32,
                data_limit_log2: None,
            };

            fn seal(
                _: Backend,
                key: &Self::Key,
                nonce: &Self::Nonce,
                ad: &[u8],
                text: &mut Buffer<'_>,
                tag: &mut [u8],
            ) {
                let cipher = aes_gcm::$type::new(key.into());
                let sealed =
                    cipher.encrypt_inout_detached(nonce.into(), ad, text.reborrow().into());
                tag.copy_from_slice(&sealed.expect("the length was checked"));
            }

            fn open(
                _: Backend,
                key: &Self::Key,
                nonce: &Self::Nonce,
                ad: &[u8],
                text: &mut Buffer<'_>,
                tag: &[u8],
            ) -> Result<(), Error> {
                let cipher = aes_gcm::$type::new(key.into());
                let tag = tag.try_into().map_err(|_| Error::TagSize)?;
                cipher
                    .decrypt_inout_detached(nonce.into(), ad, text.reborrow().into(), tag)
                    .map_err(|_| {
                        text.output().fill(0);
                        Error::InvalidTag
                    })
            }
        }
    };
}

gcm!(Aes128Gcm, "aes-128-gcm", 16);
gcm!(Aes256Gcm, "aes-256-gcm", 32);
