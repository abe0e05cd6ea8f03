//! Telling what an input is from how it begins.

use std::boxed::Box;
use std::io::{self, BufReader, Chain, Cursor, Read, Seek, SeekFrom};
use std::vec::Vec;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::header::{KEY_BLOCK_OFFSET, MAGIC, VERSION};
use super::{Error, Format, age_header, armor};

/// Enough to see the first line of a key block. Every valid header is longer.
const FRONT_SIZE: usize = KEY_BLOCK_OFFSET + age_header::FIRST_LINE.len();
const AGE_MAGIC: &[u8] = b"age-encryption.org/";
/// The most white space before armor.
const MAX_BLANK: u64 = 1 << 20;

type Text<R> = BufReader<DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>>;

/// The binary form of an input. It adds no buffer to one that is binary already.
pub(super) enum Source<R> {
    Binary(R),
    Armored(Box<armor::Decoder<Text<R>>>),
}

impl<R: Read> Source<R> {
    /// Returns the format, the bytes that were read to learn it, and the rest.
    pub(super) fn detect(mut input: R) -> Result<(Format, Vec<u8>, Source<R>), Error> {
        let front = read_front(&mut input, FRONT_SIZE)?;
        if let Some(format) = format_of(&front)? {
            return Ok((format, front, Source::Binary(input)));
        }
        let mut source = Self::armored(Cursor::new(front).chain(input))?;
        let front = read_front(&mut source, FRONT_SIZE)?;
        Ok((format_of(&front)?.ok_or(Error::NotAegret)?, front, source))
    }

    fn armored(input: Chain<Cursor<Vec<u8>>, R>) -> Result<Source<R>, Error> {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let mut text = BufReader::with_capacity(64 << 10, text);
        let mut line = {
            let is_blank = |byte: &io::Result<u8>| byte.as_ref().is_ok_and(u8::is_ascii_whitespace);
            let mut bytes = text.by_ref().take(MAX_BLANK).bytes();
            Vec::from_iter(bytes.find(|byte| !is_blank(byte)).transpose()?)
        };
        // The shorter label comes first, so that nothing is read past either.
        for label in [armor::AGE_LABEL, armor::LABEL] {
            let expected = armor::first_line(label);
            line.extend(read_front(&mut text, expected.len() - line.len())?);
            if line == expected.as_bytes() {
                return Ok(Source::Armored(Box::new(armor::Decoder::new(text, label))));
            }
        }
        // What was not binary before decoding and is so now has had a byte-order mark put on it.
        let was_binary = !matches!(format_of(&line), Ok(None)) || line.starts_with(b"a\0e\0g\0r\0");
        Err(if was_binary { Error::Reencoded } else { Error::NotAegret })
    }
}

impl<R> Source<R> {
    pub(super) fn is_armored(&self) -> bool {
        matches!(self, Source::Armored(_))
    }
}

impl<R: Seek> Source<R> {
    pub(super) fn can_seek(&mut self) -> bool {
        self.stream_position().is_ok()
    }
}

fn read_front(input: impl Read, size: usize) -> io::Result<Vec<u8>> {
    let mut front = Vec::with_capacity(size);
    input.take(size as u64).read_to_end(&mut front)?;
    Ok(front)
}

/// `None` if this is not the start of a binary file that we know.
fn format_of(front: &[u8]) -> Result<Option<Format>, Error> {
    if front.starts_with(age_header::FIRST_LINE) {
        return Ok(Some(Format::Age));
    } else if let Some(version) = front.strip_prefix(AGE_MAGIC) {
        return Err(match version {
            [b'v', b'1', b'\r', ..] => Error::Reencoded,
            [] | [b'v'] | [b'v', b'1'] => Error::Damaged(front.len() as u64),
            _ => Error::Unsupported("not an Aegret file, but an age file of a newer version"),
        });
    }
    let Some(rest) = front.strip_prefix(MAGIC) else { return Ok(None) };
    let Some(&version) = rest.first_chunk() else { return Ok(None) };

    // Text conversions drop NULs and lengthen line ends and high bytes, which moves the key block.
    let key_block = front.windows(AGE_MAGIC.len() - 5).position(|at| AGE_MAGIC.starts_with(at));
    let has_moved = key_block.is_some_and(|offset| offset != KEY_BLOCK_OFFSET);
    let is_text = |byte: &u8| *byte >= b' ' && *byte < 0x7f || byte.is_ascii_whitespace();
    match u16::from_be_bytes(version) {
        VERSION if has_moved || front.ends_with(b"/v1\r") => Err(Error::Reencoded),
        VERSION => Ok(Some(Format::Aegret)),
        _ if version[0] == 1 && has_moved => Err(Error::Reencoded),
        0 => Ok(None),
        // Text that merely begins with our name.
        _ if version.iter().all(is_text) => Ok(None),
        newer => Err(Error::NewerVersion(newer)),
    }
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::Binary(input) => input.read(buffer),
            Source::Armored(decoder) => decoder.read(buffer),
        }
    }
}

impl<R: Seek> Seek for Source<R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        match self {
            Source::Binary(input) => input.seek(target),
            Source::Armored(_) => Err(Error::Unsupported("armor is read only in order").into()),
        }
    }
}
