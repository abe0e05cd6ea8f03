//! What a path stands for.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{self, Path, PathBuf};

use same_file::Handle;

pub(super) enum Place {
    /// A pipe, a device, or a descriptor that the shell opened, such as `/dev/stdout`.
    Direct { append: bool },
    /// A regular file, or nothing yet. No part of `target` is a link.
    File { target: PathBuf, old: Option<Metadata> },
}

impl Place {
    pub(super) fn of(path: &Path) -> io::Result<Place> {
        // This also fails on a loop of links, so the walk below ends.
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() => return Ok(Place::Direct { append: false }),
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Windows has no metadata for its devices, such as NUL.
            Err(_) if cfg!(windows) => return Ok(Place::Direct { append: false }),
            Err(error) => return Err(error),
        };
        let mut target = path.to_path_buf();
        loop {
            let names_folder = target.to_string_lossy().ends_with(path::is_separator);
            let name =
                target.file_name().filter(|_| !names_folder).ok_or(io::ErrorKind::NotFound)?;
            let folder = folder(&target).canonicalize()?;
            if cfg!(unix) && (folder.starts_with("/proc") || folder == Path::new("/dev/fd")) {
                return Ok(Place::Direct { append: true });
            }
            target = folder.join(name);
            match fs::read_link(&target) {
                Ok(link) => target = folder.join(link),
                Err(_) => return Ok(Place::File { target, old }),
            }
        }
    }

    pub(super) fn leads_to(path: &Path, file: &Path) -> bool {
        matches!(Place::of(path), Ok(Place::File { target, .. }) if target == file)
    }
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What tells this file from others, if it stores data. A terminal or `/dev/null` may well be both
/// input and output, and opening a pipe would block.
pub(super) fn identify(path: &Path) -> Option<Handle> {
    fs::metadata(path).ok().filter(stores_data).and_then(|_| Handle::from_path(path).ok())
}

pub(super) fn identify_open(file: &File) -> Option<Handle> {
    file.metadata().ok().filter(stores_data)?;
    file.try_clone().and_then(Handle::from_file).ok()
}

pub(super) fn is_block_device(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| stores_data(&metadata) && !metadata.is_file())
}

fn stores_data(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) {
        return true;
    }
    metadata.is_file()
}
