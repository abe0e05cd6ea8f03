//! Asking the user.

use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use age::secrecy::SecretString;

use crate::file::{Error, Passphrase, escape};

/// A way to reach the user, for protected keys and plugins. The text that it is given is already
/// [escaped](escape). By default it shows nothing and has no answers.
pub trait Prompt: Send + Sync + 'static {
    /// Asks for a passphrase or a PIN, without showing what is typed.
    fn secret(&self, _question: &str) -> Result<Passphrase, Error> {
        Err(Error::NoPassphrase)
    }

    /// Asks a plugin's question whose answer is no secret.
    fn answer(&self, _question: &str) -> Option<String> {
        None
    }

    /// Offers a plugin's choice, and returns whether the user took `yes`.
    fn confirm(&self, _question: &str, _yes: &str, _no: Option<&str>) -> Option<bool> {
        None
    }

    /// Shows a plugin's message, such as a request to touch a hardware key.
    fn message(&self, _text: &str) {}
}

struct Nobody;

impl Prompt for Nobody {}

/// A prompt in the shape that age's plugins take.
#[derive(Clone)]
pub(super) struct SharedPrompt(pub(super) Arc<dyn Prompt>);

impl Default for SharedPrompt {
    fn default() -> SharedPrompt {
        SharedPrompt(Arc::new(Nobody))
    }
}

impl age::Callbacks for SharedPrompt {
    fn display_message(&self, message: &str) {
        self.0.message(&escape(message));
    }

    fn confirm(&self, message: &str, yes: &str, no: Option<&str>) -> Option<bool> {
        self.0.confirm(&escape(message), &escape(yes), no.map(escape).as_deref())
    }

    fn request_public_string(&self, description: &str) -> Option<String> {
        self.0.answer(&escape(description))
    }

    fn request_passphrase(&self, description: &str) -> Option<SecretString> {
        self.0.secret(&escape(description)).ok().map(|passphrase| passphrase.0)
    }
}

/// age words these on several lines, with Unicode's isolation marks around each name.
pub(super) fn plugin_error(error: impl ToString) -> Error {
    let text = error.to_string().replace(['\u{2068}', '\u{2069}'], "");
    Error::Plugin(escape(text.lines().collect::<Vec<_>>().join(" ")))
}
