//! What can be told without a key.

use aegret_testkit::program;
use serde_json::{Value, json};

use crate::shell::{Folder, SIZE};

fn describe(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_slice(&folder.ok(&format!("aegret inspect --json {arguments}")).stdout)
        .unwrap()
}

#[test]
fn inspect_gives_version_cipher_kinds_and_size() {
    let folder = Folder::new();
    folder.ok("aegret encrypt -i key -i other --cipher aegis-256 -o sealed plain");
    let expected = json!({
        "format": "aegret",
        "version": 1,
        "cipher": "aegis-256",
        "armor": false,
        "recipients": ["X25519", "X25519"],
        "header_size": folder.chunk_offset("sealed", 0),
        "plaintext_size": SIZE,
        "verified": false,
    });
    assert_eq!(describe(&folder, "sealed"), expected);
    assert_eq!(describe(&folder, "< <(cat sealed)"), expected);

    let run = folder.ok("aegret inspect sealed");
    for fact in ["version 1", "aegis-256", "2 X25519\n", "66536 bytes", "unverified"] {
        assert!(run.text().contains(fact), "{}", run.text());
    }
    folder.refuses("aegret inspect plain", "not an Aegret file");
}

#[test]
fn inspect_takes_armor_and_headers_apart() {
    let folder = Folder::new();
    folder.ok(
        "aegret encrypt -i key -a -o text plain; aegret encrypt -i key --header head -o data plain",
    );
    assert_eq!(describe(&folder, "text")["armor"], true);
    for (arguments, size) in [
        ("text", json!(SIZE)),
        ("--header head data", json!(SIZE)),
        ("head", Value::Null),
        ("<(head -n -1 text)", Value::Null),
    ] {
        assert_eq!(describe(&folder, arguments)["plaintext_size"], size, "{arguments}");
    }
}

#[test]
fn inspect_takes_age_files() {
    let Some(_) = program("age") else { return };
    let folder = Folder::new();
    for size in [0, 1, 65_536, 65_537] {
        folder.ok(&format!("head -c {size} plain | age -R key.pub > file"));
        let description = describe(&folder, "file");
        assert_eq!(
            (&description["format"], &description["plaintext_size"]),
            (&json!("age"), &json!(size))
        );
    }
}
