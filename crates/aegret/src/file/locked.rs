//! A file whose header has been read, before any key is tried.

use std::boxed::Box;
use std::fmt;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::string::String;

use super::age_file::{self, AgeReader};
use super::age_header::AgeHeader;
use super::header::{Header, VERSION};
use super::source::Source;
use super::unlocked::Body;
use super::{Error, Identities, Unlocked};
use crate::{Scheme, stream};

/// The formats that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aegret's own.
    Aegret,
    /// A plain age file.
    Age,
}

/// An encrypted file whose header has been read. **Nothing that it tells is verified.**
pub struct Locked<R>(Parts<R>);

enum Parts<R> {
    Aegret { header: Header, is_apart: bool, chunks: Source<R> },
    Age { header: AgeHeader, payload: BufReader<Source<R>> },
}

impl<R: Read> Locked<R> {
    /// Reads the header of an Aegret or age file, binary or armored. Of a binary Aegret file it
    /// reads nothing more.
    pub fn new(input: R) -> Result<Locked<R>, Error> {
        let (format, front, mut rest) = Source::detect(input)?;
        Ok(Locked(match format {
            Format::Aegret => {
                let header = Header::read(front.as_slice().chain(&mut rest))?;
                Parts::Aegret { header, is_apart: false, chunks: rest }
            }
            Format::Age => {
                let mut payload = BufReader::new(rest);
                let header = AgeHeader::read(front.as_slice().chain(&mut payload))?;
                Parts::Age { header, payload }
            }
        }))
    }

    /// The same for an Aegret file whose header is kept apart from its data.
    pub fn with_header(header: impl Read, data: R) -> Result<Locked<R>, Error> {
        let Parts::Aegret { header, chunks: rest, .. } = Locked::new(header)?.0 else {
            return Err(Error::NotAegret);
        };
        if io::copy(&mut rest.take(1), &mut io::sink())? > 0 {
            return Err(Error::Unsupported("a damaged header, or a whole file: more follows it"));
        }
        Ok(Locked(Parts::Aegret { header, is_apart: true, chunks: Source::Binary(data) }))
    }

    /// Finds the file's key, and checks that the header commits to it and to `context`.
    ///
    /// An age file is bound to no context, so it is refused unless `context` is empty.
    pub fn unlock(self, identities: &Identities, context: &[u8]) -> Result<Unlocked<R>, Error> {
        let chunks_offset = self.data_offset();
        Ok(Unlocked(match self.0 {
            Parts::Aegret { header, chunks, .. } => {
                let (key, decryptor) = header.unlock(identities, context)?;
                let decryptor = Box::new(decryptor.with_chunks_offset(chunks_offset));
                Body::Chunks { file_key: Some(key), decryptor, chunks }
            }
            Parts::Age { header, payload } if context.is_empty() => {
                Body::Age(Box::new(AgeReader::new(&header, payload, identities)?))
            }
            Parts::Age { .. } => {
                return Err(Error::Unsupported(
                    "not an Aegret file, but a plain age file, which cannot be bound to a context",
                ));
            }
        }))
    }
}

impl<R> Locked<R> {
    /// The format.
    pub fn format(&self) -> Format {
        match self.0 {
            Parts::Aegret { .. } => Format::Aegret,
            Parts::Age { .. } => Format::Age,
        }
    }

    /// The version of that format.
    pub fn version(&self) -> u16 {
        match self.0 {
            Parts::Aegret { .. } => VERSION,
            Parts::Age { .. } => 1,
        }
    }

    /// The cipher of an Aegret file.
    pub fn scheme(&self) -> Option<&'static Scheme> {
        match &self.0 {
            Parts::Aegret { header, .. } => Some(header.scheme),
            Parts::Age { .. } => None,
        }
    }

    /// Whether the file is text.
    pub fn is_armored(&self) -> bool {
        match &self.0 {
            Parts::Aegret { chunks, .. } => chunks.is_armored(),
            Parts::Age { payload, .. } => payload.get_ref().is_armored(),
        }
    }

    /// age's name for the kind of each recipient, such as `X25519`, `mlkem768x25519`,
    /// `ssh-ed25519`, or `scrypt` for a passphrase. They are [escaped](super::escape).
    pub fn recipient_kinds(&self) -> &[String] {
        match &self.0 {
            Parts::Aegret { header, .. } => header.kinds(),
            Parts::Age { header, .. } => &header.kinds,
        }
    }

    /// Whether the file is encrypted to a passphrase.
    pub fn has_passphrase(&self) -> bool {
        self.recipient_kinds() == ["scrypt"]
    }

    /// The size of the header, with any armor removed.
    pub fn header_size(&self) -> u64 {
        match &self.0 {
            Parts::Aegret { header, .. } => header.size() as u64,
            Parts::Age { header, .. } => header.size() as u64,
        }
    }

    /// The size of the plaintext, given the size of the input. `None` if the file is armored, or if
    /// no whole file has that size.
    pub fn plaintext_size(&self, input_size: u64) -> Option<u64> {
        let data_size = input_size.checked_sub(self.data_offset()).filter(|_| !self.is_armored());
        self.plaintext_in(data_size?)
    }

    fn data_offset(&self) -> u64 {
        if matches!(self.0, Parts::Aegret { is_apart: true, .. }) { 0 } else { self.header_size() }
    }

    fn plaintext_in(&self, data_size: u64) -> Option<u64> {
        match self.format() {
            Format::Aegret => {
                stream::plaintext_size(data_size.checked_add(stream::HEADER_SIZE as u64)?)
            }
            Format::Age => age_file::plaintext_size(data_size),
        }
    }
}

impl<R: Read + Seek> Locked<R> {
    /// Finds the size of the plaintext by seeking to the input's end, or else by reading to it.
    /// `None` if no whole file has that size.
    pub fn measure(mut self) -> Result<Option<u64>, Error> {
        let (buffered, source) = match &mut self.0 {
            Parts::Aegret { chunks, .. } => (0, chunks),
            Parts::Age { payload, .. } => (payload.buffer().len() as u64, payload.get_mut()),
        };
        let rest = match source.stream_position() {
            Ok(position) => source.seek(SeekFrom::End(0))?.saturating_sub(position),
            Err(_) => io::copy(source, &mut io::sink())?,
        };
        Ok(self.plaintext_in(buffered + rest))
    }
}

impl<R> fmt::Debug for Locked<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Locked");
        fields.field("format", &self.format()).field("recipient_kinds", &self.recipient_kinds());
        fields.finish_non_exhaustive()
    }
}
