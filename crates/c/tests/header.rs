//! The committed header is what cbindgen makes of the source.

use std::path::Path;
use std::{env, fs};

use cbindgen::{Builder, Config};

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);

    let header = root.join("include/aegret.h");
    if env::var_os("AEGRET_WRITE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(
        fs::read(header).unwrap() == generated,
        "the header is out of date: run AEGRET_WRITE_HEADER=1 cargo test -p aegret-c"
    );
}
