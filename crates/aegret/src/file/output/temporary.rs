//! The file that is written beside a target.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::place::folder;

/// The temporary file's name, if it has one. Dropping it removes the file.
#[derive(Debug)]
pub(super) struct Temporary(Option<TempPath>);

impl Temporary {
    pub(super) fn beside(target: &Path, private: bool) -> io::Result<(File, Temporary)> {
        let mode = if private { 0o600 } else { 0o666 };
        if let Some(file) = unnamed::create(folder(target), mode) {
            return Ok((file, Temporary(None)));
        }
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let (file, name) = with_fresh_name(target, |name| options.open(name))?;
        Ok((file, Temporary(Some(name))))
    }

    /// Gives the file a temporary name, unless it has one.
    pub(super) fn name(&mut self, file: &File, target: &Path) -> io::Result<()> {
        if self.0.is_none() {
            self.0 = Some(with_fresh_name(target, |name| unnamed::link(file, name))?.1);
        }
        Ok(())
    }

    /// From now on a failure leaves the file under its temporary name.
    pub(super) fn keep(&mut self) {
        if let Some(name) = &mut self.0 {
            name.disable_cleanup(true);
        }
    }

    pub(super) fn publish(mut self, file: &File, target: &Path, replace: bool) -> io::Result<()> {
        if self.0.is_none() {
            match unnamed::link(file, target) {
                // A link cannot replace, so for the length of one call the whole file has a name.
                Err(error) if replace && error.kind() == io::ErrorKind::AlreadyExists => {
                    self.name(file, target)?;
                }
                linked => return linked,
            }
        }
        let Some(name) = self.0 else { return Ok(()) };
        Ok(if replace { name.persist(target) } else { name.persist_noclobber(target) }?)
    }
}

fn with_fresh_name<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    Ok(Builder::new().prefix(".aegret-").make_in(folder(target), make)?.into_parts())
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};
    use std::{format, io};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// `None` if the file system has no such files, or there is no `/proc` to link them through.
    pub(super) fn create(folder: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(mode)).ok()?);
        in_proc(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn create(_folder: &Path, _mode: u32) -> Option<File> {
        None
    }

    pub(super) fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
