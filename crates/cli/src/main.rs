//! The `aegret` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    aegret_cli::run(std::env::args_os()).into()
}
