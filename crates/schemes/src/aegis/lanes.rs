//! Independent messages side by side, one in each lane of a register.
//!
//! While every message has a whole step left, this is the loop of AEGIS-128X or -256X with its
//! blocks gathered from several places. After that, a lane that has ended keeps its state.

use core::marker::PhantomData;

use aegret_simd::{AesCpu, AesKernel, Blocks, Portable};

use super::state::State;
use super::{Variant, phases};
use crate::batch::{Lane, LaneCosts};
use crate::{Backend, Buffer, Direction};

/// The most blocks in a register.
const MOST_LANES: usize = 4;

/// The X2 and X4 variants have lanes of their own, and fill the registers with one message.
const fn has_one_lane<V: Variant>() -> bool {
    V::State::<Portable>::LANES == 1
}

pub fn costs<V: Variant>(backend: Backend) -> Option<LaneCosts> {
    let lanes = backend.cpu().aes_lanes();
    (lanes > 1 && has_one_lane::<V>()).then_some(LaneCosts {
        lanes,
        single_overhead: 600,
        group_overhead: 700 + 100 * lanes as u64,
        even_byte: 22 + 2 * lanes as u64,
        ragged_byte: 32 + 8 * lanes as u64,
    })
}

#[inline(always)]
pub fn crypt<V: Variant>(
    backend: Backend,
    direction: Direction,
    lanes: &mut [Lane<'_, '_>],
    tag_size: usize,
) {
    let (cpu, variant) = (backend.cpu(), PhantomData);
    match direction {
        Direction::Seal => cpu.run_aes(Group::<V, false> { lanes, tag_size, variant }),
        Direction::Open => cpu.run_aes(Group::<V, true> { lanes, tag_size, variant }),
    }
}

struct Group<'group, 'key, 'a, V, const OPEN: bool> {
    lanes: &'group mut [Lane<'key, 'a>],
    tag_size: usize,
    variant: PhantomData<V>,
}

impl<V: Variant, const OPEN: bool> AesKernel for Group<'_, '_, '_, V, OPEN> {
    type Output = ();

    #[inline(always)]
    fn run<C: AesCpu>(self, cpu: C) {
        if const { C::Register::LANES > 1 && has_one_lane::<V>() } {
            side_by_side::<V::RegisterWide<C>, OPEN>(cpu, self.lanes, self.tag_size);
        } else {
            unreachable!("`costs` offers no lanes here");
        }
    }
}

#[inline(always)]
fn side_by_side<S: State, const OPEN: bool>(
    cpu: S::Cpu,
    lanes: &mut [Lane<'_, '_>],
    tag_size: usize,
) {
    let lanes = &mut lanes[..S::LANES];
    let mut state = S::start(
        #[inline(always)]
        |i| {
            Blocks::from_lanes(
                #[inline(always)]
                |lane| Blocks::load(cpu, &lanes[lane].key[16 * i..]),
            )
        },
        #[inline(always)]
        |i| {
            Blocks::from_lanes(
                #[inline(always)]
                |lane| Blocks::load(cpu, &lanes[lane].nonce[16 * i..]),
            )
        },
        Blocks::first_bytes(cpu, 0),
    );
    absorb(&mut state, lanes);
    crypt_texts::<S, OPEN>(&mut state, lanes);

    let lengths = Blocks::from_lanes(
        #[inline(always)]
        |lane| {
            let Lane { ad, text, .. } = &lanes[lane];
            phases::block_of(cpu, 8 * ad.len() as u64, 8 * text.len() as u64)
        },
    );
    phases::close(&mut state, lengths);
    for (index, lane) in lanes.iter_mut().enumerate() {
        phases::read_tag(
            &state,
            &mut lane.tag[..tag_size],
            #[inline(always)]
            |tags| tags.lane(index),
        );
    }
}

