//! What opens a file.

use std::string::String;
use std::sync::{Arc, OnceLock};
use std::vec::Vec;
use std::{fmt, format, slice};

use age::{DecryptError, Identity, plugin, ssh};
use age_core::format::{FileKey, Stanza};

use super::classic::SshKey;
use super::prompt::{SharedPrompt, plugin_error};
use super::recipients::Public;
use super::secret::Secret;
use super::{KeyFile, Passphrase, Prompt};
use crate::file::{Error, KeyProblem, Locked};

/// As powers of two. scrypt needs 1 GiB at the first and 4 GiB at the second.
const DEFAULT_WORK_LIMIT: u8 = 20;
const HIGHEST_WORK_LIMIT: u8 = 22;

/// The secret keys and passphrases to try on a file. They are wiped when the last clone is dropped.
///
/// A key is age's, a plugin's or an SSH key. A key file under a passphrase is unlocked only when a
/// file needs it, and only once: with a passphrase that was added here, or else by the [`Prompt`].
#[derive(Clone)]
pub struct Identities {
    files: Vec<Arc<IdentityFile>>,
    passphrases: Vec<Passphrase>,
    /// Present if a file's passphrase may be asked for. It keeps the first answer that works.
    asked: Option<Arc<OnceLock<Passphrase>>>,
    work_limit: u8,
    prompt: SharedPrompt,
}

struct IdentityFile {
    name: String,
    /// The contents, if they are encrypted.
    protected: Option<KeyFile>,
    secrets: OnceLock<Vec<Secret>>,
}

impl Identities {
    /// None yet.
    pub fn new() -> Identities {
        Identities {
            files: Vec::new(),
            passphrases: Vec::new(),
            asked: None,
            work_limit: DEFAULT_WORK_LIMIT,
            prompt: SharedPrompt::default(),
        }
    }

    /// Lets protected keys and plugins reach the user.
    pub fn with_prompt(self, prompt: impl Prompt) -> Identities {
        Identities { prompt: SharedPrompt(Arc::new(prompt)), ..self }
    }

    /// Allows passphrases that cost up to 2 to this power, in place of 20. At most 22 counts.
    pub fn with_max_work_factor(self, log2: u8) -> Identities {
        Identities { work_limit: log2.min(HIGHEST_WORK_LIMIT), ..self }
    }

    /// Adds the keys in the text of a key file.
    pub fn add(&mut self, text: &str) -> Result<&mut Identities, Error> {
        self.add_file(KeyFile::read("the key text", text.as_bytes())?)
    }

    /// Adds the keys in a file, which may itself be an age or Aegret file under a passphrase.
    pub fn add_file(&mut self, file: KeyFile) -> Result<&mut Identities, Error> {
        let name = file.name.clone();
        // Plain keys are tried first, since `Locked` copies what it reads to a buffer that is not wiped.
        let plain = Secret::parse_file(&file);
        let is_protected = match plain {
            Ok(_) => Err(Error::NotAegret),
            Err(_) => Locked::new(&file.bytes[..]).map(|locked| locked.has_passphrase()),
        };
        let (secrets, protected) = match is_protected {
            Ok(true) => (OnceLock::new(), Some(file)),
            Err(Error::NotAegret) => (plain?.into(), None),
            Ok(false) => return Err(file.error(KeyProblem::EncryptedFile)),
            Err(_) => return Err(file.error(KeyProblem::Damaged)),
        };
        self.files.push(Arc::new(IdentityFile { name, protected, secrets }));
        Ok(self)
    }

    /// Adds a passphrase, for files and for protected keys.
    pub fn add_passphrase(&mut self, passphrase: Passphrase) -> &mut Identities {
        self.passphrases.push(passphrase);
        self
    }

    /// Has the [`Prompt`] ask for the passphrase of a file that turns out to have one.
    pub fn ask_for_passphrase(&mut self) -> &mut Identities {
        self.asked.get_or_insert_default();
        self
    }

    pub(super) fn public_halves(&self) -> Result<Vec<Public>, Error> {
        let mut halves = Vec::new();
        for file in &self.files {
            for secret in self.secrets(file)? {
                if let Secret::Ssh(key) = secret {
                    key.check_halves(&file.name)?;
                }
                halves.push(secret.public_half());
            }
        }
        Ok(halves)
    }

    /// The key of the age file with these stanzas, or `None` if nothing matches.
    pub(in crate::file) fn unwrap(&self, stanzas: &[Stanza]) -> Result<Option<FileKey>, Error> {
        if let [stanza] = stanzas
            && stanza.tag == "scrypt"
        {
            return self.unwrap_by_passphrase(stanza);
        }
        // Keys that need nothing come first, and one key's failure does not stop the next.
        let mut failure = None;
        for interactive in [false, true] {
            for file in self.files.iter().filter(|file| interactive || file.secrets.get().is_some())
            {
                let secrets = self.secrets(file).unwrap_or_else(|error| {
                    failure.get_or_insert(error);
                    &[]
                });
                let is_due = |secret: &&Secret| {
                    secret.is_interactive() == interactive
                        || (interactive && file.protected.is_some())
                };
                for secret in secrets.iter().filter(is_due) {
                    match self.try_secret(secret, &file.name, stanzas) {
                        Ok(None) => {}
                        Ok(key) => return Ok(key),
                        Err(error) => failure = failure.or(Some(error)),
                    }
                }
            }
        }
        failure.map_or(Ok(None), Err)
    }

