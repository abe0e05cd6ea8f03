//! X25519, P-256 and SSH keys.

#![allow(deprecated, reason = "age marks what is not post-quantum; these are the keys people have")]

use std::iter;
use std::panic::catch_unwind;
use std::string::String;
use std::sync::OnceLock;
use std::vec::Vec;

use age::ssh::{self, ParseRecipientKeyError, UnsupportedKey};
use age::{Identity, tag, x25519};
use age_core::format::{FileKey, Stanza};
use age_core::primitives::bech32_decode;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};
use zeroize::Zeroizing;

use super::recipients::Public;
use crate::file::{Error, KeyProblem};
use crate::random::{Random, System};

/// Several times the largest RSA key that OpenSSH makes.
const MAX_SSH_KEY_SIZE: usize = 64 << 10;

pub(super) fn generate() -> x25519::Identity {
    x25519::Identity::generate()
}

pub(super) fn public_key(identity: &x25519::Identity) -> Public {
    Public::native(identity.to_public())
}

/// An X25519 or tagged P-256 recipient, in lower case.
pub(super) fn age_recipient(text: &str) -> Option<Public> {
    match text.parse::<x25519::Recipient>() {
        Ok(key) => (!has_low_order(text)).then(|| Public::native(key)),
        Err(_) => text.parse::<tag::Recipient>().ok().map(Public::native),
    }
}

/// Nobody has the secret for such a point, and age panics when it encrypts to one.
fn has_low_order(recipient: &str) -> bool {
    let point = bech32_decode(
        recipient,
        |_| (),
        |_| Ok(()),
        |_, bytes| Vec::from_iter(bytes).try_into().map_err(|_| ()),
    );
    // Any scalar serves: clamping makes it a multiple of the cofactor.
    point.is_ok_and(|point| x25519(X25519_BASEPOINT_BYTES, point) == [0; 32])
}

/// A line of a `.pub` file.
pub(super) fn ssh_recipient(line: &str) -> Result<Public, KeyProblem> {
    let words: Vec<&str> = line.split_whitespace().take(2).collect();
    if words.get(1).is_some_and(|key| has_zero_field(key)) {
        return Err(KeyProblem::NotRecipient);
    }
    match (words.join(" ") + "\n").parse::<ssh::Recipient>() {
        Ok(key) => ssh_public(key).ok_or(KeyProblem::NotRecipient),
        Err(ParseRecipientKeyError::Invalid(_)) => Err(KeyProblem::NotRecipient),
        Err(_) => Err(KeyProblem::SshKind),
    }
}

/// age encrypts to a point of low order without complaint, under a key that anyone can work out.
fn ssh_public(key: ssh::Recipient) -> Option<Public> {
    let is_weak = matches!(&key, ssh::Recipient::SshEd25519(_, point) if point.is_small_order());
    (!is_weak).then(|| Public::native(key))
}

/// No real key has one, and age's parser indexes past the end of an RSA number that is all zeros.
fn has_zero_field(key: &str) -> bool {
    let Ok(bytes) = BASE64_STANDARD_NO_PAD.decode(key.trim_end_matches('=')) else { return true };
    let mut rest = &bytes[..];
    let mut fields = iter::from_fn(|| {
        let (size, after) = rest.split_first_chunk()?;
        rest = after;
        rest.split_off(..u32::from_be_bytes(*size) as usize)
    });
    fields.any(|field| field.iter().all(|byte| *byte == 0))
}

/// An SSH secret key, perhaps under a passphrase.
pub(super) struct SshKey {
    pub(super) identity: ssh::Identity,
    pub(super) public: Public,
    /// What its passphrase opened, so that it is asked for once.
    pub(super) unlocked: OnceLock<ssh::Identity>,
}

impl SshKey {
    /// Parses the key that `begin` opens, and takes its other lines from `rest`.
    pub(super) fn parse<'a>(
        begin: &str,
        rest: impl Iterator<Item = &'a str>,
    ) -> Result<SshKey, KeyProblem> {
        if !begin.contains("OPENSSH PRIVATE KEY") && !begin.contains("RSA PRIVATE KEY") {
            let is_secret = begin.contains("PRIVATE KEY");
            return Err(if is_secret { KeyProblem::SshFormat } else { KeyProblem::NotIdentity });
        }
        // The body goes on one line, because age starts parsing afresh after each.
        let mut text = Zeroizing::new(String::with_capacity(MAX_SSH_KEY_SIZE));
        text.extend([begin, "\n"]);
        for line in rest {
            if line.starts_with("Proc-Type:") {
                return Err(KeyProblem::SshFormat);
            } else if text.len() + line.len() + 2 > MAX_SSH_KEY_SIZE {
                return Err(KeyProblem::NotIdentity);
            } else if line.starts_with("-----") {
                text.extend(["\n", line, "\n"]);
                break;
            }
            text.push_str(line);
        }
        // A zero field panics here too, and lies too deep to look for beforehand.
        let identity = catch_unwind(|| ssh::Identity::from_buffer(text.as_bytes(), None).ok());
        let identity = match identity.ok().flatten().ok_or(KeyProblem::NotIdentity)? {
            ssh::Identity::Unsupported(
                UnsupportedKey::EncryptedPem | UnsupportedKey::EncryptedSsh(_),
            ) => return Err(KeyProblem::SshFormat),
            other => other,
        };
        // And age parses the public half only now.
        let public = catch_unwind(|| ssh::Recipient::try_from(identity.clone()));
        let public = public.map_err(|_| KeyProblem::NotIdentity)?;
        let public = ssh_public(public.map_err(|_| KeyProblem::SshKind)?);
        let public = public.ok_or(KeyProblem::NotIdentity)?;
        Ok(SshKey { identity, public, unlocked: OnceLock::new() })
    }

    /// Checks that the secret half opens what is encrypted to the public half, unless a passphrase
    /// hides it. The file has no checksum, and age takes its word for both.
    pub(super) fn check_halves(&self, name: &str) -> Result<(), Error> {
        let (ssh::Identity::Unencrypted(_), Public::Native { key, .. }) =
            (&self.identity, &self.public)
        else {
            return Ok(());
        };
        // Drawn here because age would panic if the source had failed.
        let sample = key.wrap_file_key(&FileKey::try_init_with_mut(|key| System.fill(key))?);
        match sample.ok().and_then(|(stanzas, _labels)| self.identity.unwrap_stanzas(&stanzas)) {
            Some(Ok(_)) => Ok(()),
            _ => Err(KeyProblem::SshHalves.at(name)),
        }
    }

    /// Whether the file is for this key, which shows without the key's passphrase: a stanza's first
    /// argument is a hash of its recipient.
    pub(super) fn is_among(&self, stanzas: &[Stanza]) -> bool {
        let Public::Native { key, .. } = &self.public else { return false };
        let sample = key.wrap_file_key(&FileKey::init_with_mut(|_| ()));
        sample.iter().flat_map(|(sample, _labels)| sample).any(|ours| {
            stanzas
                .iter()
                .any(|other| other.tag == ours.tag && other.args.first() == ours.args.first())
        })
    }
}
