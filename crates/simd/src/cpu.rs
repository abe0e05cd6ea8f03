//! Detection and dispatch.

use crate::{AesKernel, native};

/// A set of instructions that a back end needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// x86-64: VAES on 512-bit registers.
    VaesAvx512,
    /// x86-64: VAES on 256-bit registers.
    VaesAvx2,
    /// x86-64: AES-NI in its three-operand encoding.
    AesniAvx,
    /// x86-64: AES-NI.
    AesniSse,
    /// AArch64: the cryptographic extension.
    ArmCrypto,
    /// Any processor: bitsliced.
    Portable,
}

impl Level {
    /// Every level, the fastest first.
    pub const ALL: &[Level] = &[
        Level::VaesAvx512,
        Level::VaesAvx2,
        Level::AesniAvx,
        Level::AesniSse,
        Level::ArmCrypto,
        Level::Portable,
    ];

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        match self {
            Level::VaesAvx512 => "vaes-avx512",
            Level::VaesAvx2 => "vaes-avx2",
            Level::AesniAvx => "aesni-avx",
            Level::AesniSse => "aesni-sse",
            Level::ArmCrypto => "arm-crypto",
            Level::Portable => "portable",
        }
    }
}

/// Proof that this processor has the instructions of a [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cpu(Level);

impl Cpu {
    /// The level that needs no detection.
    pub const PORTABLE: Cpu = Cpu(Level::Portable);

    /// The proof for `level`, if the processor and the operating system support it.
    #[inline]
    pub fn detect(level: Level) -> Option<Cpu> {
        (level == Level::Portable || native::supports(level)).then_some(Cpu(level))
    }

    /// The level that was detected.
    #[inline]
    pub fn level(self) -> Level {
        self.0
    }

    /// How many AES blocks one register holds.
    #[inline]
    pub fn aes_lanes(self) -> usize {
        match self.0 {
            Level::VaesAvx512 => 4,
            Level::VaesAvx2 => 2,
            _ => 1,
        }
    }

    /// Runs a kernel with this level's instructions.
    #[inline(always)]
    pub fn run_aes<K: AesKernel>(self, kernel: K) -> K::Output {
        native::run_aes(self, kernel)
    }
}
