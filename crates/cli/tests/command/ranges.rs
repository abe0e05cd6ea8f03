//! `--offset` and `--length`.

use std::fs::File;
use std::os::unix::fs::FileExt;

use aegret::raw::Aegis128L;
use aegret_testkit::pattern;
use hkdf::Hkdf;
use sha2::Sha512;

use crate::handmade::{self, FILE_KEY, PREAMBLE};
use crate::shell::{CHUNK, Folder, SEALED_CHUNK, SIZE};

#[test]
fn a_range_is_that_part_of_the_plaintext_from_any_input() {
    let folder = Folder::sealed();
    folder.ok(
        "aegret encrypt -i key -a -o text plain; aegret encrypt -i key --header head -o data plain",
    );
    let plain = folder.read("plain");
    for (options, range) in [
        ("--length 10", 0..10),
        ("--offset 65000", 65_000..SIZE),
        ("--offset 16383 --length 16386", 16_383..32_769),
        ("--offset 16384 --length 0", 0..0),
        ("--offset 66000 --length 18446744073709551615", 66_000..SIZE),
        ("--offset 18446744073709551615 --length 2", 0..0),
    ] {
        for input in ["sealed", "< <(cat sealed)", "text", "--header head data"] {
            let run = folder.ok(&format!("aegret decrypt -i key {options} {input}"));
            assert!(run.stdout == plain[range.clone()], "{options} {input}");
        }
    }
}

#[test]
fn a_range_needs_its_own_chunks_and_the_last() {
    let folder = Folder::sealed();
    let chunk = |index| folder.chunk_offset("sealed", index);
    folder.damage("sealed", "holed", &[chunk(0), chunk(2)]);
    let decrypt = "aegret decrypt -i key --offset 16384";
    let run = folder.ok(&format!("{decrypt} --length 16384 holed"));
    assert_eq!(run.stdout, folder.read("plain")[CHUNK..2 * CHUNK]);
    folder
        .refuses(&format!("{decrypt} --length 16385 -o new holed"), &format!("byte {}", chunk(2)));

    folder.write("cut", &folder.read("sealed")[..chunk(4)]);
    folder.refuses(&format!("{decrypt} --length 1 cut"), "damaged or cut");
    folder.refuses(&format!("cat cut | {decrypt} --length 1 -o new"), "damaged or cut");
}

/// The file is holes but for its header, the chunks of the range and the last chunk. They are
/// sealed here as C2SP's chunked encryption describes.
#[test]
fn a_mebibyte_of_ten_gibibytes_costs_little_more_than_a_mebibyte() {
    let folder = Folder::new();
    let salt = [9; 24];
    let (mut key, mut derived) = ([0; 64], [0; 64]);
    key[..16].copy_from_slice(&FILE_KEY);
    let info = [b"c2sp.org/chunked-encryption@v1+AEAD_AEGIS128L\0", &salt[..], PREAMBLE];
    Hkdf::<Sha512>::from_prk(&key).unwrap().expand_multi_info(&info, &mut derived).unwrap();
    let cipher = Aegis128L::new(derived[..16].try_into().unwrap());
    let base_nonce = u128::from_be_bytes(derived[16..32].try_into().unwrap());

    let identity = age::pq::Identity::generate();
    folder.write("pq", age::secrecy::ExposeSecret::expose_secret(&identity.to_string()));
    let block = handmade::age_file(&identity.to_public(), &handmade::key_plaintext());
    let header = [&handmade::front(&block), &salt[..], &derived[32..]].concat();
    let file = File::create(folder.path("huge")).unwrap();
    file.write_all_at(&header, 0).unwrap();
    let put = |index: u64, plaintext: &[u8]| {
        let sealed = cipher.seal(&(base_nonce ^ u128::from(index)).to_be_bytes(), b"", plaintext);
        let offset = header.len() as u64 + index * SEALED_CHUNK as u64;
        file.write_all_at(&sealed, offset).unwrap();
    };
    let (start, middle) = (7_u64 << 30, pattern(5, 65 * CHUNK));
    (start / CHUNK as u64..).zip(middle.chunks(CHUNK)).for_each(|(index, chunk)| put(index, chunk));
    put((10 << 30) / CHUNK as u64, b"");

    // A process's count of bytes read takes in its children's when they end.
    let run = folder.ok(&format!(
        "read -r _ before < /proc/$$/io
         aegret decrypt -i pq --offset {} --length 1048576 -o part huge
         aegret inspect huge | grep ' 10737418240 bytes' > /dev/null
         read -r _ after < /proc/$$/io; echo $((after - before))",
        start + 100
    ));
    assert!(folder.read("part") == middle[100..][..1 << 20]);
    let bytes_read: usize = run.text().trim().parse().unwrap();
    assert!((65 * SEALED_CHUNK..70 * SEALED_CHUNK).contains(&bytes_read), "{bytes_read}");
}
