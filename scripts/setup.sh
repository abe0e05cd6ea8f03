# shellcheck shell=bash
# Functions that install tools. Scripts source this from the root of the checkout.
set -euo pipefail

# Tools that no package manager holds go here, outside the checkout, so that clones share them.
TOOLS=${AEGRET_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/aegret}
mkdir -p "$TOOLS"

have() { command -v "$1" >/dev/null; }

# Names a check that cannot run here. With AEGRET_NO_SKIPS set, as in CI, it fails instead.
skip() {
  if [[ -n ${AEGRET_NO_SKIPS-} ]]; then
    echo "may not be skipped: $*" >&2
    exit 1
  fi
  echo "skipped: $*"
}

# Installs the Debian packages that are missing. Fails where it cannot.
debian_packages() {
  local package missing=() as_root=()
  have dpkg-query || return 1
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo -n)
  "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >/dev/null
}

# need PROGRAM PACKAGE...: succeeds if the program is on the path or these packages bring it.
need() {
  have "$1" || { debian_packages "${@:2}" && have "$1"; }
}

# Puts the Python environment of the tests first on the path, with these requirements in it.
python_packages() {
  local environment=$TOOLS/python
  if [[ ! -x $environment/bin/pip ]]; then
    python3 -m venv --clear "$environment" ||
      { debian_packages python3-venv && python3 -m venv --clear "$environment"; } || return 1
  fi
  export PATH=$environment/bin:$PATH VIRTUAL_ENV=$environment
  pip install --quiet "$@"
}

# Puts first on the path the oldest Rust that we support, with the standard library's source and its
# builds for Arm and WebAssembly. It comes from conda-forge where micromamba is, or else from rustup.
oldest_rust() {
  local version=1.94.0 prefix
  local targets=(aarch64-unknown-linux-gnu wasm32-unknown-unknown)
  if have micromamba; then
    prefix=$TOOLS/rust-$version
    if [[ ! -e $prefix/complete ]]; then
      local packages=(rust rust-src "rust-std-$(uname -m)-unknown-linux-gnu" "${targets[@]/#/rust-std-}")
      micromamba create -qy -p "$prefix" -c conda-forge --no-deps "${packages[@]/%/=$version}" || return 1
      touch "$prefix/complete"
    fi
  else
    rustup toolchain install "$version" --profile minimal -c rust-src "${targets[@]/#/--target=}" || return 1
    prefix=$(rustup run "$version" rustc --print sysroot)
  fi
  export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$PWD/target/rust-$version
}
