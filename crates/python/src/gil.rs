//! Letting other threads run during long work.

use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::buffer::NewBytes;

/// Winning the GIL back can take a whole switch interval, which shorter work does not repay.
const LONG: usize = 32 << 10;
/// The cost of work that may wait for a disk or for another program.
pub const WAITS: usize = usize::MAX;

/// Does work that costs about as much as this many bytes, without the GIL if that is long.
#[inline]
pub fn run<T: Send>(py: Python<'_>, cost: usize, work: impl FnOnce() -> T + Send) -> T {
    if cost < LONG { work() } else { py.detach(work) }
}

/// The same for work that fills a new `bytes` of this size.
#[inline]
pub fn fill<'py>(
    py: Python<'py>,
    size: usize,
    cost: usize,
    work: impl FnOnce(&mut [u8]) -> PyResult<()> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    let mut bytes = NewBytes::new(py, size)?;
    let blank = bytes.blank();
    run(py, cost.max(size), || work(blank.zeroed()))?;
    Ok(bytes.finish())
}

/// State that threads take turns with, until it is closed.
pub struct Shared<T> {
    state: Mutex<Option<T>>,
    noun: &'static str,
}

impl<T> Shared<T> {
    pub fn new(noun: &'static str, state: T) -> Self {
        Shared { state: Mutex::new(Some(state)), noun }
    }

    /// Waits without the GIL, which the thread that has the state may need.
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Option<T>>> {
        self.state.lock_py_attached(py).map_err(|_| {
            PyRuntimeError::new_err(format!("an earlier call left the {} unusable", self.noun))
        })
    }

    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        let closed = || PyValueError::new_err(format!("the {} is closed", self.noun));
        work(self.lock(py)?.as_mut().ok_or_else(closed)?)
    }

    /// Closes it, and returns the state unless it was closed already.
    pub fn take(&self, py: Python<'_>) -> PyResult<Option<T>> {
        Ok(self.lock(py)?.take())
    }
}
