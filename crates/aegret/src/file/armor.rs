//! Files as text: base64 between two PEM lines.

use std::io::{self, BufRead, Read, Write};
use std::string::String;
use std::vec::Vec;
use std::{format, mem};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Error;

pub(super) const LABEL: &str = "AEGRET ENCRYPTED FILE";
pub(super) const AGE_LABEL: &str = "AGE ENCRYPTED FILE";

const COLUMNS: usize = 64;
const LINE_BYTES: usize = COLUMNS / 4 * 3;
/// The most that is encoded at once.
const STEP: usize = 1024 * LINE_BYTES;

pub(super) fn first_line(label: &str) -> String {
    format!("-----BEGIN {label}-----")
}

fn last_line(label: &str) -> String {
    format!("-----END {label}-----")
}

/// Writes armor. Only [`Encoder::finish`] writes the end of it.
pub(super) struct Encoder<W> {
    output: W,
    /// Bytes that do not fill a line yet.
    pending: Vec<u8>,
    text: Vec<u8>,
}

impl<W: Write> Encoder<W> {
    pub(super) fn new(mut output: W) -> io::Result<Encoder<W>> {
        output.write_all((first_line(LABEL) + "\n").as_bytes())?;
        Ok(Encoder { output, pending: Vec::new(), text: Vec::new() })
    }

    pub(super) fn finish(mut self) -> io::Result<W> {
        self.write_lines(self.pending.len())?;
        self.output.write_all((last_line(LABEL) + "\n").as_bytes())?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn write_lines(&mut self, bytes: usize) -> io::Result<()> {
        self.text.clear();
        for line in BASE64_STANDARD.encode(&self.pending[..bytes]).as_bytes().chunks(COLUMNS) {
            self.text.extend_from_slice(line);
            self.text.push(b'\n');
        }
        self.pending.drain(..bytes);
        self.output.write_all(&self.text)
    }
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(STEP);
        self.pending.extend_from_slice(&bytes[..taken]);
        self.write_lines(self.pending.len() / LINE_BYTES * LINE_BYTES)?;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// Reads the armor that follows a first line. White space may stand anywhere in it, since mail and
/// editors move it about. The end of input is reported only after the last line has been checked.
pub(super) struct Decoder<R> {
    input: R,
    label: &'static str,
    /// Digits that do not make a group of four yet.
    digits: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
    /// How many bytes have been decoded in all.
    offset: u64,
    state: State,
    /// Whether to guess at what is damaged and go on, leaving the verdict to the chunks' tags.
    salvaging: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Body,
    Ended,
    Failed,
}

impl<R: BufRead> Decoder<R> {
    pub(super) fn new(input: R, label: &'static str) -> Decoder<R> {
        let (digits, decoded) = Default::default();
        Decoder { input, label, digits, decoded, offset: 0, state: State::Body, salvaging: false }
    }

    /// Goes on past damage from now on, even what was met while reading ahead.
    pub(super) fn start_salvaging(&mut self) {
        self.salvaging = true;
        if self.state == State::Failed {
            self.state = State::Body;
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let text = self.input.fill_buf()?;
        let body = text.iter().position(|byte| *byte == b'-').unwrap_or(text.len());
        if body == 0 {
            return self.read_end();
        }
        for word in text[..body].split(u8::is_ascii_whitespace) {
            self.digits.extend_from_slice(word);
        }
        self.input.consume(body);
        // The last group stays behind, so padding is accepted only at the very end.
        let whole = self.digits.len().saturating_sub(1) / 4 * 4;
        self.decode(whole, false);
        Ok(())
    }

    fn read_end(&mut self) -> io::Result<()> {
        let expected = last_line(self.label);
        let mut line = Vec::new();
        self.input.by_ref().take(expected.len() as u64).read_to_end(&mut line)?;
        if self.salvaging && line.len() == expected.len() && !line.starts_with(b"---") {
            self.digits.extend(line.iter().filter(|byte| !byte.is_ascii_whitespace()));
            return Ok(());
        }
        self.decode(self.digits.len(), true);
        let mut is_whole = line == expected.as_bytes();
        let mut rest = self.input.by_ref().bytes();
        while is_whole && let Some(byte) = rest.next() {
            is_whole = byte?.is_ascii_whitespace();
        }
        let is_sound = is_whole && self.state == State::Body;
        self.state = if is_sound || self.salvaging { State::Ended } else { State::Failed };
        Ok(())
    }

    /// Decodes the first `count` digits, or those of them that come before any damage.
    fn decode(&mut self, mut count: usize, is_last: bool) {
        let mut bytes = mem::take(&mut self.decoded).into_inner();
        let decode = |digits: &[u8], may_pad: bool, bytes: &mut Vec<u8>| {
            let start = bytes.len();
            let is_sound = (may_pad || !digits.ends_with(b"="))
                && BASE64_STANDARD.decode_vec(digits, bytes).is_ok();
            bytes.truncate(if is_sound { bytes.len() } else { start });
            is_sound
        };
        bytes.clear();
        if !decode(&self.digits[..count], is_last, &mut bytes) {
            let mut groups = self.digits[..count].chunks(4).peekable();
            while let Some(group) = groups.next() {
                if decode(group, is_last && groups.peek().is_none(), &mut bytes) {
                    continue;
                } else if !self.salvaging {
                    (self.state, count) = (State::Failed, bytes.len() / 3 * 4);
                    break;
                }
                bytes.extend([0; 3]);
            }
        }
        self.digits.drain(..count);
        self.offset += bytes.len() as u64;
        self.decoded = io::Cursor::new(bytes);
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            match self.state {
                State::Body => self.refill()?,
                State::Ended => break,
                State::Failed => return Err(Error::Damaged(self.offset).into()),
            }
        }
        self.decoded.read(buffer)
    }
}
