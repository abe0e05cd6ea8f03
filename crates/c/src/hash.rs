//! Hashes and extendable-output functions.

use std::ffi::c_char;
use std::sync::LazyLock;

use aegret::hash;

use crate::memory::{Span, bytes, create, free, spend, unspent};
use crate::status::*;
use crate::table::{Named, look_up};

/// A hash or an extendable-output function. These are static, and are never freed.
pub struct Hash(Named<hash::Function>);

/// A hash in progress. One thread at a time may use it.
pub struct Hasher(Option<hash::Hasher>);

static HASHES: LazyLock<Vec<Hash>> =
    LazyLock::new(|| hash::ALL.iter().map(|&hash| Hash(Named::new(hash, hash.name()))).collect());

/// The hash with this name, or null. Letter case, `-` and `_` do not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aegret_hash_by_name(name: *const c_char) -> Option<&'static Hash> {
    // SAFETY: the header's rules.
    let hash = unsafe { look_up(name, hash::by_name) }?;
    HASHES.iter().find(|row| row.0.entry == hash)
}

/// Walks the hashes, from 0 until it returns null.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_hash_at(index: usize) -> Option<&'static Hash> {
    HASHES.get(index)
}

/// The name, such as `ascon-hash256`.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_hash_name(hash: Option<&Hash>) -> *const c_char {
    Named::name(hash.map(|hash| &hash.0))
}

/// The size of a digest. An extendable function needs this much for its full strength.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_hash_size(hash: Option<&Hash>) -> usize {
    hash.map_or(0, |hash| hash.0.entry.output_size())
}

/// Whether the digest can have any size.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_hash_is_extendable(hash: Option<&Hash>) -> bool {
    hash.is_some_and(|hash| hash.0.entry.is_extendable())
}

/// Fills `digest`, which has the hash's size unless that is extendable.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_hash_compute(
    hash: Option<&Hash>,
    digest: *mut u8,
    digest_size: usize,
    data: *const u8,
    size: usize,
) -> Status {
    // SAFETY: the header's rules, and the data is read before the digest is written.
    guard(|| unsafe {
        let mut hasher = hash::Hasher::new(given(hash)?.0.entry);
        hasher.update(bytes(data, size)?);
        Ok(hasher.finish_into(Span::new(digest, digest_size)?.write())?)
    })
}

/// Begins a hash. Only `ascon-cxof128` takes a customization that is not empty.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_hasher_new(
    hasher: *mut *mut Hasher,
    hash: Option<&Hash>,
    customization: *const u8,
    customization_size: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        create(hasher, || {
            let customization = bytes(customization, customization_size)?;
            Ok(Hasher(Some(hash::Hasher::customized(given(hash)?.0.entry, customization)?)))
        })
    }
}

/// Takes the next piece of data.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_hasher_update(
    hasher: Option<&mut Hasher>,
    data: *const u8,
    size: usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        unspent(given(hasher)?.0.as_mut())?.update(unsafe { bytes(data, size) }?);
        Ok(())
    })
}

/// Fills `digest`, as `aegret_hash_compute` does. Afterwards the hasher can only be freed.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn aegret_hasher_finish(
    hasher: Option<&mut Hasher>,
    digest: *mut u8,
    digest_size: usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let digest = unsafe { Span::new(digest, digest_size)?.write() };
        Ok(spend(&mut given(hasher)?.0)?.finish_into(digest)?)
    })
}

/// Wipes and frees a hasher.
#[unsafe(no_mangle)]
pub extern "C" fn aegret_hasher_free(hasher: Option<Box<Hasher>>) {
    free(hasher);
}
