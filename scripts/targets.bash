# Sourced after setup.bash by the scripts that build for another platform.

cross=${CARGO_TARGET_DIR:-$root/target}/cross
spare_toolchain=$cross/toolchain

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

add_by_rustup() {
  have rustup && [ ! -d "$spare_toolchain" ] || return 1
  # Where rustup has no server it keeps trying, so it gets a limit if there is another way.
  if have micromamba; then timeout 90 rustup target add "$1"; else rustup target add "$1"; fi
}

# conda-forge has no WebAssembly library for Rust 1.95.
use_spare_toolchain() {
  if [ ! -x "$spare_toolchain/bin/cargo" ]; then
    have micromamba || { say "Rust has no library for $1; \`rustup target add $1\` installs it"; exit 1; }
    say "rustup cannot add $1, so a toolchain from conda-forge goes into $spare_toolchain"
    micromamba create --yes --quiet --prefix "$spare_toolchain" --channel conda-forge \
      rust=1.96 rust-src=1.96 rust-std-wasm32-unknown-unknown=1.96 rust-std-aarch64-apple-darwin=1.96 >&2
  fi
  export RUSTC=$spare_toolchain/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
  cargo=$spare_toolchain/bin/cargo
}

# Runs cargo's COMMAND for TARGET: cargo_for TARGET COMMAND [WORDS]...
cargo_for() (
  target=$1 command=$2 cargo=cargo own_library=()
  shift 2
  if ! has_target "$target" && ! add_by_rustup "$target"; then
    use_spare_toolchain "$target"
    if [ ! -d "$spare_toolchain/lib/rustlib/$target" ]; then
      export RUSTC_BOOTSTRAP=1
      own_library=(-Zbuild-std)
    fi
  fi
  "$cargo" "$command" --locked --manifest-path "$root/Cargo.toml" --target-dir "$cross" --target "$target" "${own_library[@]}" "$@"
)

# lint_for TARGET [WORDS]... Another Rust's clippy has other lints, so the spare toolchain checks only types.
lint_for() {
  if has_target "$1" || add_by_rustup "$1"; then
    cargo_for "$1" clippy "${@:2}" -- -D warnings
  else
    cargo_for "$1" check "${@:2}"
  fi
}
