//! The header of an age file, read within limits.

use std::cell::Cell;
use std::io::{self, BufRead, Chain, Cursor, Read};
use std::string::String;
use std::vec::Vec;
use std::{format, iter};

use age::DecryptError;
use age::stream::StreamReader;
use age_core::format::{FileKey, Stanza};

use super::{Error, Identities, escape};

pub(super) const FIRST_LINE: &[u8] = b"age-encryption.org/v1\n";
pub(super) const MAX_SIZE: usize = 1 << 20;
pub(super) const MAX_STANZAS: usize = 1024;

/// The text of an age header, up to the end of its MAC. Nothing in it is verified.
#[derive(Clone)]
pub(super) struct AgeHeader {
    text: Vec<u8>,
    /// The tag of each stanza, fit to print, without those that age adds to keep parsers tolerant.
    pub(super) kinds: Vec<String>,
}

impl AgeHeader {
    pub(super) fn read(input: impl BufRead) -> Result<AgeHeader, Error> {
        let mut input = input.take(MAX_SIZE as u64);
        let mut header = AgeHeader { text: Vec::new(), kinds: Vec::new() };
        let mut stanzas = 0;
        loop {
            let start = header.text.len();
            input.read_until(b'\n', &mut header.text)?;
            let Some(line) = header.text[start..].strip_suffix(b"\n") else {
                let cut = Error::Damaged(header.text.len() as u64);
                return Err(if input.limit() == 0 { Error::HeaderTooLarge } else { cut });
            };
            if line.starts_with(b"---") {
                return Ok(header);
            }
            if let Some(stanza) = line.strip_prefix(b"-> ") {
                stanzas += 1;
                if stanzas > MAX_STANZAS {
                    return Err(Error::HeaderTooLarge);
                }
                let tag = stanza.split(|byte| *byte == b' ').next().unwrap_or_default();
                if !tag.ends_with(b"-grease") {
                    header.kinds.push(format!("{:.64}", escape(&*String::from_utf8_lossy(tag))));
                }
            }
        }
    }

    pub(super) fn size(&self) -> usize {
        self.text.len()
    }

    /// Verifies the header, and returns the plaintext of the `payload` that follows it.
    pub(super) fn unlock<R: BufRead>(
        &self,
        payload: R,
        identities: &Identities,
    ) -> Result<StreamReader<WholeHeader<R>>, Error> {
        let input = WholeHeader(Cursor::new(self.text.clone()).chain(payload));
        let opener = Opener { identities, failure: Cell::new(None) };
        let plaintext = age::Decryptor::new_buffered(input)
            .and_then(|file| file.decrypt(iter::once(&opener as _)));
        plaintext.map_err(|error| match (opener.failure.take(), error) {
            (Some(failure), _) => failure,
            (None, DecryptError::NoMatchingKeys) => Error::NoMatch(self.kinds.clone()),
            (None, DecryptError::Io(error)) if error.kind() != io::ErrorKind::UnexpectedEof => {
                error.into()
            }
            (None, _) => Error::WrongKey,
        })
    }
}

/// Gives age the header as if it were one line. age parses from the start again after each line
/// that it reads, which takes minutes on a header of many.
pub(super) struct WholeHeader<R>(Chain<Cursor<Vec<u8>>, R>);

impl<R: BufRead> Read for WholeHeader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: BufRead> BufRead for WholeHeader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }

    fn read_until(&mut self, _: u8, line: &mut Vec<u8>) -> io::Result<usize> {
        self.0.get_mut().0.read_to_end(line)
    }
}

/// Our identities as one of age's, with a way around age's error type.
struct Opener<'a> {
    identities: &'a Identities,
    failure: Cell<Option<Error>>,
}

impl age::Identity for Opener<'_> {
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<Result<FileKey, DecryptError>> {
        self.unwrap_stanzas(std::slice::from_ref(stanza))
    }

    fn unwrap_stanzas(&self, stanzas: &[Stanza]) -> Option<Result<FileKey, DecryptError>> {
        let key = self.identities.unwrap(stanzas).map_err(|error| self.failure.set(Some(error)));
        key.ok().flatten().map(Ok)
    }
}