    fn try_secret(
        &self,
        secret: &Secret,
        name: &str,
        stanzas: &[Stanza],
    ) -> Result<Option<FileKey>, Error> {
        let unwrapped = match secret {
            Secret::PostQuantum(key) => key.unwrap_stanzas(stanzas),
            Secret::X25519(key) => key.unwrap_stanzas(stanzas),
            Secret::Ssh(key) if secret.is_interactive() && !key.is_among(stanzas) => None,
            Secret::Ssh(key) => self.unlock_ssh(key, name)?.unwrap_stanzas(stanzas),
            Secret::Plugin(key) => {
                let (keys, prompt) = (slice::from_ref(key), self.prompt.clone());
                let plugin = plugin::IdentityPluginV1::new(key.plugin(), keys, prompt);
                let unwrapped = plugin.map_err(plugin_error)?.unwrap_stanzas(stanzas);
                return unwrapped.transpose().map_err(plugin_error);
            }
        };
        unwrapped.transpose().map_err(|_| Error::WrongKey)
    }

    fn unwrap_by_passphrase(&self, stanza: &Stanza) -> Result<Option<FileKey>, Error> {
        let needed =
            stanza.args.get(1).and_then(|cost| cost.parse().ok()).ok_or(Error::WrongKey)?;
        if needed > u32::from(self.work_limit) {
            return Err(Error::WorkFactor { needed, limit: self.work_limit });
        }
        let attempt = |passphrase: &Passphrase| {
            let mut identity = age::scrypt::Identity::new(passphrase.0.clone());
            identity.set_max_work_factor(self.work_limit);
            match identity.unwrap_stanza(stanza) {
                Some(Ok(key)) => Ok(Some(key)),
                Some(Err(DecryptError::DecryptionFailed)) | None => Ok(None),
                Some(Err(_)) => Err(Error::WrongKey),
            }
        };
        let remembered = self.asked.as_ref().and_then(|asked| asked.get());
        for passphrase in self.passphrases.iter().chain(remembered) {
            if let Some(key) = attempt(passphrase)? {
                return Ok(Some(key));
            }
        }
        let Some(asked) = &self.asked else {
            return if self.passphrases.is_empty() {
                Ok(None)
            } else {
                Err(Error::WrongPassphrase)
            };
        };
        let passphrase = self.prompt.0.secret("Passphrase:")?;
        let key = attempt(&passphrase)?.ok_or(Error::WrongPassphrase)?;
        asked.get_or_init(|| passphrase);
        Ok(Some(key))
    }

    fn secrets<'a>(&self, file: &'a IdentityFile) -> Result<&'a [Secret], Error> {
        let (None, Some(protected)) = (file.secrets.get(), &file.protected) else {
            return Ok(file.secrets.get().map_or(&[], Vec::as_slice));
        };
        let locked = || Locked::new(&protected.bytes[..]);
        let limited = Identities::new().with_max_work_factor(self.work_limit);
        // With nothing to try, this checks the work factor before anyone is asked to type.
        if let Err(error @ Error::WorkFactor { .. }) = locked()?.unlock(&limited, b"") {
            return Err(error);
        }
        let contents = self.unlock(&file.name, |passphrase| {
            let opened = locked()?.unlock(limited.clone().add_passphrase(passphrase.clone()), b"");
            match opened.and_then(|opened| KeyFile::read(&file.name, opened.reader())) {
                Ok(contents) => Ok(Some(contents)),
                Err(Error::WrongPassphrase) => Ok(None),
                Err(Error::WrongKey | Error::Damaged(_)) => {
                    Err(protected.error(KeyProblem::Damaged))
                }
                Err(other) => Err(other),
            }
        })?;
        let secrets = Secret::parse_file(&contents)?;
        Ok(file.secrets.get_or_init(|| secrets))
    }

    fn unlock_ssh<'a>(&self, key: &'a SshKey, name: &str) -> Result<&'a ssh::Identity, Error> {
        let identity = key.unlocked.get().unwrap_or(&key.identity);
        let ssh::Identity::Encrypted(encrypted) = identity else { return Ok(identity) };
        let unlocked =
            self.unlock(name, |passphrase| Ok(encrypted.decrypt(passphrase.0.clone()).ok()))?;
        Ok(key.unlocked.get_or_init(|| unlocked.into()))
    }

    /// Tries the passphrases at hand on a protected key, or asks for one if there are none.
    fn unlock<T>(
        &self,
        name: &str,
        attempt: impl Fn(&Passphrase) -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        let ask = || self.prompt.0.secret(&format!("Passphrase for {name}:"));
        let asked = self.passphrases.is_empty().then(ask).transpose()?;
        let mut passphrases = self.passphrases.iter().chain(&asked);
        let unlocked = passphrases.find_map(|passphrase| attempt(passphrase).transpose());
        unlocked.unwrap_or_else(|| Err(KeyProblem::WrongPassphrase.at(name)))
    }
}

impl Default for Identities {
    fn default() -> Identities {
        Identities::new()
    }
}

impl fmt::Debug for Identities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.files.iter().map(|file| &*file.name).collect();
        let mut fields = f.debug_struct("Identities");
        fields.field("files", &names).field("passphrases", &self.passphrases.len());
        fields.finish_non_exhaustive()
    }
}
