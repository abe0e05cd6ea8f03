//! AEGIS-MAC: authentication without encryption.

use core::fmt;
use core::marker::PhantomData;

use aegret_simd::{AesCpu, Blocks, inlined};

use super::passes::{self, Saved};
use super::resumable::Progress;
use super::state::State;
use super::{Variant, phases};
use crate::algorithm::allows;
use crate::{Backend, Error, verify, wipe};

/// AEGIS-MAC of data that may come in pieces, with a tag of `TAG` bytes.
///
/// A nonce may repeat here. A key must not also encrypt. This is neither a hash nor a way to derive
/// keys: whoever knows the key can make collisions.
///
/// The specification has no MAC for AEGIS-128. It gets the construction of the other members.
pub struct Mac<V: Variant, const TAG: usize> {
    progress: Progress,
    variant: PhantomData<V>,
}

impl<V: Variant, const TAG: usize> Mac<V, TAG> {
    /// Begins a MAC on the [current](Backend::current) back end.
    pub fn new(key: &V::Key, nonce: &V::Nonce) -> Self {
        Self::on_backend(Backend::current(), key, nonce)
    }

    /// Begins a MAC on a chosen back end.
    pub fn on_backend(backend: Backend, key: &V::Key, nonce: &V::Nonce) -> Self {
        const { assert!(allows(V::INFO.tag_sizes, TAG), "the scheme has no tag of this size") };
        Mac { progress: V::start(backend, key, nonce, &[]), variant: PhantomData }
    }

    /// Takes the next piece of data.
    pub fn update(&mut self, data: &[u8]) {
        V::mac_update(&mut self.progress, data);
    }

    /// Returns the tag. To check one, call [`Self::verify`], which takes constant time.
    pub fn finish(mut self) -> [u8; TAG] {
        let mut tag = [0; TAG];
        V::mac_finish(&mut self.progress, &mut tag);
        tag
    }

    /// Says whether `tag` belongs to the data.
    pub fn verify(self, tag: &[u8; TAG]) -> Result<(), Error> {
        verify::tag(&mut self.finish(), tag)
    }
}

impl<V: Variant, const TAG: usize> Clone for Mac<V, TAG> {
    fn clone(&self) -> Self {
        Mac { progress: self.progress.clone(), variant: PhantomData }
    }
}

impl<V: Variant, const TAG: usize> fmt::Debug for Mac<V, TAG> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mac").field("scheme", &V::INFO.name).finish_non_exhaustive()
    }
}

/// Closes a MAC of `size` bytes. Unlike a message's tag, that of several lanes is not their XOR:
/// lane 0 absorbs the lanes' tags and closes again.
#[inline(always)]
pub(super) fn finish<V: Variant, C: AesCpu>(
    state: &mut V::State<C>,
    size: u64,
    scratch: &mut Saved,
    tag: &mut [u8],
) {
    let (lanes, tag_bits) = (V::State::<C>::LANES, 8 * tag.len() as u64);
    phases::close_with(state, 8 * size, tag_bits);
    passes::save(state, scratch);
    let mut first = passes::restore_strip::<V::State<C>, V::OneLane<C>>(state.cpu(), scratch, 0);
    if lanes > 1 {
        let mut tags = [0; 4 * 32];
        for lane in 0..lanes {
            phases::read_tag(
                state,
                &mut tags[lane * tag.len()..][..tag.len()],
                inlined!(|tags| tags.lane(lane)),
            );
        }
        // Lane 0's own tag is left out, unless it is needed to fill whole steps.
        let skipped = if tag.len() < V::OneLane::<C>::RATE { 0 } else { tag.len() };
        phases::absorb(&mut first, &tags[skipped..lanes * tag.len()]);
        phases::close_with(&mut first, lanes as u64, tag_bits);
        wipe(&mut tags);
    }
    phases::read_tag(&first, tag, inlined!(|block| block));
}
