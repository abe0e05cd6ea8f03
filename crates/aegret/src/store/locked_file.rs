//! A locked file as a medium. Its sides take turns, a band at a time.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::mirror::{Medium, Side};
use super::{Error, Fault, record, table};
use crate::fork::ForkGuard;

/// Two copies lie this far apart, so they share no sector, nor a page of memory or flash of 16 KiB.
const BAND_SIZE: u64 = (table::BAND * record::SIZE) as u64;

pub struct LockedFile {
    file: File,
    owner: ForkGuard,
}

impl LockedFile {
    pub fn open(path: &Path, create: bool) -> Result<LockedFile, Error> {
        let mut options = OpenOptions::new();
        // Whoever can write to a store can make its nonces repeat.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let opened = options.read(true).write(true).create_new(create).open(path);
        let file = opened.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Error::Exists,
            ErrorKind::NotFound if !create => Error::Missing,
            _ => Error::Io(error.into()),
        })?;
        if !file.metadata().map_err(Fault::from)?.is_file() {
            return Err(Error::NotAStore);
        }
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse,
            TryLockError::Error(error) => Error::Io(error.into()),
        })?;
        Ok(LockedFile { file, owner: ForkGuard::new() })
    }

    fn seek(&mut self, side: Side, offset: u64) -> io::Result<u64> {
        let band = 2 * (offset / BAND_SIZE) + u64::from(side == Side::Right);
        self.file.seek(SeekFrom::Start(band * BAND_SIZE + offset % BAND_SIZE))
    }
}

/// Makes a new file's name durable.
pub fn sync_folder_of(path: &Path) -> Result<(), Fault> {
    // Windows cannot open a folder as a file.
    if cfg!(unix) {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        File::open(folder.unwrap_or(Path::new(".")))?.sync_all()?;
    }
    Ok(())
}

impl Medium for LockedFile {
    fn read(&mut self, side: Side, offset: u64, mut bytes: &mut [u8]) -> Result<(), Fault> {
        self.seek(side, offset)?;
        // What lies past the end reads as zeros, like any other lost copy.
        io::copy(&mut (&self.file).take(bytes.len() as u64), &mut bytes)?;
        bytes.fill(0);
        Ok(())
    }

    fn write(&mut self, side: Side, offset: u64, bytes: &[u8]) -> Result<(), Fault> {
        self.seek(side, offset)?;
        Ok(self.file.write_all(bytes)?)
    }

    fn sync(&mut self) -> Result<(), Fault> {
        Ok(self.file.sync_data()?)
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        // A child shares the lock. Closing would leave it locked, and the child must not unlock it.
        if !self.owner.has_forked() {
            let _ = self.file.unlock();
        }
    }
}
