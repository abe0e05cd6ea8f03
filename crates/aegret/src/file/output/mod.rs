//! Output files that are whole or absent.

mod place;
mod temporary;

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::vec::Vec;

use same_file::Handle;

use self::place::Place;
use self::temporary::Temporary;
use super::Error;
use super::keys::is_key_file;

/// How to make an [`OutputFile`]. By default nothing is replaced, and the umask sets the mode.
#[derive(Debug, Default)]
pub struct OutputOptions {
    replace: bool,
    private: bool,
    protected_paths: Vec<PathBuf>,
    protected_files: Vec<Handle>,
}

impl OutputOptions {
    /// Whether to replace an existing file, keeping its mode and, where allowed, its owner. A file
    /// that holds a secret key is never replaced.
    pub fn replace(&mut self, replace: bool) -> &mut OutputOptions {
        self.replace = replace;
        self
    }

    /// Whether only its owner may read the file: mode 600, on Unix.
    pub fn private(&mut self, private: bool) -> &mut OutputOptions {
        self.private = private;
        self
    }

    /// Refuses an output that is this file, by any name or link. It need not exist yet.
    pub fn protect(&mut self, path: impl AsRef<Path>) -> &mut OutputOptions {
        self.protected_paths.push(path.as_ref().into());
        self
    }

    /// The same for a file that is open, such as standard input.
    pub fn protect_open(&mut self, file: &File) -> &mut OutputOptions {
        self.protected_files.extend(place::identify_open(file));
        self
    }

    /// Starts the file that [`OutputFile::commit`] puts at `path`, following symbolic links. If
    /// `path` is a pipe or a device, that is opened and written to directly.
    pub fn create(&self, path: impl AsRef<Path>) -> Result<OutputFile, Error> {
        let path = path.as_ref();
        let failed = Error::about(path);
        self.check(path, place::identify(path))?;
        let (target, old) = match Place::of(path).map_err(&failed)? {
            Place::Direct { append } => {
                let file = File::options().write(true).append(append).open(path).map_err(failed)?;
                return Ok(OutputFile { file, path: path.into(), pending: None });
            }
            Place::File { target, old } => (target, old),
        };
        if self.protected_paths.iter().any(|other| Place::leads_to(other, &target)) {
            return Err(Error::SameFile(path.into()));
        } else if old.is_some() && is_key_file(&target) {
            return Err(Error::KeyOverwrite(path.into()));
        } else if old.is_some() && !self.replace {
            return Err(Error::Exists(path.into()));
        }
        let (file, temporary) =
            Temporary::beside(&target, self.private || old.is_some()).map_err(&failed)?;
        if let Some(old) = old.as_ref().filter(|_| !self.private) {
            inherit(&file, old).map_err(failed)?;
        }
        let pending = Pending { temporary, target, replace: self.replace };
        Ok(OutputFile { file, path: path.into(), pending: Some(pending) })
    }

    /// Writes directly to a file that is open, such as standard output. Messages call it `name`.
    pub fn adopt(&self, file: File, name: &str) -> Result<OutputFile, Error> {
        self.check(name.as_ref(), place::identify_open(&file))?;
        Ok(OutputFile { file, path: name.into(), pending: None })
    }

    fn check(&self, path: &Path, output: Option<Handle>) -> Result<(), Error> {
        let Some(output) = output else { return Ok(()) };
        let mut named = self.protected_paths.iter().filter_map(|path| place::identify(path));
        if self.protected_files.contains(&output) || named.any(|file| file == output) {
            return Err(Error::SameFile(path.into()));
        }
        Ok(())
    }
}

fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Others can keep its group, if they are in it.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    if file.metadata()?.permissions() == old.permissions() {
        // File systems without modes refuse to set even the one that they report.
        return Ok(());
    }
    file.set_permissions(old.permissions())
}

/// A file that appears at its path, whole and synced, only on [`commit`](Self::commit). Until then
/// the path is as it was, and dropping the file leaves nothing.
///
/// On Linux the file has no name meanwhile, so not even a kill leaves anything. Elsewhere, and on
/// file systems without `O_TMPFILE`, a kill leaves a file named `.aegret-*` beside the path.
///
/// Writes are not buffered.
#[derive(Debug)]
pub struct OutputFile {
    file: File,
    path: PathBuf,
    /// Absent for a pipe or a device.
    pending: Option<Pending>,
}

#[derive(Debug)]
struct Pending {
    temporary: Temporary,
    target: PathBuf,
    replace: bool,
}

impl OutputFile {
    /// The default options.
    pub fn options() -> OutputOptions {
        OutputOptions::default()
    }

    /// The file that is being written.
    pub fn as_file(&self) -> &File {
        &self.file
    }

    /// Whether writes go straight to their place, as to a pipe or a device, and cannot be undone.
    pub fn is_direct(&self) -> bool {
        self.pending.is_none()
    }

    /// Syncs the file, puts it at its path and syncs the folder.
    pub fn commit(self) -> Result<(), Error> {
        self.sync()?;
        self.publish()
    }

    /// Commits data together with its header.
    ///
    /// No system replaces two files at once. So that a crash between the two loses nothing, the
    /// header is first given a name beside its path, `.aegret-*`, and stays there if the data was
    /// replaced and it was not.
    pub fn commit_with_header(self, mut header: OutputFile) -> Result<(), Error> {
        self.sync()?;
        header.sync()?;
        let Some(pending) = &mut header.pending else { return self.publish() };
        let staged = pending.temporary.name(&header.file, &pending.target);
        staged.map_err(Error::about(&header.path))?;
        sync_folder(&pending.target).map_err(Error::about(&header.path))?;
        let target = self.rename()?;
        pending.temporary.keep();
        // The data's new name must reach the disk before the old header is gone.
        let synced =
            target.map_or(Ok(()), |target| sync_folder(&target).map_err(Error::about(&target)));
        header.publish().and(synced)
    }

    fn sync(&self) -> Result<(), Error> {
        if self.pending.is_some() || place::is_block_device(&self.file) {
            self.file.sync_all().map_err(Error::about(&self.path))?;
        }
        Ok(())
    }

    fn publish(self) -> Result<(), Error> {
        self.rename()?.map_or(Ok(()), |target| sync_folder(&target).map_err(Error::about(&target)))
    }

    /// Returns the path that changed.
    fn rename(self) -> Result<Option<PathBuf>, Error> {
        let Some(Pending { temporary, target, replace }) = self.pending else { return Ok(None) };
        match temporary.publish(&self.file, &target, replace) {
            Ok(()) => Ok(Some(target)),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(Error::Exists(self.path))
            }
            Err(error) => Err(Error::Path { path: self.path, error }),
        }
    }
}

fn sync_folder(target: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(place::folder(target)).and_then(|folder| folder.sync_all()) {
        // Windows, some network file systems and folders that are only writable do not allow it.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        other => other,
    }
}

/// A failure names the file.
impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| Error::about(&self.path)(error).into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn save_key(path: &Path, text: &str) -> Result<(), Error> {
    let save = || {
        let mut output = OutputFile::options().private(true).create(path)?;
        output.write_all(text.as_bytes())?;
        output.commit()
    };
    save().map_err(|error| match error {
        Error::Exists(path) => Error::KeyOverwrite(path),
        other => other,
    })
}