#[inline(always)]
fn absorb<S: State>(state: &mut S, lanes: &[Lane<'_, '_>]) {
    let (cpu, rate) = (state.cpu(), 16 * S::POSITIONS);
    let mut ads: [&[u8]; MOST_LANES] = [&[]; MOST_LANES];
    let (mut shortest, mut longest) = (usize::MAX, 0);
    for lane in 0..S::LANES {
        ads[lane] = lanes[lane].ad;
        (shortest, longest) = (shortest.min(ads[lane].len()), longest.max(ads[lane].len()));
    }
    for at in (0..longest).step_by(rate) {
        let input = gather::<S>(
            #[inline(always)]
            |lane, offset| Blocks::load_partial(cpu, from(ads[lane], at + offset)),
        );
        if at < shortest {
            state.step(input);
        } else {
            step_some(
                state,
                input,
                #[inline(always)]
                |lane| at < ads[lane].len(),
            );
        }
    }
}

#[inline(always)]
fn crypt_texts<S: State, const OPEN: bool>(state: &mut S, lanes: &mut [Lane<'_, '_>]) {
    let (cpu, rate) = (state.cpu(), 16 * S::POSITIONS);
    let (mut shortest, mut longest) = (usize::MAX, 0);
    // Copies that live in registers: the originals would be read again after every store.
    let mut texts: [Buffer<'_>; MOST_LANES] = Default::default();
    for (text, lane) in texts.iter_mut().zip(lanes) {
        (shortest, longest) = (shortest.min(lane.text.len()), longest.max(lane.text.len()));
        *text = lane.text.reborrow();
    }

    // Cut to one length, so that the compiler sees that no bound needs checking.
    let even = shortest - shortest % rate;
    let mut fronts: [Buffer<'_>; MOST_LANES] = Default::default();
    for lane in 0..S::LANES {
        fronts[lane] = texts[lane].take_front(even);
        assert!(fronts[lane].len() == even);
    }
    let mut at = 0;
    while at < even && even - at >= rate {
        let input = gather::<S>(
            #[inline(always)]
            |lane, offset| Blocks::load(cpu, &fronts[lane].input()[at..][offset..]),
        );
        let output = phases::crypt_step::<S, OPEN>(state, input);
        scatter::<S>(
            output,
            #[inline(always)]
            |lane, offset, block| block.store(&mut fronts[lane].output()[at..][offset..]),
        );
        at += rate;
    }

    for at in (0..longest - even).step_by(rate) {
        let input = gather::<S>(
            #[inline(always)]
            |lane, offset| Blocks::load_partial(cpu, from(texts[lane].input(), at + offset)),
        );
        let output = input ^ state.keystream();
        scatter::<S>(
            output,
            #[inline(always)]
            |lane, offset, block| {
                block
                    .store_partial(texts[lane].output().get_mut(at + offset..).unwrap_or_default());
            },
        );
        let plaintext = if OPEN {
            output
                & gather::<S>(
                    #[inline(always)]
                    |lane, offset| {
                        Blocks::first_bytes(cpu, texts[lane].len().saturating_sub(at + offset))
                    },
                )
        } else {
            input
        };
        if even + at < shortest {
            state.step(plaintext);
        } else {
            step_some(
                state,
                plaintext,
                #[inline(always)]
                |lane| at < texts[lane].len(),
            );
        }
    }
}

/// What is left of `bytes` from an offset that may be past its end.
#[inline(always)]
fn from(bytes: &[u8], offset: usize) -> &[u8] {
    bytes.get(offset..).unwrap_or_default()
}

/// A step's input, from the block at each offset of each lane's step.
#[inline(always)]
fn gather<S: State>(block: impl Fn(usize, usize) -> S::Block + Copy) -> S::Text {
    S::text(
        #[inline(always)]
        |position| {
            Blocks::from_lanes(
                #[inline(always)]
                |lane| block(lane, 16 * position),
            )
        },
    )
}

/// The inverse of [`gather`]. Written out, since a loop with a large body might not be unrolled.
#[inline(always)]
fn scatter<S: State>(text: S::Text, mut put: impl FnMut(usize, usize, S::Block)) {
    macro_rules! for_lanes {
        ($($lane:literal)*) => {$(
            if $lane < S::LANES {
                put($lane, 0, S::position(text, 0).lane($lane));
                if S::POSITIONS == 2 {
                    put($lane, 16, S::position(text, 1).lane($lane));
                }
            }
        )*};
    }
    for_lanes!(0 1 2 3);
}

/// One step of the lanes that are `running`.
#[inline(always)]
fn step_some<S: State>(state: &mut S, input: S::Text, running: impl Fn(usize) -> bool + Copy) {
    let (before, cpu) = (*state, state.cpu());
    let mask = gather::<S>(
        #[inline(always)]
        |lane, _| Blocks::first_bytes(cpu, 16 * usize::from(running(lane))),
    );
    state.step(input);
    for i in 0..S::RING {
        let (old, new) = (before.ring()[i], state.ring()[i]);
        state.ring_mut()[i] = old ^ ((old ^ new) & mask);
    }
}

#[cfg(test)]
mod tests {
    use aegret_simd::Pair;

    use super::*;
    use crate::aegis::state::{State128, State128L, State256};
    use crate::aegis::{Aegis128, Aegis128L, Aegis256};
    use crate::{Bytes, Incremental};

    type Four = <Portable as AesCpu>::X4;

    /// AVX-512's four lanes, on vectors that every processor has, against one lane.
    fn four_lanes_match_one<A: Incremental, S: State<Cpu = Portable>, const OPEN: bool>() {
        const SIZES: [usize; 9] = [0, 1, 15, 16, 17, 32, 33, 64, 100];
        let bytes: [u8; 128] = core::array::from_fn(|i| (37 * i + 11) as u8);
        for case in 0..SIZES.len().pow(4) {
            let size = |digit: usize| SIZES[case / SIZES.len().pow(digit as u32 % 4) % SIZES.len()];
            let tag_size = A::INFO.tag_sizes[case % A::INFO.tag_sizes.len()];
            let mut texts = [bytes; 4];
            let mut lanes: [Lane<'_, '_>; 4] = Default::default();
            for (i, (lane, text)) in lanes.iter_mut().zip(&mut texts).enumerate() {
                (lane.key, lane.nonce) =
                    (&bytes[i..][..A::Key::SIZE], &bytes[9 + i..][..A::Nonce::SIZE]);
                (lane.ad, lane.text) =
                    (&bytes[i..][..size(i + 1)], (&mut text[i..][..size(i)]).into());
            }
            side_by_side::<S, OPEN>(Portable, &mut lanes, tag_size);

            for (i, lane) in lanes.iter_mut().enumerate() {
                let (key, nonce) = (Bytes::from_slice(lane.key), Bytes::from_slice(lane.nonce));
                let (mut text, mut tag) = (bytes, [0; 32]);
                let text = &mut text[i..][..size(i)];
                let direction = if OPEN { Direction::Open } else { Direction::Seal };
                let mut alone = A::start(Backend::current(), key.unwrap(), nonce.unwrap(), lane.ad);
                A::update(&mut alone, direction, text.into());
                A::finish(&mut alone, &mut tag[..tag_size]);
                assert_eq!((lane.text.output(), lane.tag), (text, tag), "case {case}, lane {i}");
            }
        }
    }

    #[test]
    fn four_lanes_seal() {
        four_lanes_match_one::<Aegis128, State128<Four>, false>();
        four_lanes_match_one::<Aegis128L, State128L<Pair<Four>>, false>();
        four_lanes_match_one::<Aegis256, State256<Four>, false>();
    }

    #[test]
    fn four_lanes_open() {
        four_lanes_match_one::<Aegis128, State128<Four>, true>();
        four_lanes_match_one::<Aegis128L, State128L<Pair<Four>>, true>();
        four_lanes_match_one::<Aegis256, State256<Four>, true>();
    }
}
