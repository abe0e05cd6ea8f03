//! Whole streams on several threads.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use aegret::scheme;
use aegret::stream::{CopyOptions, Error};

use crate::plain;
use crate::support::*;

const LARGE: usize = 500 * CHUNK + 77;

fn threads<'a>(count: usize) -> CopyOptions<'a> {
    CopyOptions::new().threads(count)
}

/// An input or output that reports the size of each call when it is over.
struct Watched<T, F>(T, F);

impl<T: Read, F: FnMut(usize)> Read for Watched<T, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&count| self.1(count))
    }
}

impl<T: Write, F: FnMut(usize)> Write for Watched<T, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1(count))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes_and_rising_progress() {
    for (count, size) in [(0, LARGE), (1, LARGE), (2, 496 * CHUNK), (5, LARGE), (usize::MAX, LARGE)]
    {
        let (plaintext, stream) = sample(size);
        for max_read in [usize::MAX, 65536, 10_007] {
            let (mut sealed, mut opened, mut reports) = (Vec::new(), Vec::new(), Vec::new());
            let input = Input::trickling(plaintext, max_read);
            let done = encryptor(&key()).copy(input, &mut sealed, threads(count)).unwrap();
            assert!(done == size as u64 && sealed == stream[HEADER..]);

            let options = threads(count).progress(|done| reports.push(done));
            let input = Input::trickling(&sealed, max_read);
            assert_eq!(decryptor().copy(input, &mut opened, options).unwrap(), size as u64);
            assert!(opened == plaintext);
            assert!(reports.len() > 10 && reports.is_sorted());
            assert_eq!(reports.last(), Some(&(size as u64)));
        }
    }
}

#[test]
fn other_threads_read_on_while_one_writes_but_only_so_far() {
    let (read, mut written, mut lead) = (AtomicUsize::new(0), 0, 0);
    let mut readers = HashSet::new();
    let input = Watched(io::repeat(0).take(40 << 20), |count| {
        read.fetch_add(count, SeqCst);
        readers.insert(thread::current().id());
    });
    let output = Watched(io::sink(), |count| {
        written += count / SEALED * CHUNK;
        if written == 4 << 20 {
            let deadline = Instant::now() + Duration::from_secs(60);
            while read.load(SeqCst) < 5 << 20 && Instant::now() < deadline {
                thread::yield_now();
            }
            thread::sleep(Duration::from_millis(100));
            lead = read.load(SeqCst) - written;
        }
    });
    encryptor(&key()).copy(input, output, threads(1000)).unwrap();
    assert!((1 << 20..=4 << 20).contains(&lead), "{lead}");
    assert!((2..=16).contains(&readers.len()));
}

#[test]
fn the_first_damaged_chunk_ends_the_output() {
    let (plaintext, mut stream) = sample(LARGE);
    for chunk in [500, 499, 411, 400, 392, 130] {
        stream[offset_of(chunk)] ^= 1;
        let mut opened = Vec::new();
        let error = decryptor().copy(&stream[HEADER..], &mut opened, threads(4)).unwrap_err();
        assert_damaged(error, offset_of(chunk));
        assert!(opened == plaintext[..chunk * CHUNK]);
    }
}

#[test]
fn a_failure_does_not_wait_for_an_input_that_has_stalled() {
    let (plaintext, mut stream) = sample(LARGE);
    stream[offset_of(300)] ^= 1;
    for arrived in [offset_of(301), offset_of(303) + 5, offset_of(304) + 5] {
        let input = stream[HEADER..arrived].chain(Stalled);
        assert_damaged(
            decryptor().copy(input, io::sink(), threads(4)).unwrap_err(),
            offset_of(300),
        );
    }
    let (input, output) = (plaintext.chain(Stalled), Output::with_room(499 * SEALED));
    assert!(matches!(encryptor(&key()).copy(input, output, threads(4)), Err(Error::Output(_))));
}

#[test]
fn what_has_arrived_is_flushed_before_the_input_is_asked_again() {
    let (_, stream) = sample(5 * CHUNK);
    let (arrived, delivered) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let input = Watched(Input::trickling(&stream[HEADER..], 9000), |count| {
        assert_eq!(arrived.fetch_add(count, SeqCst) / SEALED * CHUNK, delivered.load(SeqCst));
    });
    let output = Watched(io::sink(), |count| _ = delivered.fetch_add(count, SeqCst));
    decryptor().copy(input, io::BufWriter::with_capacity(1 << 20, output), threads(4)).unwrap();
}

#[test]
fn a_failed_input_leaves_no_last_chunk() {
    for calls in [1, 2, 40, 64] {
        let mut input = Input::new(text(LARGE));
        input.fails = Some((calls, io::ErrorKind::TimedOut));
        let mut sealed = Vec::new();
        let error = encryptor(&key()).copy(input, &mut sealed, threads(3)).unwrap_err();
        assert!(matches!(error, Error::Input(cause) if cause.kind() == io::ErrorKind::TimedOut));
        assert!(decryptor().copy(&sealed[..], io::sink(), threads(1)).is_err());
    }
}

#[test]
fn nothing_is_written_after_the_output_has_failed() {
    let mut output = Output::with_room(300 * SEALED + 1);
    let result = encryptor(&key()).copy(io::repeat(0), &mut output, threads(4));
    assert!(matches!(result, Err(Error::Output(_))));
    assert_eq!(output.data.len(), 300 * SEALED + 1);
}

#[test]
fn a_panic_in_a_callback_reaches_the_caller() {
    let options = threads(4).progress(|done| assert!(done < 5 << 20));
    let copy = || encryptor(&key()).copy(io::repeat(0), io::sink(), options);
    assert!(catch_unwind(AssertUnwindSafe(copy)).is_err());
}

#[test]
fn a_reader_as_the_input_encrypts_anew() {
    let (plaintext, mut stream) = sample(LARGE);
    let new_key = key_for(scheme::AEGIS_256);
    let mut sealed = encryptor(&new_key).header().to_vec();
    encryptor(&new_key).copy(reader(&stream[..]), &mut sealed, threads(2)).unwrap();
    assert!(sealed == plain::Stream::new(&new_key, CONTEXT, &SALT).encrypt(plaintext));

    stream.pop();
    let error = encryptor(&new_key).copy(reader(&stream[..]), io::sink(), threads(2)).unwrap_err();
    assert!(matches!(error, Error::Damaged { offset } if offset == offset_of(500) as u64));
}
