//! Many messages in one call.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::buffer::{Input, NewBytes, inputs};
use crate::gil;

/// The messages of a batch, and a new `bytes` for each.
pub struct Batch<'py> {
    texts: Vec<Input<'py>>,
    ads: Option<Vec<Input<'py>>>,
    outputs: Vec<NewBytes<'py>>,
}

/// One message of a [`Batch`].
pub struct Job<'a> {
    pub text: &'a [u8],
    pub ad: &'a [u8],
    pub out: &'a mut [u8],
}

impl<'py> Batch<'py> {
    /// Each output is longer than its message by `growth`, which may be negative.
    pub fn new(
        messages: &Bound<'py, PyAny>,
        ads: Option<&Bound<'py, PyAny>>,
        growth: isize,
    ) -> PyResult<Self> {
        let (py, texts, ads) = (messages.py(), inputs(messages)?, ads.map(inputs).transpose()?);
        let output = |text: &Input<'_>| NewBytes::new(py, text.len().saturating_add_signed(growth));
        let batch =
            Batch { outputs: texts.iter().map(output).collect::<PyResult<_>>()?, texts, ads };
        batch.ads.iter().try_for_each(|ads| batch.check_count("associated data", ads.len()))?;
        Ok(batch)
    }

    pub fn check_count(&self, what: &str, count: usize) -> PyResult<()> {
        let messages = self.texts.len();
        if count == messages {
            return Ok(());
        }
        Err(PyValueError::new_err(format!("{messages} messages need as many {what}, not {count}")))
    }

    pub fn cost(&self) -> usize {
        const SET_UP: usize = 256;
        self.texts.iter().chain(self.ads.iter().flatten()).map(|it| it.len() + SET_UP).sum()
    }

    /// Runs `work` on all the messages, and returns its result and the outputs.
    pub fn run<T: Send>(
        mut self,
        py: Python<'py>,
        cost: usize,
        work: impl FnOnce(Vec<Job<'_>>) -> PyResult<T> + Send,
    ) -> PyResult<(T, Vec<Bound<'py, PyAny>>)> {
        let mut ads = self.ads.iter().flatten().map(|ad| &**ad);
        let parts: Vec<_> = (self.texts.iter().zip(&mut self.outputs))
            .map(|(text, output)| (&**text, ads.next().unwrap_or_default(), output.blank()))
            .collect();
        let result = gil::run(py, cost, || {
            work(
                parts
                    .into_iter()
                    .map(|(text, ad, out)| Job { text, ad, out: out.zeroed() })
                    .collect(),
            )
        })?;
        Ok((result, self.outputs.into_iter().map(NewBytes::finish).collect()))
    }
}
