//! Any number of ledgers on one medium, all held in memory with an index.

use std::boxed::Box;
use std::collections::{HashMap, HashSet};
use std::vec::Vec;

use super::mirror::{self, Medium};
use super::record::{self, Record};
use super::{Bound, Error, Identity, Name};

/// Records in a page of 4 KiB, the most that a commit writes for one changed bound.
const PAGE: usize = 4096 / record::SIZE;
/// Records in a band of 16 KiB. A store is a whole number of bands.
pub const BAND: usize = 4 * PAGE;
/// 1 GiB a side.
const MAX_RECORDS: usize = 1 << 24;

type Page = mirror::Page<PAGE>;

pub struct Table {
    medium: Box<dyn Medium + Send>,
    pages: Vec<Page>,
    /// How many pages the header declares. Those after them are not yet on the medium.
    declared: usize,
    /// Whether a commit may have work. Most calls in a batch have none, and need not look.
    changed: bool,
    /// The places of the free records, the lowest last.
    free: Vec<usize>,
    identities: HashMap<Name, Identity>,
    counters: HashMap<(Name, u32), usize>,
    held: HashSet<Name>,
}

impl Table {
    fn empty(medium: Box<dyn Medium + Send>) -> Table {
        Table {
            medium,
            pages: Vec::new(),
            declared: 0,
            changed: true,
            free: Vec::new(),
            identities: HashMap::new(),
            counters: HashMap::new(),
            held: HashSet::new(),
        }
    }

    pub fn create(mut medium: Box<dyn Medium + Send>) -> Result<Table, Error> {
        mirror::check_blank(&mut *medium)?;
        let mut table = Table::empty(medium);
        table.add(&Record::Header { records: BAND as u32 })?;
        table.commit()?;
        Ok(table)
    }

    pub fn open(mut medium: Box<dyn Medium + Send>) -> Result<Table, Error> {
        // A process that was killed may have left a write in flight. It must land before one
        // starts on the other side.
        medium.sync()?;
        let records = mirror::read_header(&mut *medium)? as usize;
        if !(BAND..=MAX_RECORDS).contains(&records) || !records.is_multiple_of(BAND) {
            return Err(Error::Damaged);
        }
        let mut table = Table::empty(medium);
        for start in (0..records).step_by(PAGE) {
            table.pages.push(Page::load(&mut *table.medium, start as u32)?);
        }
        table.declared = table.pages.len();
        (1..records).rev().try_for_each(|place| table.index(place))?;
        Ok(table)
    }

    fn index(&mut self, place: usize) -> Result<(), Error> {
        let is_new = match self.get(place)? {
            Record::Free => {
                self.free.push(place);
                true
            }
            Record::Identity(identity) => self.identities.insert(identity.name, identity).is_none(),
            Record::Counter { name, number, .. } => {
                self.counters.insert((name, number), place).is_none()
            }
            Record::Header { .. } => false,
        };
        if is_new { Ok(()) } else { Err(Error::Damaged) }
    }

    /// Creates all of these ledgers with one commit, or none if a name is taken.
    pub fn create_ledgers(&mut self, identities: &[Identity]) -> Result<(), Error> {
        let mut names = HashSet::new();
        let is_new = |name| !self.identities.contains_key(&name) && names.insert(name);
        if !identities.iter().map(|identity| identity.name).all(is_new) {
            return Err(Error::Exists);
        }
        for identity in identities {
            self.add(&Record::Identity(*identity))?;
            self.identities.insert(identity.name, *identity);
        }
        self.commit()
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.identities.contains_key(name)
    }

    pub fn hold(&mut self, identity: &Identity) -> Result<(), Error> {
        if self.identities.get(&identity.name).ok_or(Error::Missing)? != identity {
            return Err(Error::Mismatch);
        }
        if self.held.insert(identity.name) { Ok(()) } else { Err(Error::InUse) }
    }

    pub fn release(&mut self, name: &Name) {
        self.held.remove(name);
    }

    pub fn load(&self, name: Name, number: u32) -> Result<Bound, Error> {
        let Some(&place) = self.counters.get(&(name, number)) else {
            return Ok(Bound::default());
        };
        match self.get(place)? {
            Record::Counter { bound, .. } => Ok(bound),
            _ => Err(Error::Damaged),
        }
    }

    pub fn stage(&mut self, name: Name, number: u32, bound: Bound) -> Result<(), Error> {
        let record = Record::Counter { name, number, bound };
        if let Some(&place) = self.counters.get(&(name, number)) {
            self.set(place, &record);
        } else {
            let place = self.add(&record)?;
            self.counters.insert((name, number), place);
        }
        Ok(())
    }

    pub fn commit(&mut self) -> Result<(), Error> {
        if !self.changed {
            return Ok(());
        }
        if self.declared < self.pages.len() {
            // The header may declare only pages that are there.
            mirror::commit(&mut *self.medium, &mut self.pages[self.declared..])?;
            self.declared = self.pages.len();
            self.set(0, &Record::Header { records: (self.declared * PAGE) as u32 });
        }
        mirror::commit(&mut *self.medium, &mut self.pages)?;
        self.changed = false;
        Ok(())
    }

    fn add(&mut self, record: &Record) -> Result<usize, Error> {
        let end = self.pages.len() * PAGE;
        if self.free.is_empty() && end < MAX_RECORDS {
            let band = end..end + BAND;
            self.pages.extend(band.clone().step_by(PAGE).map(|start| Page::blank(start as u32)));
            self.free.extend(band.rev());
        }
        let place = self.free.pop().ok_or(Error::Full)?;
        self.set(place, record);
        Ok(place)
    }

    fn get(&self, place: usize) -> Result<Record, Error> {
        self.pages[place / PAGE].get(place % PAGE)
    }

    fn set(&mut self, place: usize, record: &Record) {
        self.pages[place / PAGE].set(place % PAGE, record);
        self.changed = true;
    }
}
