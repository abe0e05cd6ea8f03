//! Decrypting what a program reads, in order or at any place.

use core::fmt;
use core::ops::Range;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

use super::chunks::LANES;
use super::feed::Feed;
use super::format::CHUNK_SIZE;
use super::scratch::Scratch;
use super::{Decryptor, Error};
use crate::Key;

const CHUNK: u64 = CHUNK_SIZE as u64;
/// The default limit on one read from the input, in chunks: 1 MiB.
const MAX_READ: usize = 64;
/// The most that is read beyond what the caller has asked for or announced, in chunks.
const READ_AHEAD: usize = 2 * LANES;

/// Decrypts from `R`, and gives out only chunks that have verified.
///
/// The data is whole only once a read has returned 0. After a chunk has failed, every call fails.
/// An error of the input is passed on and loses nothing, so the call can be repeated.
///
/// If `R` can seek, so can the reader; the stream may start anywhere in `R` and must run to its end.
/// The first seek verifies the last chunk. From then on, a read fetches just the chunks that it
/// needs, in one request of up to [1 MiB](Self::with_max_read).
///
/// The reader has its own buffer, and wipes it when dropped.
pub struct Reader<R> {
    source: Source<R>,
    /// Holds the plaintext of `window`.
    opened: Scratch,
    window: Range<u64>,
    position: u64,
    /// The end of what the caller has announced that it will read.
    wanted_end: Option<u64>,
    max_read: usize,
    has_sought: bool,
    /// A seek that failed may have left the input anywhere. Only another seek can mend that.
    is_adrift: bool,
}

struct Source<R> {
    feed: Feed<R>,
    decryptor: Decryptor,
    /// The size of the plaintext, once the last chunk has verified.
    size: Option<u64>,
    damaged_chunk: Option<u64>,
}

impl Decryptor {
    /// A reader of the chunks alone, which start at the present position of `input`.
    pub fn reader<R: Read>(&self, input: R) -> Reader<R> {
        let (feed, decryptor) = (Feed::new(input), self.clone());
        Reader {
            source: Source { feed, decryptor, size: None, damaged_chunk: None },
            opened: Scratch::default(),
            window: 0..0,
            position: 0,
            wanted_end: None,
            max_read: MAX_READ,
            has_sought: false,
            is_adrift: false,
        }
    }
}

impl<R> Reader<R> {
    /// Sets the limit on one read from the input, which bounds the buffer too. Raise it where
    /// requests are dear, as on an object store.
    pub fn with_max_read(mut self, bytes: usize) -> Reader<R> {
        self.max_read = bytes.div_ceil(CHUNK_SIZE).clamp(1, i32::MAX as usize / 2 / CHUNK_SIZE);
        self
    }

    /// Announces that the next `size` bytes will be read, so that small reads share large requests
    /// and nothing beyond is fetched. It holds until the next seek.
    pub fn will_read(&mut self, size: u64) {
        self.wanted_end = Some(self.position.saturating_add(size));
    }

    /// The place in the plaintext that is read next.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The input.
    pub fn get_ref(&self) -> &R {
        &self.source.feed.input
    }

    /// The input. Reading or seeking it directly makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source.feed.input
    }

    /// Returns the input, at no particular position.
    pub fn into_inner(self) -> R {
        self.source.feed.input
    }

    fn buffered(&self) -> &[u8] {
        if !self.window.contains(&self.position) {
            return &[];
        }
        let index = |position| (position - self.window.start) as usize;
        &self.opened[index(self.position)..index(self.window.end)]
    }

    fn is_at_end(&self) -> bool {
        self.source.size.is_some_and(|size| self.position >= size)
    }

    /// How many chunks to ask the input for, when the caller has asked for `size` bytes.
    fn chunks_to_fetch(&self, size: usize) -> usize {
        let end = self.position.saturating_add(size as u64).max(self.wanted_end.unwrap_or(0));
        let needed = (end.div_ceil(CHUNK) - self.position / CHUNK).min(self.max_read as u64);
        // Growing from one chunk keeps the buffer small for a short stream.
        let ahead = match self.wanted_end {
            None if !self.has_sought => (self.position / CHUNK).min(READ_AHEAD as u64),
            _ => 0,
        };
        (needed.max(ahead) as usize).clamp(1, self.max_read)
    }

    fn check_input(&self) -> io::Result<()> {
        if self.is_adrift { Err(io::Error::other("an earlier seek failed")) } else { Ok(()) }
    }

    /// Opens the next chunks that have arrived into the window.
    fn advance_window(&mut self) {
        let first = self.source.feed.next_chunk();
        let size = self.source.open(LANES, |size| self.opened.first(size));
        self.window = first * CHUNK..first * CHUNK + size as u64;
    }

    /// Moves to `out` what needs no read from the input.
    fn drain(&mut self, out: &mut [u8]) -> usize {
        let mut filled = 0;
        while filled < out.len() {
            let rest = &mut out[filled..];
            let buffered = self.buffered();
            let count = if !buffered.is_empty() {
                let count = buffered.len().min(rest.len());
                rest[..count].copy_from_slice(&buffered[..count]);
                count
            } else if self.is_at_end() || !self.source.is_ready() {
                break;
            } else if self.position.is_multiple_of(CHUNK) && rest.len() >= LANES * CHUNK_SIZE {
                let chunks = rest.len() / CHUNK_SIZE;
                self.window = 0..0;
                self.source.open(chunks - chunks % LANES, |size| &mut rest[..size])
            } else {
                self.advance_window();
                0
            };
            self.position += count as u64;
            filled += count;
        }
        filled
    }
}

