//! Getting what can still be had from a damaged stream.

use core::ops::Range;
use std::io::{Read, Write};

use super::chunks::LANES;
use super::feed::Feed;
use super::format::CHUNK_SIZE;
use super::scratch::Scratch;
use super::{Decryptor, Error};

const PIECE_CHUNKS: usize = 2 * LANES;

/// What [`Decryptor::salvage`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "the output may have holes"]
pub struct Salvaged {
    /// The bytes written, zeros included.
    pub size: u64,
    /// How many of them are zeros that stand for lost data.
    pub lost: u64,
    /// Whether the last chunk verified. If not, the true end may lie before or after `size`.
    pub end_is_known: bool,
}

impl Salvaged {
    /// Whether the stream had no damage at all.
    pub fn is_whole(&self) -> bool {
        self.lost == 0 && self.end_is_known
    }
}

impl Decryptor {
    /// Writes every chunk that verifies at its place, and zeros for the others.
    ///
    /// `on_loss` gets each range of the plaintext that is lost, in order, with neighbours joined.
    /// Chunks after bytes that were inserted or removed are not at their place, and are lost too.
    pub fn salvage(
        &self,
        chunks: impl Read,
        mut output: impl Write,
        mut on_loss: impl FnMut(Range<u64>),
    ) -> Result<Salvaged, Error> {
        let (mut feed, mut scratch) = (Feed::new(chunks), Scratch::default());
        let mut found = Salvaged { size: 0, lost: 0, end_is_known: true };
        let mut hole = 0..0;
        let mut report = |hole: Range<u64>| {
            if !hole.is_empty() {
                on_loss(hole);
            }
        };
        loop {
            feed.fill(PIECE_CHUNKS).map_err(Error::from_input)?;
            let run = feed.take(PIECE_CHUNKS);
            let plaintext = scratch.first(run.opened_size());
            found.size += plaintext.len() as u64;
            self.key.open_each(run, plaintext, &mut |chunk| {
                let start = chunk * CHUNK_SIZE as u64;
                if start != hole.end {
                    report(core::mem::replace(&mut hole, start..start));
                }
                hole.end = found.size.min(start + CHUNK_SIZE as u64);
                found.lost += hole.end - start;
                found.end_is_known &= hole.end - start == CHUNK_SIZE as u64;
            });
            output.write_all(plaintext).map_err(Error::from_output)?;
            if run.is_last {
                report(hole);
                return output.flush().map(|()| found).map_err(Error::from_output);
            }
        }
    }
}
