//! Whom a file is for.

use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::format;
use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use age::{EncryptError, plugin};

use super::prompt::{SharedPrompt, plugin_error};
use super::text::{entries, is_public_key, is_raw_key, starts_with};
use super::{Identities, KeyFile, Passphrase, Prompt, classic};
use crate::file::age_header::MAX_STANZAS;
use crate::file::escape::holds_secret;
use crate::file::{Error, KeyProblem, Locked, escape};

/// scrypt's cost as a power of two. age's default would depend on the speed of the machine.
const WORK_FACTOR: u8 = 18;

/// Those who will be able to read a file: public keys, or else one passphrase.
///
/// A public key is age's (`age1...`), a plugin's, or an SSH key of the kinds `ssh-ed25519` and
/// `ssh-rsa`. Post-quantum keys mix only with each other.
#[derive(Clone, Default)]
pub struct Recipients {
    keys: Vec<Public>,
    passphrase: Option<Passphrase>,
    prompt: SharedPrompt,
}

impl Recipients {
    /// Nobody yet.
    pub fn new() -> Recipients {
        Recipients::default()
    }

    /// Lets plugins reach the user.
    pub fn with_prompt(self, prompt: impl Prompt) -> Recipients {
        Recipients { prompt: SharedPrompt(Arc::new(prompt)), ..self }
    }

    /// Adds a public key, or the lines of a recipients file.
    pub fn add(&mut self, key: &str) -> Result<&mut Recipients, Error> {
        let problem = match self.add_lines(key) {
            Ok(()) => return Ok(self),
            Err((_, KeyProblem::NotRecipient)) if Path::new(key).is_file() => KeyProblem::PathAsKey,
            Err((_, problem)) => problem,
        };
        // Only a public key is quoted: anything else may be a secret in the wrong place.
        Err(if is_public_key(key) {
            problem.at(format!("the recipient {:.20}...", escape(key)))
        } else {
            problem.at("the recipient")
        })
    }

    /// Adds the public keys in a file: one a line, with `#` before comments.
    pub fn add_file(&mut self, file: &KeyFile) -> Result<&mut Recipients, Error> {
        if Locked::new(&file.bytes[..]).is_ok() {
            return Err(file.error(KeyProblem::EncryptedFile));
        }
        self.add_lines(&file.text()?).map_err(|(line, problem)| match line {
            Some(line) => file.error_in_line(line, problem),
            None => file.error(problem),
        })?;
        Ok(self)
    }

    /// Adds the public half of each key among `identities`, unlocking the files that hide it.
    pub fn add_identities(&mut self, identities: &Identities) -> Result<&mut Recipients, Error> {
        for key in identities.public_halves()? {
            self.insert(key).map_err(|problem| problem.at("the identities"))?;
        }
        Ok(self)
    }

    /// Adds a passphrase, which must be the only recipient.
    pub fn add_passphrase(&mut self, passphrase: Passphrase) -> Result<&mut Recipients, Error> {
        if !self.is_empty() {
            return Err(Error::MixedPassphrase);
        }
        self.passphrase = Some(passphrase);
        Ok(self)
    }

