# shellcheck shell=bash
# The library on WebAssembly: its known answers under Node, through the C interface.
source scripts/setup.sh

if ! { oldest_rust && need node nodejs; }; then
  skip "WebAssembly, which needs Node and Rust's wasm32 target"
  exit
fi
[[ -n ${AEGRET_VECTORS-} ]] || skip "the known answers on WebAssembly, since AEGRET_VECTORS is not set"

# The test adds its callbacks to the module's table of functions.
cargo rustc --locked -p aegret-c --lib --crate-type cdylib --target wasm32-unknown-unknown -- \
  -C link-arg=--export-table -C link-arg=--growable-table
node crates/c/tests/wasm/known-answers.mjs \
  "$CARGO_TARGET_DIR/wasm32-unknown-unknown/debug/aegret_c.wasm" "${AEGRET_VECTORS-}"
