//! Decrypting what Python reads.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use aegret::file::{self, Locked, Unlocked};
use aegret::stream::CHUNK_SIZE;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::Keyring;
use super::place::Source;
use crate::buffer::Output;
use crate::error::{FileError, OrRaise, unsupported};
use crate::gil::{self, Shared};
use crate::key::Key;

/// A longer read is cut to the size of the file before memory is found for it.
const LONG_READ: u64 = 1 << 20;

type Plaintext = BufReader<file::Reader<Source>>;

/// The sizes of a file's header and plaintext, as its own size suggests them. Nothing is verified.
///
/// Of a binary Aegret file it reads only the header.
#[pyfunction]
pub fn measure(place: &Bound<'_, PyAny>, size: u64) -> PyResult<(u64, Option<u64>)> {
    let source = Source::new(place)?;
    let sizes = place.py().detach(|| {
        let locked = Locked::new(source)?;
        Ok::<_, file::Error>(match locked.is_armored() {
            true => (0, locked.measure()?),
            false => (locked.header_size(), locked.plaintext_size(size)),
        })
    });
    sizes.or_raise()
}

/// The work of a binary file object. All that it returns has verified.
#[pyclass(module = "aegret._native", frozen)]
pub struct Reader {
    state: Shared<State>,
    #[pyo3(get)]
    seekable: bool,
}

struct State {
    plaintext: Plaintext,
    /// Where a read began that failed part of the way. Python never got those bytes.
    return_to: Option<u64>,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        place: &Bound<'_, PyAny>,
        header: Option<&Bound<'_, PyAny>>,
        keys: &Bound<'_, PyAny>,
        context: &[u8],
        max_read: Option<usize>,
    ) -> PyResult<Reader> {
        let (py, mut data) = (place.py(), Source::new(place)?);
        let (header, can_seek) = (header.map(Source::new).transpose()?, data.can_seek());
        let unlocked = match keys.cast::<Key>().map(Bound::get) {
            Ok(key) => py.detach(|| Unlocked::raw(&key.0, context, data)),
            Err(_) => {
                let identities = &keys.cast::<Keyring>()?.get().identities;
                py.detach(|| match header {
                    Some(header) => Locked::with_header(header, data)?.unlock(identities, context),
                    None => Locked::new(data)?.unlock(identities, context),
                })
            }
        };
        let reader = unlocked.or_raise()?.reader();
        let reader = max_read.into_iter().fold(reader, file::Reader::with_max_read);
        let seekable = can_seek && reader.is_seekable();
        let plaintext = BufReader::with_capacity(CHUNK_SIZE, reader);
        Ok(Reader { state: Shared::new("file", State { plaintext, return_to: None }), seekable })
    }

    /// Returns `size` bytes, or all that are left.
    fn read<'py>(&self, py: Python<'py>, size: Option<u64>) -> PyResult<Bound<'py, PyAny>> {
        let size = size.unwrap_or(u64::MAX);
        self.attempt(py, |plaintext| {
            if size > LONG_READ && self.seekable {
                let end = py.detach(|| plaintext.get_mut().size()).or_raise()?;
                let size = size.min(end.saturating_sub(position(plaintext))).try_into()?;
                return gil::fill(py, size, gil::WAITS, |out| {
                    announce(plaintext, size);
                    plaintext.read_exact(out).or_raise()
                });
            }
            let mut bytes = vec![0; size.min(LONG_READ) as usize];
            let read = gil::run(py, cost(plaintext, bytes.len()), || {
                let count = read_fully(plaintext, &mut bytes)?;
                bytes.truncate(count);
                plaintext.take(size.saturating_sub(LONG_READ)).read_to_end(&mut bytes)
            });
            read.map(|_| PyBytes::new(py, &bytes).into_any()).or_raise()
        })
    }

    fn readinto(&self, py: Python<'_>, mut buffer: Output<'_>) -> PyResult<usize> {
        let out = buffer.whole();
        self.attempt(py, |plaintext| {
            gil::run(py, cost(plaintext, out.len()), || read_fully(plaintext, out)).or_raise()
        })
    }

    /// Returns the bytes at hand, which are none only at the end. Given `consume`, it returns at
    /// most that many, and moves past them.
    fn peek<'py>(&self, py: Python<'py>, consume: Option<usize>) -> PyResult<Bound<'py, PyBytes>> {
        self.attempt(py, |plaintext| {
            gil::run(py, cost(plaintext, 1), || plaintext.fill_buf().map(drop)).or_raise()?;
            let at_hand = plaintext.buffer();
            let count = at_hand.len().min(consume.unwrap_or(usize::MAX));
            let bytes = PyBytes::new(py, &at_hand[..count]);
            plaintext.consume(consume.map_or(0, |_| count));
            Ok(bytes)
        })
    }

    fn readline(&self, py: Python<'_>, size: Option<u64>) -> PyResult<Vec<u8>> {
        self.attempt(py, |plaintext| {
            let cost = if plaintext.buffer().contains(&b'\n') { 0 } else { gil::WAITS };
            let (mut line, mut limited) = (Vec::new(), plaintext.take(size.unwrap_or(u64::MAX)));
            gil::run(py, cost, || limited.read_until(b'\n', &mut line)).or_raise()?;
            Ok(line)
        })
    }

    /// The size of the plaintext. The first call verifies the last chunk.
    fn size(&self, py: Python<'_>) -> PyResult<u64> {
        self.check_seekable()?;
        self.attempt(py, |plaintext| py.detach(|| plaintext.get_mut().size()).or_raise())
    }

    fn seek(&self, py: Python<'_>, target: u64) -> PyResult<u64> {
        self.check_seekable()?;
        self.state.with(py, |State { plaintext, return_to }| {
            py.detach(|| plaintext.seek(SeekFrom::Start(target))).or_raise()?;
            *return_to = None;
            Ok(target)
        })
    }

    fn tell(&self, py: Python<'_>) -> PyResult<u64> {
        self.state.with(py, |state| Ok(state.return_to.unwrap_or(position(&state.plaintext))))
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.state.take(py).map(drop)
    }
}

