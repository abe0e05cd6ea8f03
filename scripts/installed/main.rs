//! A user's program: `encrypt KEY_FILE` or `decrypt KEY_FILE`, between the standard streams.

use std::{env, io};

use aegret::file::{Error, Identities, KeyFile, Reader, Recipients, Writer};

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = env::args().collect();
    let mut identities = Identities::new();
    identities.add_file(KeyFile::open(&arguments[2])?)?;
    if arguments[1] == "encrypt" {
        let mut recipients = Recipients::new();
        recipients.add_identities(&identities)?;
        let mut writer = Writer::new(&recipients, b"", io::stdout())?;
        io::copy(&mut io::stdin(), &mut writer)?;
        writer.finish()?;
    } else {
        io::copy(&mut Reader::new(&identities, b"", io::stdin())?, &mut io::stdout())?;
    }
    Ok(())
}
