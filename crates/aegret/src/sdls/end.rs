//! The state that a sender and a receiver both have: the key, the operator's switch, and a counter
//! that stays below its stored bound.

use core::fmt;

use super::engine::Engine;
use super::{Association, Error, SessionKey};
use crate::fork::ForkGuard;
use crate::store::{self, Bound, Identity, Ledger, Store};

/// The numbers of the ledger's bounds.
const COUNTER: u32 = 0;
const GENERATION: u32 = 1;

/// The numbers are stored.
#[derive(Clone, Copy)]
pub enum Role {
    Sender = 1,
    Receiver = 2,
}

pub struct End<L> {
    pub association: Association,
    pub engine: Engine,
    pub enabled: bool,
    pub state: State<L>,
}

/// Apart from the association, so that it can change while a frame borrows that.
pub struct State<L> {
    ledger: Option<L>,
    owner: ForkGuard,
    /// The lowest counter that is still unused.
    pub next: u64,
    bound: u64,
    step: u64,
    end: u64,
    /// The latest that was ever installed, and whether the engine has its key.
    pub generation: u64,
    has_key: bool,
}

impl<L: Ledger> End<L> {
    pub fn ephemeral(role: Role, association: &Association, key: &[u8]) -> Result<Self, Error> {
        let counters = association.counters();
        let state = State {
            ledger: None,
            owner: ForkGuard::new(),
            next: counters.start,
            bound: 0,
            step: match role {
                Role::Sender => association.send_step,
                Role::Receiver => association.receive_step,
            },
            end: counters.end,
            generation: 0,
            has_key: true,
        };
        let (engine, enabled) = (Engine::new(association, key)?, association.algorithm.encrypts());
        Ok(End { association: association.clone(), engine, enabled, state })
    }

    /// `take` is one of the two calls of a [`Store`]. A wrong key is refused before it.
    pub fn stored<S: Store<Ledger = L>>(
        role: Role,
        association: &Association,
        key: &[u8],
        store: S,
        take: fn(S, &Identity) -> Result<L, store::Error>,
    ) -> Result<Self, Error> {
        let mut end = Self::ephemeral(role, association, key)?;
        let state = &mut end.state;
        let ledger = state.ledger.insert(take(store, &identity(role, association))?);
        state.bound = ledger.load(COUNTER)?.counter;
        state.next = state.next.max(state.bound);
        state.generation = ledger.load(GENERATION)?.counter;
        state.has_key = state.generation == 0;
        Ok(end)
    }

    /// Whether frames may pass.
    pub fn check_ready(&self) -> Result<(), Error> {
        self.state.check_owner()?;
        if !self.enabled {
            Err(Error::Disabled)
        } else if !self.state.has_key {
            Err(Error::StaleKey)
        } else {
            Ok(())
        }
    }

    pub fn install(&mut self, key: &SessionKey) -> Result<(), Error> {
        if !key.is_for(&self.association) {
            return Err(Error::WrongAssociation);
        }
        let (state, generation) = (&mut self.state, u64::from(key.generation()));
        if generation < state.generation {
            return Err(Error::StaleKey);
        }
        let engine = Engine::new(&self.association, key.expose_bytes())?;
        if generation > state.generation {
            state.store(GENERATION, generation)?;
        }
        (self.engine, state.generation, state.has_key) = (engine, generation, true);
        Ok(())
    }
}

#[cfg(feature = "std")]
impl From<End<store::Ephemeral>> for End<store::FileLedger> {
    fn from(End { association, engine, enabled, state }: End<store::Ephemeral>) -> Self {
        let State { ledger: _, owner, next, bound, step, end, generation, has_key } = state;
        let state = State { ledger: None, owner, next, bound, step, end, generation, has_key };
        End { association, engine, enabled, state }
    }
}

impl<L: Ledger> State<L> {
    /// Marks `counter`, and all below it, as used. A failure changes nothing.
    pub fn spend(&mut self, counter: u64) -> Result<(), Error> {
        if counter >= self.end {
            return Err(Error::Exhausted);
        }
        if counter >= self.bound {
            self.store_bound(counter.saturating_add(self.step).min(self.end))?;
        }
        self.next = counter + 1;
        Ok(())
    }

    pub fn skip_to(&mut self, counter: u64) -> Result<(), Error> {
        if !(self.next..self.end).contains(&counter) {
            return Err(Error::CounterRange);
        }
        if counter > self.bound {
            self.store_bound(counter)?;
        }
        self.next = counter;
        Ok(())
    }

    pub fn close(mut self) -> Result<(), Error> {
        if self.next < self.bound { self.store_bound(self.next) } else { Ok(()) }
    }

    fn store_bound(&mut self, bound: u64) -> Result<(), Error> {
        self.store(COUNTER, bound)?;
        self.bound = bound;
        Ok(())
    }

    fn store(&mut self, number: u32, value: u64) -> Result<(), Error> {
        self.check_owner()?;
        if let Some(ledger) = &mut self.ledger {
            ledger.stage(number, Bound::at(value))?;
            ledger.commit()?;
        }
        Ok(())
    }

