//! Processors with no back end of their own.

use crate::{AesKernel, Cpu, Level, portable};

pub fn supports(_: Level) -> bool {
    false
}

#[inline(always)]
pub fn run_aes<K: AesKernel>(_: Cpu, kernel: K) -> K::Output {
    portable::run_aes(kernel)
}