impl Reader {
    /// Reads so that a call after a failure skips nothing: it starts where the failed one did.
    fn attempt<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&mut Plaintext) -> PyResult<T>,
    ) -> PyResult<T> {
        self.state.with(py, |State { plaintext, return_to }| {
            if let Some(start) = *return_to {
                if !self.seekable {
                    return Err(FileError::new_err("an earlier read of this file failed"));
                }
                py.detach(|| plaintext.seek(SeekFrom::Start(start))).or_raise()?;
            }
            let start = position(plaintext);
            let result = read(plaintext);
            *return_to = (result.is_err() && position(plaintext) != start).then_some(start);
            result
        })
    }

    fn check_seekable(&self) -> PyResult<()> {
        if self.seekable {
            return Ok(());
        }
        Err(unsupported("armor, plain age files and pipes are read only in order"))
    }
}

fn position(plaintext: &Plaintext) -> u64 {
    plaintext.get_ref().position() - plaintext.buffer().len() as u64
}

fn cost(plaintext: &Plaintext, size: usize) -> usize {
    if size <= plaintext.buffer().len() { 0 } else { gil::WAITS }
}

/// Lets a read that spans chunks fetch them in one request.
fn announce(plaintext: &mut Plaintext, size: usize) {
    if let Some(missing @ 1..) = size.checked_sub(plaintext.buffer().len()) {
        plaintext.get_mut().will_read(missing as u64);
    }
}

/// Fills `out` unless the file ends first.
fn read_fully(plaintext: &mut Plaintext, out: &mut [u8]) -> io::Result<usize> {
    announce(plaintext, out.len());
    let mut filled = 0;
    while filled < out.len() {
        match plaintext.read(&mut out[filled..])? {
            0 => break,
            count => filled += count,
        }
    }
    Ok(filled)
}
