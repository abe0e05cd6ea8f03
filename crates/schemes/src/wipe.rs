//! Clearing secrets on a hot path.

/// Zeroes `bytes` with wide stores that the compiler must keep. `Zeroize` writes a byte at a time.
#[inline(always)]
pub fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}
