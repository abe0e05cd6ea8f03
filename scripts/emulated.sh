# shellcheck shell=bash
# The command on an emulated processor, beside its native release build in $aegret.

# chooses BACKEND COMMAND...: the command must name this back end as its best.
chooses() {
  local said
  said=$(AEGRET_BACKEND=none-such "${@:2}" speed 2>&1) || true
  grep -qE "this processor has $1(,|$)" <<<"$said" || { echo "expected $1: $said" && return 1; }
}

# exchanges_files COMMAND...: each build must read what the other writes, in every cipher.
# shellcheck disable=SC2154
exchanges_files() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  seq 30000 >plain
  "$@" keygen -o key >/dev/null 2>log || { cat log && exit 1; }
  for cipher in aegis-{128,256}x{2,4} aegis-128l aegis-256 aes-{128,256}-gcm; do
    "$@" encrypt -i key --cipher "$cipher" plain | "$aegret" decrypt -i key | cmp - plain || exit
    "$aegret" encrypt -i key --cipher "$cipher" plain | "$@" decrypt -i key | cmp - plain || exit
  done
)

# stays_in_bounds COMMAND...: the brief check of memory, which runs every scheme on every back end.
stays_in_bounds() {
  "$@" memory --brief 2>&1 | grep -v -e '^caught the twin' -e '^qemu: uncaught'
}
