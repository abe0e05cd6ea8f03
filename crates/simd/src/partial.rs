//! Reading and writing up to 16 bytes through general registers.
//!
//! A copy through the stack would call `memcpy`, which spills every vector register and stalls the
//! load that follows. Two overlapping accesses cover any length instead.

/// Up to 16 bytes as a little-endian number.
#[inline(always)]
pub fn read(bytes: &[u8]) -> u128 {
    let count = bytes.len();
    if let Some(whole) = bytes.first_chunk() {
        u128::from_le_bytes(*whole)
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        // Two shifts, since one of 64 bits would overflow.
        let high = u64::from_le_bytes(*tail) >> 8 >> (8 * (15 - count));
        u128::from(u64::from_le_bytes(*head)) | u128::from(high) << 64
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let tail = u64::from(u32::from_le_bytes(*tail)) << (8 * (count - 4));
        u128::from(u64::from(u32::from_le_bytes(*head)) | tail)
    } else if count > 0 {
        let (middle, last) = (count / 2, count - 1);
        let tail = u32::from(bytes[middle]) << (8 * middle) | u32::from(bytes[last]) << (8 * last);
        u128::from(u32::from(bytes[0]) | tail)
    } else {
        0
    }
}

/// The low bytes of a little-endian number, as many as fit.
#[inline(always)]
pub fn write(value: u128, bytes: &mut [u8]) {
    let count = bytes.len();
    let low = value as u64;
    if let Some(whole) = bytes.first_chunk_mut() {
        *whole = value.to_le_bytes();
    } else if count >= 8 {
        let tail = (value >> (8 * (count - 8))) as u64;
        bytes[..8].copy_from_slice(&low.to_le_bytes());
        bytes[count - 8..].copy_from_slice(&tail.to_le_bytes());
    } else if count >= 4 {
        let tail = (low >> (8 * (count - 4))) as u32;
        bytes[..4].copy_from_slice(&(low as u32).to_le_bytes());
        bytes[count - 4..].copy_from_slice(&tail.to_le_bytes());
    } else if count > 0 {
        for at in [0, count / 2, count - 1] {
            bytes[at] = (low >> (8 * at)) as u8;
        }
    }
}
