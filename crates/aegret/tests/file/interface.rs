//! What programs rely on.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use aegret::file::{
    Encryptor, Error, Identities, KeyProblem, Locked, NewIdentity, OutputFile, Passphrase, Reader,
    Recipients, Writer,
};
use aegret::{Key, scheme};
use aegret_testkit::pattern;

use crate::{KEY, decrypt, encrypt, identities, recipients};

/// Gives at most so many bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(self.1);
        self.0.read(&mut buffer[..size])
    }
}

#[test]
fn input_may_arrive_in_any_pieces() {
    for size in 0..100 {
        let plaintext = pattern(1, size);
        let file = encrypt(&plaintext, size % 4 != 0);
        assert_eq!(decrypt(Trickle(&file, 1 + size % 7)).unwrap(), plaintext);
    }
}

#[test]
fn a_reader_seeks_in_a_binary_file_only() {
    let plaintext = pattern(2, 50_000);
    let open = |armor| Reader::new(&identities(), b"test", Cursor::new(encrypt(&plaintext, armor)));
    let mut reader = open(false).unwrap();
    assert!(reader.is_seekable());
    assert_eq!(reader.size().unwrap(), 50_000);
    let mut part = [0; 100];
    reader.seek(SeekFrom::Start(16_350)).unwrap();
    reader.read_exact(&mut part).unwrap();
    assert_eq!((&part[..], reader.position()), (&plaintext[16_350..16_450], 16_450));

    let mut reader = open(true).unwrap();
    assert!(!reader.is_seekable());
    assert_eq!(reader.seek(SeekFrom::End(0)).unwrap_err().kind(), io::ErrorKind::Unsupported);
    reader.read_exact(&mut part).unwrap();
    assert_eq!(part, plaintext[..100]);
}

#[test]
fn the_header_alone_gives_the_plaintext_size() {
    for size in [0, 16_383, 16_384, 40_000] {
        let file = encrypt(&vec![0; size], false);
        let mut rest = &file[..];
        let locked = Locked::new(&mut rest).unwrap();
        assert_eq!(locked.plaintext_size(file.len() as u64), Some(size as u64));
        assert_eq!(locked.plaintext_size(3), None);
        assert_eq!(locked.header_size() as usize, file.len() - rest.len());
    }
}

#[test]
fn a_failed_read_tells_its_cause_and_every_later_read_fails() {
    let mut file = encrypt(&[0; 20_000], false);
    file.pop();
    let last_chunk = (file.len() - (20_000 - 16_384 + 15)) as u64;
    let mut reader = Reader::new(&identities(), b"test", &file[..]).unwrap();
    for _ in 0..2 {
        let error = Error::from(reader.read_to_end(&mut Vec::new()).unwrap_err());
        assert!(matches!(error, Error::Damaged(offset) if offset == last_chunk), "{error}");
    }
}

#[test]
fn only_finish_and_commit_make_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let start = || {
        let output = OutputFile::options().create(&path).unwrap();
        let mut writer = Writer::new(&recipients(), b"test", output).unwrap();
        writer.write_all(&[1; 100_000]).and_then(|()| writer.flush()).unwrap();
        writer
    };
    drop(start());
    drop(start().finish().unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    start().finish().unwrap().commit().unwrap();
    assert_eq!(decrypt(File::open(&path).unwrap()).unwrap(), [1; 100_000]);

    let mut unfinished = Vec::new();
    Writer::new(&recipients(), b"test", &mut unfinished).unwrap().write_all(&[1; 100_000]).unwrap();
    assert!(matches!(decrypt(&unfinished[..]), Err(Error::Damaged(_))));
}

#[test]
fn files_that_nobody_could_read_are_not_written() {
    let new = |recipients: &Recipients, scheme| Encryptor::new(recipients, scheme, b"");
    assert!(new(&Recipients::new(), scheme::DEFAULT).is_err());
    assert!(new(&recipients(), scheme::AEGIS_128).is_err());
    let apart = new(&recipients(), scheme::DEFAULT).unwrap().write_header_apart(io::sink());
    for encryptor in [apart, Encryptor::raw(&Key::generate().unwrap(), b"")] {
        assert!(encryptor.unwrap().with_armor(true).writer(io::sink()).is_err());
    }
}

#[test]
fn the_most_recipients_still_make_a_readable_file() {
    let others =
        (0..1022).map(|_| NewIdentity::generate_x25519().unwrap().public_key().to_string());
    let mut recipients = recipients();
    recipients.add(&others.collect::<Vec<_>>().join("\n")).unwrap();
    let error = recipients.add(NewIdentity::generate_x25519().unwrap().public_key()).unwrap_err();
    assert!(matches!(error, Error::Key { problem: KeyProblem::TooMany, .. }));
    let file = Writer::new(&recipients, b"test", Vec::new()).unwrap().finish().unwrap();
    assert_eq!(decrypt(&file[..]).unwrap(), b"");
}

#[test]
fn debug_output_shows_no_secret() {
    let passphrase = Passphrase::new("hunter2").unwrap();
    let mut identities = identities();
    identities.add_passphrase(passphrase.clone());
    let recipients = Recipients::new().add_passphrase(passphrase.clone()).unwrap().clone();
    let shown = format!("{:?} {passphrase:?} {identities:?} {recipients:?}", *KEY);
    assert!(!shown.contains("hunter2") && !shown.contains("SECRET-KEY"), "{shown}");
}

const _: fn() = || {
    fn can_be_shared<T: Send + Sync>() {}
    can_be_shared::<(Reader<File>, Writer<OutputFile>, Identities, Recipients, Error)>();
};
