//! Sealing and opening runs of chunks, as batches.

use core::{array, mem};

use aegret_schemes::{Cipher, MAX_NONCE_SIZE};
use zeroize::Zeroizing;

use super::Error;
use super::format::{CHUNK_SIZE, MAX_CHUNKS, SEALED_CHUNK_SIZE, TAG_SIZE};
use crate::raw::{Opening, Sealing};

/// Enough chunks to fill the lanes of the widest register.
pub const LANES: usize = 4;

/// Consecutive chunks, plain or sealed. All are whole but the stream's last.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The index of the first.
    pub first: u64,
    pub bytes: &'a [u8],
    /// Whether what follows the whole chunks, even if that is nothing, stands for the last chunk.
    pub is_last: bool,
}

impl<'a> Run<'a> {
    /// The size of this plaintext when it is sealed.
    pub fn sealed_size(&self) -> usize {
        self.bytes.len() + self.count(CHUNK_SIZE) * TAG_SIZE
    }

    /// The size of these sealed chunks when they are opened.
    pub fn opened_size(&self) -> usize {
        let rest = self.bytes.len() % SEALED_CHUNK_SIZE;
        self.bytes.len() / SEALED_CHUNK_SIZE * CHUNK_SIZE + rest.saturating_sub(TAG_SIZE)
    }

    fn count(&self, whole: usize) -> usize {
        self.bytes.len() / whole + usize::from(self.is_last)
    }

    /// The index and number of the chunks in each batch.
    fn batches(&self, whole: usize) -> impl Iterator<Item = (u64, usize)> + use<> {
        let (first, count) = (self.first, self.count(whole));
        (0..count).step_by(LANES).map(move |done| (first + done as u64, LANES.min(count - done)))
    }

    fn take(&mut self, whole: usize) -> &'a [u8] {
        let chunk;
        (chunk, self.bytes) = self.bytes.split_at(whole.min(self.bytes.len()));
        chunk
    }
}

/// The chunk key and base nonce of one stream.
#[derive(Clone)]
pub struct ChunkKey {
    cipher: Cipher,
    base_nonce: Zeroizing<[u8; MAX_NONCE_SIZE]>,
}

impl ChunkKey {
    pub fn new(cipher: Cipher, base_nonce: &[u8]) -> ChunkKey {
        let mut key = ChunkKey { cipher, base_nonce: Zeroizing::default() };
        key.base_nonce[..base_nonce.len()].copy_from_slice(base_nonce);
        key
    }

    pub fn scheme(&self) -> &'static crate::Scheme {
        self.cipher.scheme()
    }

    /// Fills `out`, which has the run's sealed size. No index may come twice.
    pub fn seal(&self, mut run: Run<'_>, mut out: &mut [u8]) -> Result<(), Error> {
        if run.first + run.count(CHUNK_SIZE) as u64 > MAX_CHUNKS {
            return Err(Error::TooLong);
        }
        let nonce_size = self.scheme().nonce_size();
        for (first, count) in run.batches(CHUNK_SIZE) {
            let nonces = self.nonces(first);
            let mut batch: [Sealing<'_>; LANES] = Default::default();
            for (message, nonce) in batch[..count].iter_mut().zip(&nonces) {
                let (plaintext, sealed);
                plaintext = run.take(CHUNK_SIZE);
                (sealed, out) = mem::take(&mut out).split_at_mut(plaintext.len() + TAG_SIZE);
                *message = Sealing::attached(&nonce[..nonce_size], &[], plaintext, sealed);
            }
            self.cipher.seal_batch(&mut batch[..count]).expect("every part has the cipher's size");
        }
        Ok(())
    }

    /// Fills `out`, which has the run's opened size. Each chunk that fails leaves zeros, and
    /// `failed` gets its index.
    pub fn open_each(&self, mut run: Run<'_>, mut out: &mut [u8], failed: &mut dyn FnMut(u64)) {
        let nonce_size = self.scheme().nonce_size();
        for (first, count) in run.batches(SEALED_CHUNK_SIZE) {
            let nonces = self.nonces(first);
            let mut batch: [Opening<'_>; LANES] = Default::default();
            for ((message, nonce), index) in batch[..count].iter_mut().zip(&nonces).zip(first..) {
                let (sealed, plaintext);
                sealed = run.take(SEALED_CHUNK_SIZE);
                (plaintext, out) =
                    mem::take(&mut out).split_at_mut(sealed.len().saturating_sub(TAG_SIZE));
                let sealed = if index < MAX_CHUNKS { sealed } else { &[] };
                *message = Opening::attached(&nonce[..nonce_size], &[], sealed, plaintext);
            }
            if self.cipher.open_batch(&mut batch[..count]) > 0 {
                let verdicts = batch[..count].iter().map(Opening::verdict).zip(first..);
                verdicts.filter(|(verdict, _)| verdict.is_err()).for_each(|(_, at)| failed(at));
            }
        }
    }

    /// Opens as far as the first chunk that fails, and leaves zeros from there on. Returns the size
    /// of the plaintext before that chunk, and its index.
    pub fn open(&self, run: Run<'_>, out: &mut [u8]) -> (usize, Option<u64>) {
        let mut damaged = None;
        self.open_each(run, out, &mut |index| damaged = damaged.or(Some(index)));
        let size = damaged.map_or(out.len(), |index| (index - run.first) as usize * CHUNK_SIZE);
        out[size..].fill(0);
        (size, damaged)
    }

    fn nonces(&self, first: u64) -> [[u8; MAX_NONCE_SIZE]; LANES] {
        let counter = self.scheme().nonce_size() - size_of::<u64>();
        array::from_fn(|lane| {
            let mut nonce = *self.base_nonce;
            for (byte, index) in
                nonce[counter..].iter_mut().zip((first + lane as u64).to_be_bytes())
            {
                *byte ^= index;
            }
            nonce
        })
    }
}
