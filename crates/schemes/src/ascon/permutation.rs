//! The permutation Ascon-p.

use aegret_simd::Words;

/// The constant of each of the 16 rounds that the standard defines. Its schemes use the last 12.
const CONSTANTS: [u8; 16] = [
    0x3c, 0x2d, 0x1e, 0x0f, 0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b,
];

/// Ascon-p with this many rounds. Panics if they are more than 16.
pub fn ascon(state: &mut [u64; 5], rounds: usize) {
    assert!(rounds <= CONSTANTS.len(), "Ascon-p has at most 16 rounds");
    permute(state, rounds);
}

// Inlined only where there are registers for the state and room for the copies.
#[cfg_attr(target_pointer_width = "64", inline(always))]
#[cfg_attr(not(target_pointer_width = "64"), inline(never))]
pub(super) fn permute<V: Words<u64>>(state: &mut [V; 5], rounds: usize) {
    // A round ends by inverting x2. That passes through the linear layer, so x2 stays inverted
    // between rounds and the next constant puts it right.
    state[2] = !state[2];
    for constant in &CONSTANTS[CONSTANTS.len() - rounds..] {
        *state = round(*state, !u64::from(*constant));
    }
    state[2] = !state[2];
}

#[inline(always)]
fn round<V: Words<u64>>([x0, x1, x2, x3, x4]: [V; 5], constant: u64) -> [V; 5] {
    let (x0, x2, x4) = (x0 ^ x4, x2 ^ constant ^ x1, x4 ^ x3);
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
