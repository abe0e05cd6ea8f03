//! An echo service over UDP on loopback. Either process may be killed at any moment.
//!
//!     cargo run -p aegret --example udp -- init demo
//!     cargo run -p aegret --example udp -- serve demo           # prints its port
//!     cargo run -p aegret --example udp -- send demo PORT hello

use std::error::Error;
use std::fs::{self, DirBuilder};
use std::net::{Ipv4Addr, UdpSocket};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use aegret::link::{Config, Link, Role};
use aegret::store::{FileLedger, FileStore};
use aegret::{Key, scheme};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LINK_ID: [u8; 8] = *b"udp-echo";
const SERVER: (Role, &str) = (Role::A, "server.state");
const CLIENT: (Role, &str) = (Role::B, "client.state");

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&Vec::from_iter(arguments.iter().map(String::as_str)));
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

pub(crate) fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["init", folder] => init(folder.as_ref()),
        ["serve", folder] => serve(folder.as_ref()),
        ["send", folder, port, messages @ ..] => send(folder.as_ref(), port.parse()?, messages),
        _ => Err("usage: udp init FOLDER | serve FOLDER | send FOLDER PORT MESSAGE...".into()),
    }
}

/// Makes the key and the stores together, so that new counters never meet an old key.
fn init(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(folder)?;
    fs::write(folder.join("key"), Key::generate_for(scheme::DEFAULT)?.expose_bytes())?;
    for (role, file) in [SERVER, CLIENT] {
        let config = Config::new(scheme::DEFAULT, LINK_ID, role)?;
        Link::create(FileStore::create(folder.join(file))?, &config)?;
    }
    Ok(())
}

fn resume(folder: &Path, (role, file): (Role, &str)) -> Result<Link<FileLedger>> {
    let config = Config::new(scheme::DEFAULT, LINK_ID, role)?;
    let mut link = Link::resume(FileStore::open(folder.join(file))?, &config)?;
    link.install_key(0, &fs::read(folder.join("key"))?)?;
    Ok(link)
}

fn serve(folder: &Path) -> Result<()> {
    let mut link = resume(folder, SERVER)?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("listening on port {}", socket.local_addr()?.port());
    let mut buffer = vec![0; 1 << 16];
    loop {
        let (size, client) = socket.recv_from(&mut buffer)?;
        let packet = &mut buffer[..size];
        match link.open_in_place(packet, b"") {
            // The payload lies between the room for a header and a tag, ready to be sealed again.
            Ok(_) => {
                link.seal_in_place(packet, b"")?;
                socket.send_to(packet, client)?;
            }
            Err(error) if error.is_inauthentic() || error.is_replay() => {
                println!("dropped: {error}");
            }
            Err(error) => return Err(error.into()),
        }
    }
}

fn send(folder: &Path, port: u16, messages: &[&str]) -> Result<()> {
    let mut link = resume(folder, CLIENT)?;
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    let mut buffer = vec![0; 1 << 16];
    for message in messages {
        socket.send(&link.seal(message.as_bytes(), b"")?)?;
        let size = socket.recv(&mut buffer)?;
        println!("echo: {}", link.open_in_place(&mut buffer[..size], b"")?.escape_ascii());
    }
    Ok(link.close()?)
}
