//! The bare permutations. No vectors are published for them, so the references judge: those give
//! the known answers of every scheme that is built on them.

use aegret::raw::permutation;
use aegret_testkit::pattern;
use aegret_testkit::reference::{ascon, sparkle};

fn words<const N: usize>(seed: u32) -> [u32; N] {
    let bytes = pattern(seed.into(), 4 * N);
    std::array::from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]))
}

#[test]
fn alzette_and_its_inverse() {
    for seed in 0..100 {
        let [x, y, constant] = words(seed);
        let (u, v) = permutation::alzette(x, y, constant);
        assert_eq!((u, v), sparkle::alzette((x, y), constant));
        assert_eq!(permutation::alzette_inverse(u, v, constant), (x, y));
    }
}

fn sparkle_of<const N: usize>() {
    let branches =
        |state: &[u32; N]| -> Vec<_> { state.chunks(2).map(|xy| (xy[0], xy[1])).collect() };
    for steps in 0..=20 {
        let mut state = words::<N>(steps);
        let mut expected = branches(&state);
        sparkle::permute(&mut expected, steps);
        permutation::sparkle(&mut state, steps);
        assert_eq!(branches(&state), expected, "{N} words, {steps} steps");
        permutation::sparkle_inverse(&mut state, steps);
        assert_eq!(state, words(steps), "{N} words, {steps} steps");
    }
}

#[test]
fn sparkle_and_its_inverse() {
    sparkle_of::<8>();
    sparkle_of::<12>();
    sparkle_of::<16>();
}

#[test]
fn ascon_with_any_number_of_rounds() {
    for rounds in 0..=16 {
        let mut state = words(rounds as u32).map(|word| u64::from(word) * 0x8765_4321);
        let mut expected = state;
        ascon::permute(&mut expected, rounds);
        permutation::ascon(&mut state, rounds);
        assert_eq!(state, expected, "{rounds} rounds");
    }
}
