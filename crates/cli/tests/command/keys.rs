//! Making keys, and which of them go together.

use aegret_testkit::program;

use crate::shell::Folder;

#[test]
fn keygen_makes_each_kind_of_key_privately() {
    let folder = Folder::new();
    let run = folder.ok("umask 0; aegret keygen -o pq");
    let public = folder.ok("aegret keygen -y pq").text().to_string();
    assert!(public.starts_with("age1pq1"));
    run.says(&format!("Public key: {public}")).never_says("SECRET");
    assert_eq!(folder.ok("aegret keygen -y < pq").text(), public);

    folder.ok(
        "umask 0; aegret keygen --x25519 -o x; aegret keygen --raw -o raw; aegret keygen > shell",
    );
    assert!(folder.text("x").contains("\nAGE-SECRET-KEY-1"));
    assert_eq!(folder.text("raw").len(), 33);
    assert_ne!(folder.text("pq"), folder.text("shell"));
    for name in ["pq", "x", "raw", "shell"] {
        assert_eq!(folder.mode(name), 0o600, "{name}");
    }
}

#[test]
fn key_files_are_never_overwritten() {
    let folder = Folder::sealed();
    folder.ok("aegret keygen -o pq; aegret keygen --raw -o raw; ln -s other link");
    for script in [
        "aegret keygen -o other",
        "aegret keygen --force -o other",
        "aegret keygen --force -o link",
        "aegret keygen --force -o plain",
        "aegret keygen --raw --force -o raw",
        "aegret keygen -y key --force -o other",
        "aegret encrypt --new-identity other --force -o new plain",
        "aegret encrypt -i key --force -o pq plain",
        "aegret encrypt -i key --force -o raw plain",
        "aegret encrypt -i key --force --header other -o new plain",
        "aegret decrypt -i key --force -o link sealed",
    ] {
        folder.refuses(script, "key files are never overwritten");
    }
}

#[test]
fn a_refused_command_leaves_no_new_key() {
    let folder = Folder::sealed();
    folder.refuses("aegret encrypt --new-identity new -o out missing", "No such file");
    folder.refuses("aegret encrypt --new-identity new -o sealed plain", "already exists");
}

#[test]
fn each_of_several_recipients_can_read() {
    let folder = Folder::new();
    folder.ok(r#"for name in third fourth; do aegret keygen --x25519 -o $name; done
           (cat other.pub other.pub; aegret keygen -y third) > team
           aegret encrypt -r "$(cat key.pub)" -R team -i fourth -i key -o sealed plain
           for name in key other third fourth; do aegret decrypt -i $name sealed | cmp plain; done
           aegret inspect sealed | grep '4 X25519'

           aegret keygen -o pq; cat pq key other > ring
           aegret encrypt -R - plain < other.pub > single
           aegret decrypt -i - single < ring | cmp plain
           aegret decrypt -i pq -i key -i other single | cmp plain
           aegret encrypt -i pq --new-identity pq2 -o both plain
           aegret verify -i pq both; aegret verify -i pq2 both"#);
}

#[test]
fn keys_that_cannot_be_mixed_say_so() {
    let folder = Folder::sealed();
    folder.ok("aegret keygen -o pq; aegret keygen -y pq > pq.pub; echo secret > pass");
    for options in [
        "encrypt -i pq -R key.pub -o new plain",
        "encrypt -R key.pub --new-identity fresh -o new plain",
        "encrypt -R key.pub --passphrase-file pass -o new plain",
        "encrypt -i pq -p -o new plain",
        "rekey -i key --to-file pq.pub --to-file other.pub sealed",
        "rekey -i key --to-file other.pub --to-passphrase-file pass sealed",
    ] {
        folder.refuses(&format!("aegret {options}"), "cannot be mixed").says("keygen --x25519");
    }
}

#[test]
fn ssh_keys_mix_with_x25519_and_unusable_ones_are_named() {
    let Some(_) = program("ssh-keygen") else { return };
    let folder = Folder::new();
    folder.ok(r#"ssh-keygen -q -N '' -t ed25519 -C 'ann@example.org #1' -f ssh
           ssh-keygen -q -N '' -t ecdsa -f ecdsa; ssh-keygen -q -N '' -t rsa -b 1024 -f short
           ssh-keygen -q -N 'old style' -t rsa -b 1024 -m PEM -f pem
           aegret encrypt -r "$(cat ssh.pub)" -R key.pub -o sealed plain
           aegret decrypt -i ssh sealed | cmp plain; aegret decrypt -i key sealed | cmp plain
           aegret encrypt -i ssh plain | aegret decrypt -i ssh | cmp plain
           aegret keygen -y ssh | cmp <(cut -d ' ' -f 1,2 ssh.pub)"#);
    for options in ["-R ecdsa.pub", "-R short.pub", "-i ecdsa", "-i short"] {
        folder.refuses(&format!("aegret encrypt {options} plain"), "only Ed25519 SSH keys and RSA");
    }
    folder.refuses("aegret decrypt -i pem sealed", "ssh-keygen -p");
    folder.refuses("aegret decrypt -i ssh.pub sealed", "this is a public key");
    folder.refuses("aegret encrypt -R ssh plain", "this is a secret key");
    folder.refuses("aegret decrypt -i <(head -n 3 ssh) sealed", "cut or mistyped");
    folder.refuses("aegret encrypt -i key --force -o ssh plain", "never overwritten");
    let body = folder.text("ssh").lines().nth(3).unwrap().to_string();
    folder
        .refuses_with(2, r#"aegret encrypt -r "$(cat ssh)" plain"#, "secret key")
        .never_says(&body);
}
