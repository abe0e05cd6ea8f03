//! The back end for any processor: no special instructions, no tables, no branches on data.

mod round;
mod sbox;

use crate::blocks::{Blocks, single_lane};
use crate::{AesCpu, AesKernel, Pair, partial};

/// The token of the back end that every processor has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl AesCpu for Portable {
    type X1 = Block;
    type X2 = Pair<Self::X1>;
    type X4 = Pair<Self::X2>;
    type Register = Self::X1;
    // The round needs them all, so no state stays in registers.
    const REGISTERS: usize = 0;
}

// Out of line like the other back ends, or its large frame would be every caller's.
#[inline(never)]
pub fn run_aes<K: AesKernel>(kernel: K) -> K::Output {
    kernel.run(Portable)
}

/// Four little-endian columns. The compiler keeps them in one vector register where there is one.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Block([u32; 4]);

impl Block {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let (Block(a), Block(b)) = (self, other);
        Block([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u32) -> u32) -> Self {
        self.zip(self, |column, _| change(column))
    }
}

operator!([] BitXor::bitxor for Block, |a, b| a.zip(b, |a, b| a ^ b));
operator!([] BitAnd::bitand for Block, |a, b| a.zip(b, |a, b| a & b));

impl Blocks for Block {
    type Cpu = Portable;
    type Block = Self;

    single_lane!();

    #[inline(always)]
    fn cpu(self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn load(_: Portable, bytes: &[u8]) -> Self {
        let (columns, _) = bytes[..16].as_chunks();
        Block([0, 1, 2, 3].map(|i| u32::from_le_bytes(columns[i])))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..16].copy_from_slice(self.0.map(u32::to_le_bytes).as_flattened());
    }

    fn load_partial(cpu: Portable, bytes: &[u8]) -> Self {
        Self::load(cpu, &partial::read(bytes).to_le_bytes())
    }

    fn store_partial(self, bytes: &mut [u8]) {
        let mut whole = [0; 16];
        self.store(&mut whole);
        partial::write(&whole, bytes);
    }

    #[inline(always)]
    fn aes_rounds<const N: usize>(inputs: [Self; N], mut keys: [Self; N]) -> [Self; N] {
        let mut blocks = [Block([0; 4]); 8];
        blocks[..N].copy_from_slice(&inputs);
        round::keyless_round(&mut blocks);
        for i in 0..N {
            keys[i] = keys[i] ^ blocks[i];
        }
        keys
    }
}
