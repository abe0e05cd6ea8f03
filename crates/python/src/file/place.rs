//! Where encrypted bytes come from and go: a path, or a Python file object.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use aegret::file::OutputFile;
use pyo3::exceptions::{PyBlockingIOError, PyOSError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::buffer::Input;
use crate::error::{OrRaise, about};

/// Runs Python code on behalf of `std::io`, which carries any exception back out.
fn call<T>(
    object: &Py<PyAny>,
    work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
) -> io::Result<T> {
    Python::attach(|py| work(object.bind(py)).map_err(io::Error::other))
}

fn would_block() -> PyErr {
    PyBlockingIOError::new_err("the file beneath is not ready")
}

pub enum Source {
    File(File),
    Object(Py<PyAny>),
}

impl Source {
    pub fn new(place: &Bound<'_, PyAny>) -> PyResult<Source> {
        if !place.is_instance_of::<PyString>() {
            return Ok(Source::Object(place.clone().unbind()));
        }
        let path: PathBuf = place.extract()?;
        place
            .py()
            .detach(|| File::open(&path))
            .map(Source::File)
            .map_err(|error| about(&path, error))
    }

    pub fn can_seek(&mut self) -> bool {
        match self {
            Source::File(file) => file.stream_position().is_ok(),
            Source::Object(object) => {
                call(object, |object| object.call_method0("seekable")?.is_truthy()).unwrap_or(false)
            }
        }
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::File(file) => file.read(buffer),
            Source::Object(object) => call(object, |object| {
                let bytes = object.call_method1(intern!(object.py(), "read"), (buffer.len(),))?;
                let bytes = bytes.extract::<Option<Input<'_>>>()?.ok_or_else(would_block)?;
                let too_many = || PyOSError::new_err("read() returned more than was asked for");
                buffer.get_mut(..bytes.len()).ok_or_else(too_many)?.copy_from_slice(&bytes);
                Ok(bytes.len())
            }),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        match self {
            Source::File(file) => file.seek(target),
            Source::Object(object) => call(object, |object| {
                // Not every `seek` returns the position.
                match target {
                    SeekFrom::Current(0) => None,
                    SeekFrom::Start(offset) => Some(object.call_method1("seek", (offset,))?),
                    SeekFrom::Current(step) => Some(object.call_method1("seek", (step, 1))?),
                    SeekFrom::End(step) => Some(object.call_method1("seek", (step, 2))?),
                };
                object.call_method0("tell")?.extract()
            }),
        }
    }
}

pub enum Sink {
    File(OutputFile),
    Object(Py<PyAny>),
}

impl Sink {
    pub fn new(place: &Bound<'_, PyAny>, replace: bool) -> PyResult<Sink> {
        if !place.is_instance_of::<PyString>() {
            return Ok(Sink::Object(place.clone().unbind()));
        }
        let path: PathBuf = place.extract()?;
        let file = place.py().detach(|| OutputFile::options().replace(replace).create(path));
        file.map(Sink::File).or_raise()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Sink::File(file) => file.write(bytes),
            Sink::Object(object) => call(object, |object| {
                let py = object.py();
                let count =
                    object.call_method1(intern!(py, "write"), (PyBytes::new(py, bytes),))?;
                // From a raw file `None` means that nothing was written, and from others that all was.
                match count.extract::<Option<usize>>()? {
                    Some(count) => Ok(count.min(bytes.len())),
                    None if object.is_instance(&py.import("io")?.getattr("RawIOBase")?)? => {
                        Err(would_block())
                    }
                    None => Ok(bytes.len()),
                }
            }),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Sink::File(file) => file.flush(),
            Sink::Object(object) => call(object, |object| {
                object.getattr_opt("flush")?.map_or(Ok(()), |flush| flush.call0().map(drop))
            }),
        }
    }
}
