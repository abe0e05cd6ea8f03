//! Memory for plaintext.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use super::format::SEALED_CHUNK_SIZE;

/// A buffer that grows by chunks, so that short streams stay cheap, and wipes all that it gives up.
#[derive(Default)]
pub struct Scratch(Vec<u8>);

impl Scratch {
    /// The first `size` bytes. Growing keeps the contents.
    pub fn first(&mut self, size: usize) -> &mut [u8] {
        if size > self.len() {
            let mut larger = Scratch(vec![0; size.next_multiple_of(SEALED_CHUNK_SIZE)]);
            larger[..self.len()].copy_from_slice(self);
            *self = larger;
        }
        &mut self[..size]
    }
}

impl Deref for Scratch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // `Zeroize` would write a byte at a time.
        self.fill(0);
        zeroize::optimization_barrier(self.0.as_slice());
    }
}
