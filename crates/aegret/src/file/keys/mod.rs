//! Keys, passphrases and the files that hold them.

mod classic;
mod generate;
mod identities;
mod passphrase;
mod prompt;
mod raw;
mod recipients;
mod secret;
mod text;

pub use generate::NewIdentity;
pub use identities::Identities;
pub use passphrase::Passphrase;
pub use prompt::Prompt;
pub use raw::{raw_key_text, read_raw_key, save_raw_key};
pub use recipients::Recipients;
pub use text::KeyFile;
pub(super) use text::is_key_file;