impl<R> Source<R> {
    fn is_ready(&self) -> bool {
        self.damaged_chunk.is_none() && self.feed.is_ready()
    }

    /// Opens up to `limit` chunks, as far as they verify, and returns the size of their plaintext.
    fn open<'a>(&mut self, limit: usize, room: impl FnOnce(usize) -> &'a mut [u8]) -> usize {
        let run = self.feed.take(limit);
        let size;
        (size, self.damaged_chunk) = self.decryptor.key.open(run, room(run.opened_size()));
        if run.is_last && self.damaged_chunk.is_none() {
            self.size = Some(run.first * CHUNK + size as u64);
        }
        size
    }

    fn check(&self) -> Result<(), Error> {
        self.damaged_chunk.map_or(Ok(()), |chunk| Err(self.decryptor.damaged(chunk)))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header, and checks that it commits to this key and context.
    pub fn new(key: &Key, context: &[u8], mut input: R) -> Result<Reader<R>, Error> {
        Ok(Decryptor::read_header(key, context, &mut input)?.reader(input))
    }

    /// Waits until there is something to give out or to open. Returns false at the end.
    fn fetch(&mut self, size: usize) -> io::Result<bool> {
        self.check_input()?;
        if self.buffered().is_empty() {
            self.source.check()?;
            if self.is_at_end() {
                return Ok(false);
            }
            self.source.feed.fill(self.chunks_to_fetch(size))?;
        }
        Ok(true)
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !out.is_empty() && self.fetch(out.len())? {
            if let count @ 1.. = self.drain(out) {
                return Ok(count);
            }
        }
        Ok(0)
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.fetch(1)? && self.buffered().is_empty() {
            self.advance_window();
        }
        Ok(self.buffered())
    }

    fn consume(&mut self, count: usize) {
        self.position += count.min(self.buffered().len()) as u64;
    }
}

impl<R: Read + Seek> Reader<R> {
    /// The size of the plaintext. The first call verifies the last chunk.
    pub fn size(&mut self) -> Result<u64, Error> {
        let size = self.verified_size();
        size.and_then(|size| self.go_to(self.position, size).map(|()| size))
            .map_err(Error::from_input)
    }

    /// Leaves the last chunk in the window if it has to read it: formats with an index at their
    /// end want it next.
    fn verified_size(&mut self) -> io::Result<u64> {
        loop {
            if let Err(error) = self.source.check() {
                self.window = 0..0;
                return Err(error.into());
            }
            if let Some(size) = self.source.size {
                return Ok(size);
            }
            // An input that cannot seek at all is found out here, and can still be read in order.
            self.source.feed.input.stream_position()?;
            self.is_adrift = true;
            self.source.feed.seek_last()?;
            self.source.feed.fill(1)?;
            self.advance_window();
            self.is_adrift = self.source.damaged_chunk.is_none();
        }
    }

    fn go_to(&mut self, position: u64, size: u64) -> io::Result<()> {
        let resume = if self.window.contains(&position) { self.window.end } else { position };
        let was_adrift = core::mem::replace(&mut self.is_adrift, true);
        self.source.feed.seek(resume.min(size) / CHUNK, was_adrift)?;
        (self.position, self.is_adrift) = (position, false);
        Ok(())
    }
}

impl<R: Read + Seek> Seek for Reader<R> {
    /// A position past the end is allowed, and reads nothing.
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let size = self.verified_size()?;
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => size.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.go_to(position.unwrap_or(self.position), size)?;
        (self.has_sought, self.wanted_end) = (true, None);
        position.ok_or_else(|| {
            io::Error::new(io::ErrorKind::InvalidInput, "the position would be out of range")
        })
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("scheme", &self.source.decryptor.key.scheme())
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
