//! Where a link keeps its keys and windows.
//!
//! Room for 256 keys with the largest windows takes over 300 KB, and most links need about one.

use core::fmt::Debug;

/// Where a link keeps its keys and windows: [`Growing`] or [`Fixed`].
pub trait Memory: Layout + Copy + Debug {}

/// On the heap, as much as the link's keys and window need. Only installing a key allocates.
///
/// Without the feature `alloc` it is the same as `Fixed<4, 1>`.
#[derive(Clone, Copy, Debug)]
pub enum Growing {}

/// Within the link, with room for `KEYS` keys at once and a window of `64 * WORDS` packets.
#[derive(Clone, Copy, Debug)]
pub enum Fixed<const KEYS: usize, const WORDS: usize> {}

impl Memory for Growing {}
impl<const KEYS: usize, const WORDS: usize> Memory for Fixed<KEYS, WORDS> {}

pub trait Layout {
    type Table<T>: Table<T>;
    type Words: AsRef<[u64]> + AsMut<[u64]>;
    type History: History;

    const MAX_WORDS: usize;

    /// At least `count` zeros.
    fn words(count: usize) -> Self::Words;
}

/// Values by key id. A value is dropped where it lies, so that its keys are wiped.
pub trait Table<T> {
    fn new() -> Self;
    fn get(&self, id: u8) -> Option<&T>;
    fn get_mut(&mut self, id: u8) -> Option<&mut T>;
    /// Adds a value under a vacant id, and returns whether there was room.
    fn insert(&mut self, id: u8, value: T) -> bool;
    fn remove(&mut self, id: u8);
}

/// The fingerprints of retired keys.
pub trait History {
    fn new() -> Self;
    fn remember(&mut self, fingerprint: u64);
    fn recalls(&self, fingerprint: u64) -> bool;
}

impl<const KEYS: usize, const WORDS: usize> Layout for Fixed<KEYS, WORDS> {
    type Table<T> = [Option<(u8, T)>; KEYS];
    type Words = [u64; WORDS];
    type History = [u64; KEYS];

    const MAX_WORDS: usize = WORDS;

    fn words(_: usize) -> [u64; WORDS] {
        [0; WORDS]
    }
}

impl<T, const N: usize> Table<T> for [Option<(u8, T)>; N] {
    fn new() -> Self {
        [const { None }; N]
    }

    #[inline]
    fn get(&self, id: u8) -> Option<&T> {
        self.iter().flatten().find(|entry| entry.0 == id).map(|entry| &entry.1)
    }

    #[inline]
    fn get_mut(&mut self, id: u8) -> Option<&mut T> {
        self.iter_mut().flatten().find(|entry| entry.0 == id).map(|entry| &mut entry.1)
    }

    fn insert(&mut self, id: u8, value: T) -> bool {
        let vacant = self.iter_mut().find(|entry| entry.is_none());
        vacant.map(|entry| *entry = Some((id, value))).is_some()
    }

    fn remove(&mut self, id: u8) {
        for entry in self.iter_mut().filter(|entry| matches!(entry, Some((at, _)) if *at == id)) {
            *entry = None;
        }
    }
}

/// Only the last `N`.
impl<const N: usize> History for [u64; N] {
    fn new() -> Self {
        [0; N]
    }

    fn remember(&mut self, fingerprint: u64) {
        self.rotate_right(1);
        self[0] = fingerprint;
    }

    fn recalls(&self, fingerprint: u64) -> bool {
        self.contains(&fingerprint)
    }
}

#[cfg(not(feature = "alloc"))]
impl Layout for Growing {
    type Table<T> = [Option<(u8, T)>; 4];
    type Words = [u64; 1];
    type History = [u64; 4];

    const MAX_WORDS: usize = 1;

    fn words(_: usize) -> [u64; 1] {
        [0]
    }
}

#[cfg(feature = "alloc")]
mod heap {
    use alloc::boxed::Box;
    use alloc::collections::BTreeSet;
    use alloc::{vec, vec::Vec};

    use super::{Growing, History, Layout, Table};

    impl Layout for Growing {
        // Boxed, so that a vector that grows leaves no keys behind.
        type Table<T> = Vec<Option<Box<T>>>;
        type Words = Vec<u64>;
        type History = BTreeSet<u64>;

        const MAX_WORDS: usize = usize::MAX;

        fn words(count: usize) -> Vec<u64> {
            vec![0; count]
        }
    }

    impl<T> Table<T> for Vec<Option<Box<T>>> {
        fn new() -> Self {
            Vec::new()
        }

        #[inline]
        fn get(&self, id: u8) -> Option<&T> {
            self.as_slice().get(usize::from(id))?.as_deref()
        }

        #[inline]
        fn get_mut(&mut self, id: u8) -> Option<&mut T> {
            self.as_mut_slice().get_mut(usize::from(id))?.as_deref_mut()
        }

        fn insert(&mut self, id: u8, value: T) -> bool {
            let index = usize::from(id);
            self.resize_with(self.len().max(index + 1), || None);
            self[index] = Some(Box::new(value));
            true
        }

        fn remove(&mut self, id: u8) {
            if let Some(entry) = self.as_mut_slice().get_mut(usize::from(id)) {
                *entry = None;
            }
        }
    }

    impl History for BTreeSet<u64> {
        fn new() -> Self {
            BTreeSet::new()
        }

        fn remember(&mut self, fingerprint: u64) {
            self.insert(fingerprint);
        }

        fn recalls(&self, fingerprint: u64) -> bool {
            self.contains(&fingerprint)
        }
    }
}
