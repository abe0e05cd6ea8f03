//! The bytes of version 1, which every later release must read.

use crate::handmade;
use crate::shell::Folder;

/// These were written by the first release, and must never be made again.
#[test]
fn stored_files_and_keys_still_open() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/stored");
    let folder = Folder::new();
    folder.write("expected", (1..=4000).map(|number| format!("{number}\n")).collect::<String>());
    for options in [
        "-i post-quantum.key post-quantum.aegret",
        "-i x25519.key --context stored armored.txt",
        "--passphrase-file passphrase.txt --header passphrase.header passphrase.data",
        "--raw --key-file raw.key raw.stream",
    ] {
        folder.ok(&format!("(cd '{stored}'; aegret decrypt {options}) | cmp expected"));
    }
}

#[test]
fn a_file_made_from_the_description_opens() {
    let folder = Folder::new();
    let key = age::pq::Identity::generate();
    folder.write("pq", age::secrecy::ExposeSecret::expose_secret(&key.to_string()));
    let write = |plaintext: &[u8]| {
        let block = handmade::age_file(&key.to_public(), plaintext);
        folder.write("made", handmade::file(&block, "purpose", b"hello"));
    };
    let right = handmade::key_plaintext();
    write(&right);
    assert_eq!(folder.ok("aegret decrypt -i pq --context purpose made").stdout, b"hello");

    let other_cipher = handmade::replace(&right, b"\x00\x20", b"\x00\x22");
    for wrong in
        [&right[1..], &right[..right.len() - 1], &[&right[..], b"!"].concat(), &other_cipher]
    {
        write(wrong);
        folder.refuses("aegret decrypt -i pq --context purpose made", "a damaged header");
    }
}
