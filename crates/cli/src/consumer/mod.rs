//! A program that is fed the plaintext.
//!
//! It takes the end of its input to mean that the data is whole: a database commits then. So after
//! a failure it must be dead before its pipe closes.

#[cfg_attr(not(unix), path = "alone.rs")]
mod family;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter};
use std::process::{Child, Command, ExitStatus};

use self::family::Family;
use crate::failure::Failure;
use crate::producer::cannot_run;

/// A running program. Dropping it kills the program, and those that it has started.
pub struct Consumer {
    child: Child,
    /// Absent once the program may see the end of its input.
    feeding: Option<(Family, PipeWriter)>,
}

impl Consumer {
    pub fn start(
        program: &OsString,
        arguments: &[OsString],
        output: File,
    ) -> Result<Consumer, Failure> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(reader).stdout(output);
        let started = Family::start(command, &writer);
        let (child, family) = started.map_err(|error| cannot_run(program, &error))?;
        Ok(Consumer { child, feeding: Some((family, writer)) })
    }

    pub fn input(&mut self) -> &mut PipeWriter {
        &mut self.feeding.as_mut().expect("only `finish` takes it").1
    }

    /// Ends its input, and waits for it.
    pub fn finish(mut self) -> io::Result<ExitStatus> {
        self.feeding = None;
        self.child.wait()
    }
}

impl Drop for Consumer {
    fn drop(&mut self) {
        if let Some((family, _input)) = self.feeding.take() {
            family.kill();
            let _ = self.child.kill();
            drop(family);
            let _ = self.child.wait();
        }
    }
}
