# shellcheck shell=bash
# The schemes on 64-bit Arm, under QEMU, built with the oldest Rust that we support.
source scripts/setup.sh

if ! { need qemu-aarch64 qemu-user && debian_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross && oldest_rust; }; then
  skip "Arm, since QEMU or a cross compiler could not be installed"
  exit
fi

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu"
cargo test --locked --target aarch64-unknown-linux-gnu -p aegret --test schemes
