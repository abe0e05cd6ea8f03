//! The peer of `encrypt_into` in `scripts/bench_python.py`: the same work, called from Rust.
//!
//! It prints the best time for 1 MiB in nanoseconds, in place and then into a second buffer.

use std::hint::black_box;
use std::time::Instant;

use aegret::raw::Cipher;
use aegret::{Backend, Error, scheme};

const SIZE: usize = 1 << 20;
const PAGE: usize = 4096;
const CALLS: u32 = 10;

fn best(mut call: impl FnMut() -> Result<(), Error>) -> Result<u128, Error> {
    (0..100).try_fold(u128::MAX, |best, _| {
        let start = Instant::now();
        (0..CALLS).try_for_each(|_| call())?;
        Ok(best.min((start.elapsed() / CALLS).as_nanos()))
    })
}

fn main() -> Result<(), Error> {
    if let Ok(name) = std::env::var("AEGRET_BACKEND") {
        Backend::by_name(&name)?.make_current();
    }
    let (cipher, nonce) = (Cipher::new(scheme::AEGIS_128L, &[0; 16])?, [0; 16]);
    let mut memory = [(); 2].map(|()| vec![0x5a_u8; SIZE + 2 * PAGE]);
    let [data, out] = memory.each_mut().map(|memory| {
        let start = memory.as_ptr().align_offset(PAGE);
        &mut memory[start..][..SIZE + cipher.tag_size()]
    });
    let in_place = best(|| cipher.seal_in_place(&nonce, b"", black_box(data)))?;
    let apart = best(|| cipher.seal_into(&nonce, b"", &data[..SIZE], black_box(out)).map(drop))?;
    println!("{in_place} {apart}");
    Ok(())
}
