//! Reading and writing less than a register, without masks.
//!
//! A plain copy would call `memcpy`, which spills every vector register and stalls the load that
//! follows. Two overlapping accesses cover any length instead.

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

/// The first bytes of a stored vector of up to 32 bytes, as many as fit. Each read lies within that one store, so the
/// processor can forward it.
#[inline(always)]
pub fn write<const N: usize>(vector: &[u8; N], bytes: &mut [u8]) {
    match bytes.len() {
        count if count >= N => bytes[..N].copy_from_slice(vector),
        16.. => write_ends::<16>(vector, bytes),
        8.. => write_ends::<8>(vector, bytes),
        4.. => write_ends::<4>(vector, bytes),
        2.. => write_ends::<2>(vector, bytes),
        1 => bytes[0] = vector[0],
        0 => {}
    }
}

#[inline(always)]
fn write_ends<const END: usize>(from: &[u8], to: &mut [u8]) {
    let head: [u8; END] = *from.first_chunk().expect("`from` is the longer");
    let tail: [u8; END] = *from[..to.len()].last_chunk().expect("an end fits");
    *to.first_chunk_mut().expect("an end fits") = head;
    *to.last_chunk_mut().expect("an end fits") = tail;
}
