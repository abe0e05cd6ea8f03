//! Without Unix's processes, only the consumer itself is killed.

use std::io::{self, PipeWriter};
use std::process::{Child, Command};

pub struct Family;

impl Family {
    pub fn start(mut command: Command, _input: &PipeWriter) -> io::Result<(Child, Family)> {
        Ok((command.spawn()?, Family))
    }

    pub fn kill(&self) {}
}
