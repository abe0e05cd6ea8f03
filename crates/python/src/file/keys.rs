//! Recipients and identities.

use std::io::Write;
use std::path::PathBuf;

use aegret::file::{Error, Identities, KeyFile, NewIdentity, OutputFile, Passphrase, Recipients};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::OrRaise;

/// The text of a new key file.
#[pyfunction]
pub fn generate_identity(py: Python<'_>, x25519: bool) -> PyResult<Bound<'_, PyString>> {
    let identity = if x25519 { NewIdentity::generate_x25519() } else { NewIdentity::generate() };
    Ok(PyString::new(py, &identity.or_raise()?.expose_text()))
}

/// Makes a file that only its owner can read. Nothing is ever overwritten.
#[pyfunction]
pub fn save_secret(py: Python<'_>, path: PathBuf, secret: &[u8]) -> PyResult<()> {
    let saved = py.detach(|| {
        let mut file = OutputFile::options().private(true).create(path)?;
        file.write_all(secret)?;
        file.commit()
    });
    saved.or_raise()
}

/// All that was given to read and write files with. Keys come as a name for messages and the
/// contents of a key file.
#[pyclass(module = "aegret._native", frozen)]
pub struct Keyring {
    pub identities: Identities,
    has_identities: bool,
    recipients: Recipients,
    passphrase: Option<Passphrase>,
}

#[pymethods]
impl Keyring {
    #[new]
    fn new(
        recipients: Vec<(String, Bound<'_, PyAny>)>,
        identities: Vec<(String, Bound<'_, PyAny>)>,
        passphrase: Option<String>,
        max_work_factor: Option<u8>,
    ) -> PyResult<Keyring> {
        let mut ring = Keyring {
            identities: max_work_factor
                .into_iter()
                .fold(Identities::new(), Identities::with_max_work_factor),
            has_identities: !identities.is_empty(),
            recipients: Recipients::new(),
            passphrase: passphrase.map(Passphrase::new).transpose().or_raise()?,
        };
        for (name, contents) in recipients {
            let file = KeyFile::read(&name, contents.extract::<&[u8]>()?).or_raise()?;
            ring.recipients.add_file(&file).or_raise()?;
        }
        for (name, contents) in identities {
            let file = KeyFile::read(&name, contents.extract::<&[u8]>()?).or_raise()?;
            ring.identities.add_file(file).or_raise()?;
        }
        if let Some(passphrase) = &ring.passphrase {
            ring.identities.add_passphrase(passphrase.clone());
        }
        Ok(ring)
    }

    /// Raises why a key file cannot be read. The message never repeats a secret that was passed as the path.
    #[staticmethod]
    fn check_path(py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| KeyFile::open(path)).map(drop).or_raise()
    }

    fn public_keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        py.detach(|| self.readers()?.public_keys()).or_raise()
    }
}

impl Keyring {
    /// Whom a new file is for: the recipients, or else the identities, or else the passphrase.
    pub fn readers(&self) -> Result<Recipients, Error> {
        let mut readers = self.recipients.clone();
        if self.has_identities {
            if readers.is_empty() {
                readers.add_identities(&self.identities)?;
            }
        } else if let Some(passphrase) = &self.passphrase {
            readers.add_passphrase(passphrase.clone())?;
        }
        Ok(readers)
    }
}
