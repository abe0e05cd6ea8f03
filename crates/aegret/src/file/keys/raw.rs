//! Keys in hex, for raw streams.

use std::path::Path;
use std::string::String;
use std::vec;

use zeroize::Zeroizing;

use super::text::entries;
use crate::file::output::save_key;
use crate::file::{Error, KeyFile, KeyProblem};
use crate::{Key, Scheme};

/// The key for `scheme` in a file that holds it in hex. Decoding does not run in constant time.
pub fn read_raw_key(file: &KeyFile, scheme: &'static Scheme) -> Result<Key, Error> {
    let text = file.text()?;
    let mut entries = entries(&text);
    let (line, digits) = entries.next().ok_or_else(|| file.error(KeyProblem::NoKey))?;
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(file.error_in_line(line, KeyProblem::NotHex));
    }
    if let Some((line, _)) = entries.next() {
        return Err(file.error_in_line(line, KeyProblem::NotHex));
    }
    let mut bytes = Zeroizing::new(vec![0; scheme.key_size()]);
    hex::decode_to_slice(digits, &mut bytes).map_err(|_| {
        let (found, cipher, needed) = (digits.len(), scheme.name(), 2 * scheme.key_size());
        file.error(KeyProblem::HexSize { found, cipher, needed })
    })?;
    Ok(Key::from_bytes(scheme, &bytes)?)
}

/// The text of a file that holds `key`: one line of hex.
pub fn raw_key_text(key: &Key) -> Zeroizing<String> {
    let digits = Zeroizing::new(hex::encode(key.expose_bytes()));
    Zeroizing::new([&digits, "\n"].concat())
}

/// Saves `key` in a new file that only its owner can read. Nothing is ever overwritten.
pub fn save_raw_key(key: &Key, path: impl AsRef<Path>) -> Result<(), Error> {
    save_key(path.as_ref(), &raw_key_text(key))
}
