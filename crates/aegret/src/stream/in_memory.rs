//! Streams that are in memory whole, which need no buffer in between.

use std::io::ErrorKind::WriteZero;

use super::chunks::Run;
use super::{Decryptor, Encryptor, Error};

impl Encryptor {
    /// Writes the chunks of `plaintext` to the start of `out`, and returns that part.
    ///
    /// They take [`stream_size`](super::stream_size) less the [header](Self::header). Too small an
    /// `out` is an [`Error::Output`].
    pub fn seal_into<'out>(
        self,
        plaintext: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        let run = Run { first: 0, bytes: plaintext, is_last: true };
        let out = out.get_mut(..run.sealed_size()).ok_or(Error::Output(WriteZero.into()))?;
        self.key.seal(run, out)?;
        Ok(out)
    }
}

impl Decryptor {
    /// Opens all of a stream's chunks to the start of `out`, and returns that part. If any chunk
    /// fails, that part is zeros.
    ///
    /// Too small an `out` is an [`Error::Output`]. One as long as `chunks` is always enough.
    pub fn open_into<'out>(
        &self,
        chunks: &[u8],
        out: &'out mut [u8],
    ) -> Result<&'out mut [u8], Error> {
        let run = Run { first: 0, bytes: chunks, is_last: true };
        let out = out.get_mut(..run.opened_size()).ok_or(Error::Output(WriteZero.into()))?;
        match self.key.open(run, out) {
            (_, None) => Ok(out),
            (verified, Some(chunk)) => {
                out[..verified].fill(0);
                Err(self.damaged(chunk))
            }
        }
    }
}
