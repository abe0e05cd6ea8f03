//! What a command writes: a file that is whole or absent, or standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use aegret::file::{Error, OutputFile, OutputOptions};
use clap::Args;

use crate::failure::Failure;
use crate::input::{named, unbuffered};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Destination {
    /// Write to this file, which appears only when it is whole [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it is the input or a key file
    #[arg(short, long)]
    pub force: bool,
}

impl Destination {
    /// Options that refuse to touch any of the `protected` files.
    pub fn options<'a>(&self, protected: impl Iterator<Item = &'a Path>) -> OutputOptions {
        let mut options = protecting(protected);
        options.replace(self.force);
        options
    }

    pub fn open(&self, options: &OutputOptions) -> Result<OutputFile, Failure> {
        open(self.output.as_deref(), options)
    }
}

pub fn protecting<'a>(paths: impl Iterator<Item = &'a Path>) -> OutputOptions {
    let mut options = OutputFile::options();
    for path in paths {
        if named(Some(path)).is_some() {
            options.protect(path);
        } else if let Ok(stdin) = unbuffered(io::stdin()) {
            options.protect_open(&stdin);
        }
    }
    options
}

pub fn open(path: Option<&Path>, options: &OutputOptions) -> Result<OutputFile, Failure> {
    Ok(match named(path) {
        Some(path) => options.create(path)?,
        None => options.adopt(unbuffered(io::stdout())?, "standard output")?,
    })
}

pub fn is_terminal(output: &OutputFile) -> bool {
    output.as_file().is_terminal()
}

/// Prints on standard output. Unlike `print!`, it does not panic if that is closed.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(text.as_ref()).and_then(|()| stdout.flush())?)
}

/// Passes on text, and fails at anything that could upset a terminal.
pub struct TextOnly<W> {
    output: W,
    /// The start of a character whose end has not come yet.
    partial: Vec<u8>,
}

impl<W: Write> TextOnly<W> {
    pub fn new(output: W) -> TextOnly<W> {
        TextOnly { output, partial: Vec::new() }
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.partial.is_empty() { Ok(()) } else { Err(binary().into()) }
    }
}

fn binary() -> io::Error {
    io::Error::other("the plaintext is binary, which never goes to a terminal; use -o or a pipe")
}

impl<W: Write> Write for TextOnly<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.partial.extend_from_slice(bytes);
        let whole = match str::from_utf8(&self.partial) {
            Ok(text) => text.len(),
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return Err(binary()),
        };
        let text = String::from_utf8_lossy(&self.partial[..whole]);
        if text.contains(|letter: char| letter.is_control() && !"\t\n\r".contains(letter)) {
            return Err(binary());
        }
        self.output.write_all(text.as_bytes())?;
        self.partial.drain(..whole);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
