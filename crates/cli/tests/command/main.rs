//! The real `aegret` binary, driven from a shell as its users drive it.

#![cfg(target_os = "linux")]

mod age_files;
mod armor;
mod bad_input;
mod basics;
mod children;
mod device_keys;
mod format;
mod handmade;
mod help;
mod inspect;
mod key_files;
mod keys;
mod manual;
mod outputs;
mod passphrases;
mod plugins;
mod ranges;
mod rekey;
mod salvage;
mod shell;
mod terminal;
