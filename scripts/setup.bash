# Sourced by the other scripts: finds what the machine lacks, says so, and installs it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cargo_options=(--locked --manifest-path "$root/Cargo.toml")

have() { command -v "$1" >/dev/null 2>&1; }
say() { echo "b800: $*" >&2; }
# Reports a check that cannot run here. .ci/run collects these lines, and repeats them at its end.
skipped() { say "SKIPPED: $*" 2>&1 | tee -a "${B800_SKIPPED:-/dev/null}" >&2; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Packages are given by their Debian names.
install_packages() {
  local names=" $* "
  say "installing what is missing: $*"
  if have apt-get; then
    as_root apt-get update -qq || true
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $names >/dev/null
  elif have dnf; then
    names=${names/ libasound2-dev / alsa-lib-devel }
    names=${names/ libudev-dev / systemd-devel }
    names=${names/ xz-utils / xz }
    names=${names/ libx11-6 / libX11 }
    names=${names/ libxcursor1 / libXcursor }
    # shellcheck disable=SC2086
    as_root dnf install -y ${names/ libc6-dev / glibc-devel }
  else
    say "found neither apt-get nor dnf; please install these, or your system's equivalents"
    return 1
  fi >&2
}

has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep "$1" >/dev/null; }

need_build_tools() {
  have cargo || { say "Rust is not installed; see https://rustup.rs"; exit 1; }
  [ "$(uname)" = Linux ] || return 0
  local missing=()
  have cc || missing+=(gcc libc6-dev)
  have pkg-config || missing+=(pkg-config)
  pkg-config --exists alsa 2>/dev/null || missing+=(libasound2-dev)
  pkg-config --exists libudev 2>/dev/null || missing+=(libudev-dev)
  has_library libX11.so.6 || missing+=(libx11-6)
  has_library libXcursor.so.1 || missing+=(libxcursor1)
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}" || true
  pkg-config --exists alsa libudev 2>/dev/null && return 0
  cargo_options+=(--no-default-features)
  if pkg-config --exists alsa 2>/dev/null; then
    cargo_options+=(--features sound)
  else
    say "ALSA's headers are missing, so this build has no live sound"
  fi
  if pkg-config --exists libudev 2>/dev/null; then
    cargo_options+=(--features gamepad)
  else
    say "libudev's headers are missing, so this build has no gamepads"
  fi
}

# Each argument is PACKAGE:COMMAND or PACKAGE:/a/file, by which the package is known to be installed.
need_tools() {
  local missing=() pair
  for pair in "$@"; do
    have "${pair#*:}" || [ -e "${pair#*:}" ] || missing+=("${pair%%:*}")
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}
