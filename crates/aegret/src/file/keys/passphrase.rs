//! Passphrases.

use std::string::String;

use age::secrecy::{ExposeSecret, SecretString};
use zeroize::Zeroizing;

use crate::file::{Error, KeyFile, KeyProblem};

/// A passphrase, which is neither trimmed nor normalised. It is wiped when dropped.
#[derive(Clone, Debug)]
pub struct Passphrase(pub(super) SecretString);

impl Passphrase {
    /// Takes the text, unless it is empty or holds a NUL.
    pub fn new(text: impl Into<String>) -> Result<Passphrase, Error> {
        Self::checked(&Zeroizing::new(text.into())).map_err(|problem| problem.at("the passphrase"))
    }

    /// The first line of a file.
    pub fn from_file(file: &KeyFile) -> Result<Passphrase, Error> {
        let text = file.text()?;
        let line = text.lines().next().unwrap_or_default();
        // It may be an old Mac's line end or a part of the passphrase, and a guess could lock the
        // owner out.
        if line.contains('\r') {
            return Err(file.error(KeyProblem::CarriageReturn));
        }
        Self::checked(line).map_err(|problem| file.error(problem))
    }

    fn checked(text: &str) -> Result<Passphrase, KeyProblem> {
        match text {
            "" => Err(KeyProblem::EmptyPassphrase),
            _ if text.contains('\0') => Err(KeyProblem::Nul),
            _ => Ok(Passphrase(text.into())),
        }
    }
}

/// For checking a passphrase that was typed twice. It does not run in constant time.
impl PartialEq for Passphrase {
    fn eq(&self, other: &Passphrase) -> bool {
        self.0.expose_secret() == other.0.expose_secret()
    }
}
