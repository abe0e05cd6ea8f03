//! CCSDS Space Data Link Security.

mod association;
mod end;
mod session_key;

pub use association::Association;
pub use end::End;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
pub use session_key::SessionKey;

use crate::buffer::Input;

/// An opened frame's header, data field, OCF and counter.
type Fields<'py> = (Bound<'py, PyBytes>, Bound<'py, PyBytes>, Bound<'py, PyBytes>, Option<u64>);

fn fields<'py>(py: Python<'py>, opened: &aegret::sdls::Opened<'_>) -> Fields<'py> {
    let bytes = |field| PyBytes::new(py, field);
    (bytes(opened.header()), bytes(opened.data()), bytes(opened.ocf()), opened.counter())
}

/// The frame check (FECF) of the bytes before it, for frames that pass through no association.
#[pyfunction]
pub fn frame_check<'py>(py: Python<'py>, data: Input<'_>) -> Bound<'py, PyBytes> {
    PyBytes::new(py, &aegret::sdls::frame_check(&data))
}
