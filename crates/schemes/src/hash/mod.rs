//! Hashes and extendable-output functions. All are sponges, so one front serves them.

mod sponge;
mod typed;

use core::fmt;

use aegret_simd::Cpu;

use crate::saved::Saved;
pub use sponge::{Hasher, Reader};
pub use typed::{AsconCxof128, AsconHash256, AsconXof128, Esch256, Esch384, XoEsch256, XoEsch384};

/// Runs bytes into a state.
type Absorb = fn(Cpu, &mut Saved, &[u8]);

/// A hash or an extendable-output function, as a value. [`Hasher::new`] runs it.
pub struct Function {
    pub(crate) name: &'static str,
    pub(crate) output_size: usize,
    pub(crate) extendable: bool,
    pub(crate) rate: usize,
    pub(crate) start: Saved,
    pub(crate) customization: Option<Customization>,
    /// Takes whole blocks, none of them the last. A block of zeros makes the next block of output.
    pub(crate) absorb: Absorb,
    /// Takes the last block, which may be full or, for an empty message, empty.
    pub(crate) absorb_last: Absorb,
}

pub(crate) struct Customization {
    pub max_size: usize,
    pub absorb: Absorb,
}

impl Function {
    /// The name, such as `ascon-hash256`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The size of a digest in bytes. An extendable function needs this many for its full strength.
    pub const fn output_size(&self) -> usize {
        self.output_size
    }

    /// Whether the output can have any length.
    pub const fn is_extendable(&self) -> bool {
        self.extendable
    }

    /// How many bytes the function takes at a time.
    pub const fn block_size(&self) -> usize {
        self.rate
    }

    /// The longest customization in bytes; 0 if the function takes none.
    pub const fn max_customization_size(&self) -> usize {
        match &self.customization {
            Some(customization) => customization.max_size,
            None => 0,
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Function) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
