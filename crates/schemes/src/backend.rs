//! Choosing the code for this processor.

use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use aegret_simd::{Cpu, Level};

use crate::{Error, same_name, self_test};

/// The current back end's place in `Level::ALL`. Threads that race to choose all choose the same.
static CURRENT: AtomicU8 = AtomicU8::new(UNCHOSEN);
const UNCHOSEN: u8 = u8::MAX;

/// An implementation of the schemes that this processor can run, and that passed its self-test.
///
/// Every back end gives the same bytes. Nothing needs setting up: ciphers take
/// [`Backend::current`] when they are made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(Cpu);

impl Backend {
    /// The fastest back end that works here, unless another was [made current](Self::make_current).
    ///
    /// # Panics
    ///
    /// If even the portable code fails its self-test, as only a broken compiler or machine can
    /// make it. Going on would write data that nobody can read.
    #[inline]
    pub fn current() -> Backend {
        let chosen = Level::ALL.get(usize::from(CURRENT.load(Relaxed)));
        chosen.and_then(|level| Cpu::detect(*level)).map_or_else(Self::choose, Backend)
    }

    #[cold]
    fn choose() -> Backend {
        let best = Self::available().next().expect("every back end failed its self-test");
        best.make_current();
        best
    }

    /// Makes this the back end of ciphers made from now on, in the whole process.
    pub fn make_current(self) {
        let place = Level::ALL.iter().position(|level| *level == self.0.level());
        CURRENT.store(place.map_or(UNCHOSEN, |place| place as u8), Relaxed);
    }

    /// The names of all back ends, whether or not they run here, the fastest first.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Level::ALL.iter().map(|level| level.name())
    }

    /// The back ends that work here, the fastest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        Self::passing(self_test::passes)
    }

    /// The back end with this name. Letter case, `-` and `_` do not matter.
    pub fn by_name(name: &str) -> Result<Backend, Error> {
        let level = Level::ALL.iter().find(|level| same_name(level.name(), name));
        let cpu = Cpu::detect(*level.ok_or(Error::UnknownBackend)?);
        let backend = Backend(cpu.ok_or(Error::UnsupportedBackend)?);
        self_test::passes(backend).then_some(backend).ok_or(Error::FaultyBackend)
    }

    /// The name, such as `vaes-avx2`.
    pub fn name(self) -> &'static str {
        self.0.level().name()
    }

    fn passing(test: impl Fn(Backend) -> bool) -> impl Iterator<Item = Backend> {
        let detected = Level::ALL.iter().filter_map(|level| Cpu::detect(*level));
        detected.map(Backend).filter(move |backend| test(*backend))
    }

    #[inline(always)]
    pub(crate) fn cpu(self) -> Cpu {
        self.0
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_back_end_of_this_processor_passes_its_self_test() {
        assert!(Backend::available().eq(Backend::passing(|_| true)));
    }

    #[test]
    fn a_back_end_that_fails_gives_way_to_the_next() {
        let best = Backend::available().next().unwrap();
        let fallback = Backend::passing(|backend| backend != best).next();
        assert_eq!(fallback, Backend::available().nth(1));
    }
}
