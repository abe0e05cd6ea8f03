//! The permutation Ascon-p.

use aegret_simd::Words;

/// The most rounds that the standard defines. Its schemes use the last 8 or 12.
const MOST_ROUNDS: usize = 16;

/// The round constants, inverted. A round ends by inverting x2, and that passes through the linear
/// layer. So x2 can stay inverted between rounds, until the next constant puts it right.
const CONSTANTS: [u64; MOST_ROUNDS] = {
    let (mut constants, mut round) = ([0; _], 0);
    while round < MOST_ROUNDS {
        let i = (round as u64 + 12) % 16;
        constants[round] = !((15 - i) << 4 | i);
        round += 1;
    }
    constants
};

/// Ascon-p with this many rounds. Panics if they are more than 16.
pub fn ascon(state: &mut [u64; 5], rounds: usize) {
    assert!(rounds <= MOST_ROUNDS, "Ascon-p has at most 16 rounds");
    rolled(state, rounds);
}

/// Ascon-p with 8 or 12 rounds. Unrolled it is 5% faster, which is not worth a small device's room.
#[inline(always)]
pub(super) fn permute<V: Words<u64>>(state: &mut [V; 5], rounds: usize) {
    if cfg!(not(target_pointer_width = "64")) {
        return rolled(state, rounds);
    }
    state[2] = !state[2];
    if rounds == 12 {
        *state = four_rounds(*state, MOST_ROUNDS - 12);
    }
    *state = four_rounds(four_rounds(*state, MOST_ROUNDS - 8), MOST_ROUNDS - 4);
    state[2] = !state[2];
}

#[inline(never)]
fn rolled<V: Words<u64>>(state: &mut [V; 5], rounds: usize) {
    state[2] = !state[2];
    for index in MOST_ROUNDS - rounds..MOST_ROUNDS {
        *state = round(*state, index);
    }
    state[2] = !state[2];
}

#[inline(always)]
fn four_rounds<V: Words<u64>>(state: [V; 5], first: usize) -> [V; 5] {
    round(round(round(round(state, first), first + 1), first + 2), first + 3)
}

#[inline(always)]
fn round<V: Words<u64>>([x0, x1, x2, x3, x4]: [V; 5], index: usize) -> [V; 5] {
    let (x0, x2, x4) = (x0 ^ x4, x2 ^ CONSTANTS[index] ^ x1, x4 ^ x3);
    let y0 = x0 ^ (!x1 & x2);
    let y1 = x1 ^ (!x2 & x3);
    let y2 = x2 ^ (!x3 & x4);
    let y3 = x3 ^ (!x4 & x0);
    let y4 = x4 ^ (!x0 & x1);
    [
        diffuse(y0 ^ y4, 19, 28),
        diffuse(y1 ^ y0, 61, 39),
        diffuse(y2, 1, 6),
        diffuse(y3 ^ y2, 10, 17),
        diffuse(y4, 7, 41),
    ]
}

#[inline(always)]
fn diffuse<V: Words<u64>>(word: V, first: u32, second: u32) -> V {
    word ^ word.rotate_right(first) ^ word.rotate_right(second)
}
