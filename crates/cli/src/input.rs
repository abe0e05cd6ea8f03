//! What a command reads: a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use aegret::file::{Error, Locked, escape};

use crate::failure::Failure;

pub struct Input {
    pub file: File,
    /// Fit to print.
    pub name: String,
    /// The size, if it is a regular file.
    pub size: Option<u64>,
    pub is_terminal: bool,
}

impl Input {
    pub fn open(path: Option<&Path>) -> Result<Input, Failure> {
        let (name, file) = match named(path) {
            Some(path) => (escape(path), File::open(path)),
            None => ("standard input".into(), unbuffered(io::stdin())),
        };
        let opened = file.and_then(|file| match file.metadata() {
            Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            metadata => Ok((file, metadata.ok().filter(|metadata| metadata.is_file()))),
        });
        let (file, metadata) = opened.map_err(|error| match error.kind() {
            io::ErrorKind::IsADirectory => Failure::new(format!("{name}: {error}"))
                .hint("to encrypt a folder, end the command with: -- tar -c FOLDER"),
            _ => Failure::new(format!("{name}: {error}")),
        })?;
        let size = metadata.map(|metadata| metadata.len());
        Ok(Input { is_terminal: file.is_terminal(), file, name, size })
    }

    /// For `map_err`, on a call that reads this input.
    pub fn blame(&self) -> impl Fn(Error) -> Failure {
        |error| Failure::reading(&self.name, error)
    }

    /// Reads the header from the file `header`, or else from `data`, which stands for this input.
    pub fn read_header<R: Read>(
        &self,
        header: Option<&Path>,
        data: R,
    ) -> Result<Locked<R>, Failure> {
        let Some(header) = header else { return Locked::new(data).map_err(self.blame()) };
        let header = Input::open(Some(header))?;
        Locked::with_header(&header.file, data).map_err(header.blame())
    }
}

/// `None` if the argument means a standard stream.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// A standard stream without the lock, the buffer and the search for line ends that std gives it.
#[cfg(unix)]
pub fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
