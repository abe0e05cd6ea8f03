//! Encrypting what a program writes.

use alloc::vec::Vec;
use core::fmt;
use std::io::{self, Write};

use super::chunks::{ChunkKey, LANES, Run};
use super::format::CHUNK_SIZE;
use super::scratch::Scratch;
use super::{Encryptor, Error};

/// Small writes are gathered until they fill the lanes.
const GATHERED: usize = LANES * CHUNK_SIZE;
/// Large writes are sealed in pieces that stay in the cache on their way to the output.
const PIECE: usize = 2 * GATHERED;

/// Encrypts to `W`. The stream is valid only after [`finish`](Self::finish).
///
/// Dropping the writer, as an early return or a panic does, leaves a stream that no reader takes
/// for whole. `flush` writes the whole chunks; the rest has to wait for more data or for `finish`.
///
/// After an error every call fails, so `W` must block rather than return `WouldBlock`. The writer
/// has its own buffer, and wipes it when dropped.
#[must_use = "a stream is valid only after `finish`"]
pub struct Writer<W> {
    sink: Sink<W>,
    gathered: Scratch,
    gathered_size: usize,
}

struct Sink<W> {
    output: W,
    key: ChunkKey,
    next_chunk: u64,
    sealed: Vec<u8>,
    has_failed: bool,
}

impl Encryptor {
    /// A writer of the chunks alone.
    pub fn writer<W: Write>(self, output: W) -> Writer<W> {
        let sink =
            Sink { output, key: self.key, next_chunk: 0, sealed: Vec::new(), has_failed: false };
        Writer { sink, gathered: Scratch::default(), gathered_size: 0 }
    }
}

impl<W: Write> Writer<W> {
    /// Starts a stream by writing its header. `context` is not stored: reading needs it again.
    #[cfg(feature = "getrandom")]
    pub fn new(key: &crate::Key, context: &[u8], mut output: W) -> Result<Writer<W>, Error> {
        let encryptor = Encryptor::new(key, context)?;
        output.write_all(&encryptor.header()).map_err(Error::from_output)?;
        Ok(encryptor.writer(output))
    }

    /// Writes the last chunk, flushes, and returns the output.
    pub fn finish(mut self) -> Result<W, Error> {
        let written = self.sink.seal(&self.gathered[..self.gathered_size], true);
        written.and_then(|()| self.sink.flush()).map_err(Error::from_output)?;
        Ok(self.sink.output)
    }

    fn gather(&mut self, bytes: &[u8]) {
        let start = self.gathered_size;
        self.gathered_size += bytes.len();
        self.gathered.first(self.gathered_size)[start..].copy_from_slice(bytes);
    }

    fn seal_gathered(&mut self) -> io::Result<()> {
        let whole = self.gathered_size - self.gathered_size % CHUNK_SIZE;
        self.sink.seal(&self.gathered[..whole], false)?;
        self.gathered.copy_within(whole..self.gathered_size, 0);
        self.gathered_size -= whole;
        Ok(())
    }
}

impl<W> Writer<W> {
    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.sink.output
    }

    /// The output. Anything written to it directly damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.sink.output
    }

    /// How much plaintext has been written.
    pub fn position(&self) -> u64 {
        self.sink.next_chunk * CHUNK_SIZE as u64 + self.gathered_size as u64
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.check()?;
        let mut rest = bytes;
        if self.gathered_size > 0 && self.gathered_size + rest.len() >= GATHERED {
            let filling;
            (filling, rest) = rest.split_at(GATHERED - self.gathered_size);
            self.gather(filling);
            self.seal_gathered()?;
        }
        let (direct, rest) = rest.split_at(rest.len() - rest.len() % GATHERED);
        direct.chunks(PIECE).try_for_each(|piece| self.sink.seal(piece, false))?;
        self.gather(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.seal_gathered()?;
        self.sink.flush()
    }
}

impl<W: Write> Sink<W> {
    fn seal(&mut self, bytes: &[u8], is_last: bool) -> io::Result<()> {
        self.attempt(|sink| {
            let run = Run { first: sink.next_chunk, bytes, is_last };
            if sink.sealed.len() < run.sealed_size() {
                sink.sealed.resize(run.sealed_size(), 0);
            }
            let sealed = &mut sink.sealed[..run.sealed_size()];
            sink.key.seal(run, sealed)?;
            sink.next_chunk += (bytes.len() / CHUNK_SIZE) as u64;
            sink.output.write_all(sealed)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|sink| sink.output.flush())
    }

    /// Counts `step` as failed until it succeeds, which covers a panic in the output too.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.check()?;
        self.has_failed = true;
        step(self)?;
        self.has_failed = false;
        Ok(())
    }

    fn check(&self) -> Result<(), Error> {
        if self.has_failed { Err(Error::Abandoned) } else { Ok(()) }
    }
}

impl<W> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("scheme", &self.sink.key.scheme())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}
