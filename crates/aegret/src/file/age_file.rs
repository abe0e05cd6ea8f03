//! Plain age files.

use std::io::{self, BufReader, Read};
use std::vec::Vec;

use age::stream::StreamReader;
use zeroize::Zeroizing;

use super::age_header::{AgeHeader, WholeHeader};
use super::header::KEY_LABEL;
use super::source::Source;
use super::{Error, Identities};

const NONCE_SIZE: u64 = 16;
const CHUNK_SIZE: u64 = 64 << 10;
const TAG_SIZE: u64 = 16;

/// The plaintext in what follows a header, or `None` if no file has that size.
pub(super) fn plaintext_size(payload_size: u64) -> Option<u64> {
    let sealed = payload_size.checked_sub(NONCE_SIZE + TAG_SIZE)?;
    let (whole, last) = (sealed / (CHUNK_SIZE + TAG_SIZE), sealed % (CHUNK_SIZE + TAG_SIZE));
    (last <= CHUNK_SIZE && (last > 0 || whole == 0)).then_some(whole * CHUNK_SIZE + last)
}

/// Reads the plaintext in order, with our errors. After damage, every read fails.
pub(super) struct AgeReader<R> {
    plaintext: StreamReader<WholeHeader<BufReader<Source<R>>>>,
    /// The start of the plaintext, which was read to see what it is.
    peeked: Zeroizing<Vec<u8>>,
    chunks_offset: u64,
    decrypted: u64,
    is_damaged: bool,
}

impl<R: Read> AgeReader<R> {
    pub(super) fn new(
        header: &AgeHeader,
        payload: BufReader<Source<R>>,
        identities: &Identities,
    ) -> Result<AgeReader<R>, Error> {
        let mut reader = AgeReader {
            plaintext: header.unlock(payload, identities)?,
            peeked: Zeroizing::default(),
            chunks_offset: header.size() as u64 + NONCE_SIZE,
            decrypted: 0,
            is_damaged: false,
        };
        let mut peeked = Zeroizing::new(Vec::new());
        reader.by_ref().take(KEY_LABEL.len() as u64).read_to_end(&mut peeked)?;
        // Or anyone who can have a file decrypted could cut out another's key block and learn its
        // key, whatever its context.
        if *peeked == KEY_LABEL {
            return Err(Error::Unsupported(
                "not an Aegret file, but the key block of one, which is never given out",
            ));
        }
        reader.peeked = peeked;
        Ok(reader)
    }
}

impl<R> AgeReader<R> {
    pub(super) fn position(&self) -> u64 {
        self.decrypted - self.peeked.len() as u64
    }
}

impl<R: Read> Read for AgeReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.peeked.is_empty() {
            let count = self.peeked.as_slice().read(buffer)?;
            self.peeked.drain(..count);
            return Ok(count);
        }
        if !self.is_damaged {
            use io::ErrorKind::{InvalidData, UnexpectedEof};
            match self.plaintext.read(buffer) {
                Err(error) if matches!(error.kind(), InvalidData | UnexpectedEof) => {}
                other => return other.inspect(|count| self.decrypted += *count as u64),
            }
        }
        self.is_damaged = true;
        let offset = self.decrypted / CHUNK_SIZE * (CHUNK_SIZE + TAG_SIZE);
        Err(Error::Damaged(self.chunks_offset + offset).into())
    }
}
