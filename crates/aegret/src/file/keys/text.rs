//! Key files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use zeroize::Zeroizing;

use crate::file::escape::holds_secret;
use crate::file::{Error, KeyProblem, escape};

pub(super) const MAX_SIZE: u64 = 16 << 20;
/// Room for an ordinary key file. A buffer that grows leaves copies which nothing wipes.
const USUAL_SIZE: usize = 16 << 10;

/// The contents of a file of keys or of a passphrase, with a name for messages. It is wiped when
/// dropped.
///
/// It may be UTF-8, or UTF-16 with a byte-order mark, with any line ends, and at most 16 MiB.
pub struct KeyFile {
    pub(super) name: String,
    pub(super) bytes: Zeroizing<Vec<u8>>,
}

impl KeyFile {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<KeyFile, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| unopened(path, error))?;
        Self::read(&escape(path), file).map_err(|error| match error {
            Error::Io(error) => Error::about(path)(error),
            other => other,
        })
    }

    /// Reads `input`, such as the bytes of a string, to its end. Messages call it `name`.
    pub fn read(name: &str, input: impl Read) -> Result<KeyFile, Error> {
        let name = escape(name);
        let mut bytes = Zeroizing::new(Vec::with_capacity(USUAL_SIZE));
        if input.take(MAX_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_SIZE {
            return Err(KeyProblem::TooLarge.at(name));
        }
        Ok(KeyFile { name, bytes })
    }

    pub(super) fn text(&self) -> Result<Zeroizing<String>, Error> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&self.bytes);
        let text = Zeroizing::new(text.into_owned());
        if malformed {
            Err(self.error(KeyProblem::NotText))
        } else if text.contains('\0') {
            Err(self.error(KeyProblem::Nul))
        } else {
            Ok(text)
        }
    }

    pub(super) fn error(&self, problem: KeyProblem) -> Error {
        problem.at(&*self.name)
    }

    pub(super) fn error_in_line(&self, line: usize, problem: KeyProblem) -> Error {
        problem.at(format!("{}, line {line}", self.name))
    }
}

impl fmt::Debug for KeyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyFile").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A key typed in place of its file's name must not be echoed as one.
fn unopened(path: &Path, error: io::Error) -> Error {
    let typed = path.to_string_lossy();
    let typed = typed.trim();
    if holds_secret(typed) || is_raw_key(typed) {
        KeyProblem::KeyAsPath.at("the key file")
    } else if is_public_key(typed) {
        KeyProblem::PublicAsPath.at("the key file")
    } else {
        Error::about(path)(error)
    }
}

/// The lines that hold something, trimmed and without comments, and their numbers.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter_map(|(number, line)| {
        let line = line.split_once('#').map_or(line, |(entry, _comment)| entry);
        // Files that were joined have byte-order marks in the middle.
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        (!line.is_empty()).then_some((number, line))
    })
}

pub(super) fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Whether the entry has the look of a public key, usable or not.
pub(super) fn is_public_key(entry: &str) -> bool {
    let is_age = starts_with(entry, "age1") && entry.len() >= 40 && !entry.contains('/');
    let is_ssh = ["ssh-", "ecdsa-", "sk-"].iter().any(|kind| entry.starts_with(kind));
    is_age || (is_ssh && entry.contains("AAAA"))
}

pub(super) fn is_raw_key(entry: &str) -> bool {
    matches!(entry.len(), 32 | 64) && entry.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether the regular file at `path` begins, comments aside, with a secret key.
pub(in crate::file) fn is_key_file(path: &Path) -> bool {
    let begins_with_key = || {
        let start = File::open(path).ok()?.take(USUAL_SIZE as u64);
        let start = KeyFile::read("", start).ok()?;
        let text = Zeroizing::new(encoding_rs::UTF_8.decode(&start.bytes).0.into_owned());
        let mut entries = entries(&text).map(|(_, entry)| entry);
        let first = entries.next()?;
        let is_marked = starts_with(first, "AGE-") || first.starts_with("-----BEGIN ");
        Some((is_marked && holds_secret(first)) || (is_raw_key(first) && entries.next().is_none()))
    };
    begins_with_key().unwrap_or(false)
}
