//! One end of a link, whole or in halves.

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};
use core::{fmt, slice};

use super::batch::{HasInbound, HasOutbound};
use super::calls::{common_calls, receiving_calls, sending_calls};
use super::inbound::Inbound;
use super::outbound::Outbound;
use super::{
    Config, Drops, Error, Growing, HEADER_SIZE, Incoming, Memory, Outgoing, open_across,
    seal_across,
};
use crate::store::{self, Ephemeral, Ledger, Store};

/// One end of a link. It starts with no keys, and wipes those it has when it is dropped.
///
/// `L` is the [`Ledger`] that keeps its counters, such as a `FileLedger`.
pub struct Link<L = Ephemeral, M: Memory = Growing> {
    outbound: Outbound<M>,
    inbound: Inbound<M>,
    ledger: Option<L>,
}

/// The sending half of a [`Link`].
pub struct Sender<L = Ephemeral, M: Memory = Growing> {
    outbound: Outbound<M>,
    ledger: Option<L>,
}

/// The receiving half of a [`Link`].
pub struct Receiver<L = Ephemeral, M: Memory = Growing> {
    inbound: Inbound<M>,
    ledger: Option<L>,
}

impl<M: Memory> Link<Ephemeral, M> {
    /// A link with no store, for keys that are fresh from a handshake.
    ///
    /// **A key must never be installed in a second link with this id and role**, in this process or
    /// a later one: the nonces would repeat.
    pub fn ephemeral(config: &Config<M>) -> Result<Self, Error> {
        Self::new(config, || Ok(None))
    }
}

impl<L: Ledger, M: Memory> Link<L, M> {
    /// Enters a new link in a store, with its counters at 0. Do this once, on purpose, and never
    /// because [`resume`](Self::resume) failed: keys that were used before would repeat their nonces.
    pub fn create(store: impl Store<Ledger = L>, config: &Config<M>) -> Result<Self, Error> {
        Self::new(config, || store.create_ledger(&config.identity()).map(Some))
    }

    /// Takes up a link where its store says that it stopped. Nothing is written.
    pub fn resume(store: impl Store<Ledger = L>, config: &Config<M>) -> Result<Self, Error> {
        Self::new(config, || store.resume_ledger(&config.identity()).map(Some))
    }

    fn new(
        config: &Config<M>,
        ledger: impl FnOnce() -> Result<Option<L>, store::Error>,
    ) -> Result<Self, Error> {
        if config.settings.window.div_ceil(64) > M::MAX_WORDS {
            return Err(Error::WindowSize);
        }
        let ledger = ledger()?;
        let outbound = Outbound::new(config.settings, ledger.is_none());
        Ok(Link { outbound, inbound: Inbound::new(config.settings, ledger.is_none()), ledger })
    }

    /// Halves for different threads. Each has its own keys from then on, and is closed on its own.
    pub fn split(self) -> (Sender<L, M>, Receiver<L, M>)
    where
        L: Clone,
    {
        let Link { outbound, inbound, ledger } = self;
        (Sender { outbound, ledger: ledger.clone() }, Receiver { inbound, ledger })
    }
}

/// So that one variable can hold a link of either kind. The link stays ephemeral.
#[cfg(feature = "std")]
impl<M: Memory> From<Link<Ephemeral, M>> for Link<store::FileLedger, M> {
    fn from(link: Link<Ephemeral, M>) -> Self {
        Link { outbound: link.outbound, inbound: link.inbound, ledger: None }
    }
}

common_calls!(Link: inbound, outbound);
sending_calls!(Link);
receiving_calls!(Link);

common_calls!(Sender: outbound);
sending_calls!(Sender);

common_calls!(Receiver: inbound);
receiving_calls!(Receiver);
