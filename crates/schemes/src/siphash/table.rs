//! SipHash for hash tables.

use core::fmt;
use core::hash::Hasher;

use super::state::Progress;

/// SipHash-`C`-`D` with 64 bits of output, as a [`Hasher`].
///
/// An integer counts as its little-endian bytes on every processor. A table makes one of these for
/// each look-up, so it is not wiped when dropped.
#[derive(Clone)]
pub struct SipHasher<const C: usize = 2, const D: usize = 4>(Progress<C, D>);

impl<const C: usize, const D: usize> SipHasher<C, D> {
    /// Begins a hash.
    #[inline]
    pub fn new(key: &[u8; 16]) -> Self {
        const { assert!(C > 0 && D > 0, "SipHash needs rounds") };
        SipHasher(Progress::new(key, 8))
    }
}

macro_rules! short_writes {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $type) {
            self.0.update_short(number as u64, size_of::<$type>() as u8);
        }
    )*};
}

// The signed integers go through the unsigned ones.
impl<const C: usize, const D: usize> Hasher for SipHasher<C, D> {
    short_writes!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);

    #[inline]
    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.finish(8) as u64
    }
}

impl<const C: usize, const D: usize> fmt::Debug for SipHasher<C, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SipHasher<{C}, {D}> {{ .. }}")
    }
}
