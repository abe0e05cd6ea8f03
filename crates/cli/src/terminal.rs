//! Asking the user, on the terminal itself: the standard streams may be carrying data.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};

use aegret::file::{Error, Passphrase, Prompt};

use crate::failure::{Failure, note};

const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
const SCREEN: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };

pub struct Terminal;

impl Terminal {
    pub fn is_present() -> bool {
        File::open(KEYBOARD).is_ok()
    }

    /// Asks twice, since a slip here would lock the data away for good.
    pub fn new_passphrase() -> Result<Passphrase, Failure> {
        let passphrase = Terminal.secret("New passphrase:")?;
        if Terminal.secret("The same again:")? != passphrase {
            return Err(Failure::new("the passphrases do not match"));
        }
        Ok(passphrase)
    }

    fn read_line(question: &str) -> io::Result<Option<String>> {
        write!(File::options().write(true).open(SCREEN)?, "{question} ")?;
        BufReader::new(File::open(KEYBOARD)?).lines().next().transpose()
    }
}

impl Prompt for Terminal {
    fn secret(&self, question: &str) -> Result<Passphrase, Error> {
        if !Terminal::is_present() {
            return Err(Error::NoPassphrase);
        }
        Passphrase::new(rpassword::prompt_password(format!("{question} "))?)
    }

    fn answer(&self, question: &str) -> Option<String> {
        Terminal::read_line(question).ok()?
    }

    fn confirm(&self, question: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        let choices = format!("{question} [y: {yes}, n: {}]", no.unwrap_or("cancel"));
        loop {
            match self.answer(&choices)?.trim().to_lowercase().as_str() {
                "y" | "yes" => return Some(true),
                "n" | "no" => return Some(false),
                _ => {}
            }
        }
    }

    fn message(&self, text: &str) {
        note(&format!("plugin: {text}"));
    }
}