    /// Whether there is nobody yet.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.passphrase.is_none()
    }

    /// The public keys as text. This fails for a plugin's identity, whose public key only the
    /// plugin knows.
    pub fn public_keys(&self) -> Result<Vec<String>, Error> {
        let text = |key: &Public| match key {
            Public::Native { text, .. } => Ok(text.clone()),
            Public::Plugin(key) => Ok(key.to_string()),
            Public::PluginIdentity(_) => Err(Error::Unsupported(
                "only the plugin itself can print its identity's public key",
            )),
        };
        self.keys.iter().map(text).collect()
    }

    fn add_lines(&mut self, text: &str) -> Result<(), (Option<usize>, KeyProblem)> {
        let mut seen = BTreeSet::new();
        let mut extended = self.clone();
        for (line, entry) in entries(text).filter(|(_, entry)| seen.insert(*entry)) {
            let added = Public::parse(entry).and_then(|key| extended.insert(key));
            added.map_err(|problem| (Some(line), problem))?;
        }
        if seen.is_empty() {
            return Err((None, KeyProblem::NoKey));
        }
        *self = extended;
        Ok(())
    }

    fn insert(&mut self, key: Public) -> Result<(), KeyProblem> {
        let is_new = |text| !self.keys.iter().any(|other| other.text() == Some(text));
        if key.text().is_none_or(is_new) {
            // age adds a stanza of its own.
            if self.keys.len() + 1 == MAX_STANZAS {
                return Err(KeyProblem::TooMany);
            }
            self.keys.push(key);
        }
        Ok(())
    }

    /// Starts an age file for these recipients.
    pub(in crate::file) fn encryptor(&self) -> Result<age::Encryptor, Error> {
        let mut native: Vec<&dyn age::Recipient> = Vec::new();
        let mut plugins = BTreeMap::<&str, (Vec<_>, Vec<_>)>::new();
        for key in &self.keys {
            match key {
                Public::Native { key, .. } => native.push(&**key),
                Public::Plugin(key) => plugins.entry(key.plugin()).or_default().0.push(key.clone()),
                Public::PluginIdentity(key) => {
                    plugins.entry(key.plugin()).or_default().1.push(key.clone());
                }
            }
        }
        let mut others: Vec<Box<dyn age::Recipient>> = Vec::new();
        for (name, (keys, identities)) in plugins {
            let plugin =
                plugin::RecipientPluginV1::new(name, &keys, &identities, self.prompt.clone());
            others.push(Box::new(plugin.map_err(plugin_error)?));
        }
        if let Some(passphrase) = &self.passphrase {
            if !self.keys.is_empty() {
                return Err(Error::MixedPassphrase);
            }
            let mut recipient = age::scrypt::Recipient::new(passphrase.0.clone());
            recipient.set_work_factor(WORK_FACTOR);
            others.push(Box::new(recipient));
        }
        let all = native.into_iter().chain(others.iter().map(|other| &**other));
        age::Encryptor::with_recipients(all).map_err(|error| match error {
            EncryptError::MissingRecipients => Error::Unsupported("a file needs a recipient"),
            EncryptError::IncompatibleRecipients { l_labels, r_labels }
                if l_labels.contains("postquantum") != r_labels.contains("postquantum") =>
            {
                Error::MixedKeys
            }
            other => plugin_error(other),
        })
    }
}

impl fmt::Debug for Recipients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Recipients");
        fields.field("keys", &self.keys.len()).field("passphrase", &self.passphrase.is_some());
        fields.finish_non_exhaustive()
    }
}

/// Something to encrypt to.
#[derive(Clone)]
pub(super) enum Public {
    Native { text: String, key: Arc<dyn age::Recipient + Send + Sync> },
    Plugin(plugin::Recipient),
    PluginIdentity(plugin::Identity),
}

impl Public {
    pub(super) fn native(key: impl age::Recipient + Display + Send + Sync + 'static) -> Public {
        Public::Native { text: key.to_string(), key: Arc::new(key) }
    }

    fn parse(entry: &str) -> Result<Public, KeyProblem> {
        if holds_secret(entry) {
            Err(KeyProblem::SecretAsRecipient)
        } else if is_raw_key(entry) {
            Err(KeyProblem::RawKey)
        } else if starts_with(entry, "age1") {
            Self::parse_age(&entry.to_ascii_lowercase()).ok_or(KeyProblem::NotRecipient)
        } else {
            classic::ssh_recipient(entry)
        }
    }

    fn parse_age(text: &str) -> Option<Public> {
        // The native kinds are named like plugins.
        match text.parse::<plugin::Recipient>() {
            Ok(key) if key.plugin() == "pq" => {
                text.parse::<age::pq::Recipient>().ok().map(Self::native)
            }
            Ok(key) if key.plugin() == "tagpq" => {
                text.parse::<age::tagpq::Recipient>().ok().map(Self::native)
            }
            Ok(key) if key.plugin() != "tag" => Some(Public::Plugin(key)),
            _ => classic::age_recipient(text),
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Public::Native { text, .. } => Some(text),
            Public::Plugin(_) | Public::PluginIdentity(_) => None,
        }
    }
}
