//! The live keys of one direction, each with its counters.

use super::Error;
use super::memory::{History, Memory, Table};
use super::traffic::Traffic;

pub struct Slot<Counters> {
    pub traffic: Traffic,
    pub counters: Counters,
}

pub struct Keys<M: Memory, Counters> {
    slots: M::Table<Slot<Counters>>,
    /// The keys that an ephemeral link has had. A link with a store needs none: its counters go on.
    retired: Option<M::History>,
}

impl<M: Memory, Counters> Keys<M, Counters> {
    pub fn new(is_ephemeral: bool) -> Self {
        Keys { slots: Table::new(), retired: is_ephemeral.then(History::new) }
    }

    #[inline]
    pub fn get(&self, id: u8) -> Result<&Slot<Counters>, Error> {
        self.slots.get(id).ok_or(Error::UnknownKey)
    }

    #[inline]
    pub fn get_mut(&mut self, id: u8) -> Result<&mut Slot<Counters>, Error> {
        self.slots.get_mut(id).ok_or(Error::UnknownKey)
    }

    pub fn ids(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|id| self.slots.get(*id).is_some())
    }

    /// Calls `start` if the id needs counters: it is vacant, or has a new key on an ephemeral link.
    pub fn install(
        &mut self,
        id: u8,
        traffic: Traffic,
        start: impl FnOnce() -> Result<Counters, Error>,
    ) -> Result<(), Error> {
        let is_ephemeral = self.retired.is_some();
        if let Some(slot) = self.slots.get_mut(id)
            && (!is_ephemeral || slot.traffic.fingerprint == traffic.fingerprint)
        {
            slot.traffic = traffic;
            return Ok(());
        }
        if self.retired.as_ref().is_some_and(|retired| retired.recalls(traffic.fingerprint)) {
            return Err(Error::KeyReused);
        }
        let slot = Slot { traffic, counters: start()? };
        self.remove(id);
        if self.slots.insert(id, slot) { Ok(()) } else { Err(Error::TooManyKeys) }
    }

    pub fn remove(&mut self, id: u8) {
        if let (Some(slot), Some(retired)) = (self.slots.get(id), &mut self.retired) {
            retired.remember(slot.traffic.fingerprint);
        }
        self.slots.remove(id);
    }
}
