//! Where keys, nonces and salts come from.

#[cfg(not(target_os = "unknown"))]
pub(crate) use aegret::random::System;

/// Bare WebAssembly has no system to ask, so the host supplies one function.
#[cfg(target_os = "unknown")]
pub(crate) struct System;

#[cfg(target_os = "unknown")]
impl aegret::random::Random for System {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), aegret::Error> {
        #[link(wasm_import_module = "aegret")]
        unsafe extern "C" {
            /// Returns how many bytes it has filled.
            #[link_name = "random"]
            fn host_random(bytes: *mut u8, size: usize) -> usize;
        }
        // SAFETY: the slice is writable for its length.
        let filled = unsafe { host_random(bytes.as_mut_ptr(), bytes.len()) };
        if filled == bytes.len() { Ok(()) } else { Err(aegret::Error::Random) }
    }
}
