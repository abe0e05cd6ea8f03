//! What the ends of a link agree on, and what each chooses for itself.

use core::marker::PhantomData;

use super::{Error, Growing, MAX_STEP, MAX_WINDOW, Memory};
use crate::store::Identity;
use crate::{Backend, Scheme};

/// Which end of a link this is. The two must differ; nothing else tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// End `a`.
    A = 0,
    /// End `b`.
    B = 1,
}

impl Role {
    /// The other end.
    pub fn peer(self) -> Role {
        match self {
            Role::A => Role::B,
            Role::B => Role::A,
        }
    }
}

/// How to make one end of a link.
///
/// The scheme, link id and tag size must be the peer's, and with the role they are fixed for the
/// life of a store. The rest may differ between the ends and from one start to the next.
#[derive(Clone, Copy, Debug)]
pub struct Config<M = Growing> {
    pub(super) settings: Settings,
    memory: PhantomData<M>,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub scheme: &'static Scheme,
    pub backend: Backend,
    pub link_id: [u8; 8],
    pub role: Role,
    pub tag_size: usize,
    pub window: usize,
    pub send_step: u32,
    pub receive_step: u32,
}

impl Config {
    /// A link with the scheme's default tag size, a window of 64, and steps of 1,024 and 1.
    ///
    /// Links that share a master key need distinct ids.
    pub fn new(scheme: &'static Scheme, link_id: [u8; 8], role: Role) -> Result<Config, Error> {
        check_scheme(scheme)?;
        let settings = Settings {
            scheme,
            backend: Backend::current(),
            link_id,
            role,
            tag_size: scheme.tag_size(),
            window: 64,
            send_step: 1024,
            receive_step: 1,
        };
        Ok(Config { settings, memory: PhantomData })
    }
}

impl<M: Memory> Config<M> {
    /// Tags of this size. The only choice is that `ascon-aead128` may have 8 bytes.
    pub fn with_tag_size(mut self, size: usize) -> Result<Self, Error> {
        let scheme = self.settings.scheme;
        if size != scheme.tag_size() && (scheme.name(), size) != ("ascon-aead128", 8) {
            return Err(Error::TagSize);
        }
        self.settings.tag_size = size;
        Ok(self)
    }

    /// Accepts a late packet if it is among this many counters, up to and with the highest so far.
    pub fn with_window(mut self, packets: usize) -> Result<Self, Error> {
        if !(1..=MAX_WINDOW).contains(&packets) {
            return Err(Error::WindowSize);
        }
        self.settings.window = packets;
        Ok(self)
    }

    /// Writes to the store once for this many packets sent. A crash only skips counters.
    pub fn with_send_step(mut self, packets: u32) -> Result<Self, Error> {
        self.settings.send_step = checked_step(packets)?;
        Ok(self)
    }

    /// Writes to the store once for this many counters received. After a crash, up to this many
    /// good packets less one are refused.
    pub fn with_receive_step(mut self, packets: u32) -> Result<Self, Error> {
        self.settings.receive_step = checked_step(packets)?;
        Ok(self)
    }

    /// The same link on a chosen back end.
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.settings.backend = backend;
        self
    }

    /// The same link with its keys and windows in other memory, such as [`Fixed`](super::Fixed).
    pub fn with_memory<Other: Memory>(self) -> Config<Other> {
        Config { settings: self.settings, memory: PhantomData }
    }

    /// What a store records of this end.
    pub fn identity(&self) -> Identity {
        let Settings { scheme, link_id, role, tag_size, .. } = self.settings;
        let mut settings = [0; Identity::MAX_SETTINGS];
        settings[..2].copy_from_slice(&[role as u8, tag_size as u8]);
        settings[2..].iter_mut().zip(scheme.name().bytes()).for_each(|(to, byte)| *to = byte);
        Identity::new(b"link", &link_id, &settings).expect("the parts fit")
    }
}

pub fn check_scheme(scheme: &Scheme) -> Result<(), Error> {
    if matches!(scheme.nonce_size(), 16 | 24 | 32) { Ok(()) } else { Err(Error::UnsuitableScheme) }
}

fn checked_step(packets: u32) -> Result<u32, Error> {
    if (1..=MAX_STEP).contains(&packets) { Ok(packets) } else { Err(Error::StepSize) }
}