    fn check_owner(&self) -> Result<(), store::Error> {
        if self.owner.has_forked() { Err(store::Error::Forked) } else { Ok(()) }
    }
}

/// The settings are those that give the stored counter its meaning. The window, the steps, the mask
/// and the size of the MAC may change over a mission.
fn identity(role: Role, association: &Association) -> Identity {
    let Association { spi, layout, algorithm, spacecraft, counting, .. } = association;
    let mut name = [role as u8, layout.protocol as u8, 0, 0, 0, 0];
    name[2..4].copy_from_slice(&spi.to_be_bytes());
    name[4..].copy_from_slice(&spacecraft.unwrap_or(u16::MAX).to_be_bytes());

    let mut settings = [0; Identity::MAX_SETTINGS];
    settings[..8].copy_from_slice(&counting.counters.start.to_be_bytes());
    settings[8..16].copy_from_slice(&counting.first_sequence_number.to_be_bytes());
    settings[16] = counting.first_iv.len() as u8;
    settings[17] = counting.sequence_number_size as u8;
    settings[18] = algorithm.encrypts().into();
    settings[19..].iter_mut().zip(algorithm.name().bytes()).for_each(|(to, byte)| *to = byte);
    Identity::new(b"sdls", &name, &settings).expect("name and settings fit")
}

impl<L> fmt::Debug for End<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("End")
            .field("association", &self.association)
            .field("enabled", &self.enabled)
            .field("next_counter", &self.state.next)
            .finish_non_exhaustive()
    }
}

/// The calls that [`Sender`](super::Sender) and [`Receiver`](super::Receiver) share.
macro_rules! shared_calls {
    ($end:ident) => {
        impl $end<$crate::store::Ephemeral> {
            /// An end that stores nothing, and so starts at the first counter every time.
            ///
            /// **The key must be new, and never outlive the process.** Otherwise a sender repeats
            /// its IVs, which gives away plaintext and lets anyone forge, and a receiver accepts
            /// replays. Clear associations have no counter, and need no more than this.
            pub fn ephemeral(association: &Association, key: &[u8]) -> Result<Self, Error> {
                End::ephemeral(Role::$end, association, key).map($end)
            }
        }

        /// So that one variable can hold an end of either kind. The end stays ephemeral.
        #[cfg(feature = "std")]
        impl From<$end<$crate::store::Ephemeral>> for $end<$crate::store::FileLedger> {
            fn from(end: $end<$crate::store::Ephemeral>) -> Self {
                $end(end.0.into())
            }
        }

        impl<L: Ledger> $end<L> {
            /// Starts this end's counter in a store, once in the life of an association.
            ///
            /// Never call it because [`resume`](Self::resume) failed: after losing a store, take a
            /// new key.
            pub fn create<S: Store<Ledger = L>>(
                association: &Association,
                key: &[u8],
                store: S,
            ) -> Result<Self, Error> {
                End::stored(Role::$end, association, key, store, S::create_ledger).map($end)
            }

            /// Goes on from the stored counter, and writes nothing. If a session key was ever
            /// installed, no frame passes until it is [installed](Self::install) again.
            pub fn resume<S: Store<Ledger = L>>(
                association: &Association,
                key: &[u8],
                store: S,
            ) -> Result<Self, Error> {
                End::stored(Role::$end, association, key, store, S::resume_ledger).map($end)
            }

            /// The association.
            pub fn association(&self) -> &Association {
                &self.0.association
            }

            /// Lets frames pass: the operator's decision, which no frame can make.
            ///
            /// An association that encrypts starts enabled. One that only authenticates, or is
            /// clear, starts disabled, after a restart too.
            pub fn enable(&mut self) {
                self.0.enabled = true;
            }

            /// Refuses all frames until it is enabled again. The counter is kept.
            pub fn disable(&mut self) {
                self.0.enabled = false;
            }

            /// Whether the operator lets frames pass.
            pub fn is_enabled(&self) -> bool {
                self.0.enabled
            }

            /// The lowest counter that is still unused.
            pub fn next_counter(&self) -> u64 {
                self.0.state.next
            }

            /// Resynchronises by moving the next counter forward, durably. There is no way back,
            /// so take the number from an authentic source.
            pub fn skip_to(&mut self, counter: u64) -> Result<(), Error> {
                self.0.state.skip_to(counter)
            }

            /// Replaces the key, and durably retires all of earlier generations. The counter goes
            /// on. The store holds no secrets, so save the key or its upload first.
            pub fn install(&mut self, key: &SessionKey) -> Result<(), Error> {
                self.0.install(key)
            }

            /// The generation of the latest session key ever installed, or 0.
            pub fn key_generation(&self) -> u32 {
                self.0.state.generation.try_into().unwrap_or(u32::MAX)
            }

            /// Stores the exact counter, so that a restart skips nothing. Dropping is as safe, but
            /// counts as a crash.
            pub fn close(self) -> Result<(), Error> {
                self.0.state.close()
            }
        }
    };
}

pub(super) use shared_calls;
