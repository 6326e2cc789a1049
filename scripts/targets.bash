# Sourced after setup.bash by the scripts that build for another platform.

cross=${CARGO_TARGET_DIR:-$root/target}/cross
fallback_toolchain=$cross/toolchain

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

add_by_rustup() {
  have rustup && [ ! -d "$fallback_toolchain" ] || return 1
  # rustup keeps retrying when it cannot reach its server, so it gets a time limit if there is a fallback.
  if have micromamba; then timeout 90 rustup target add "$1"; else rustup target add "$1"; fi
}

# conda-forge has no WebAssembly library for Rust 1.95.
use_fallback_toolchain() {
  if [ ! -x "$fallback_toolchain/bin/cargo" ]; then
    have micromamba || { say "Rust has no library for $1; \`rustup target add $1\` installs it"; exit 1; }
    say "rustup cannot add $1, so a toolchain from conda-forge goes into $fallback_toolchain"
    micromamba create --yes --quiet --prefix "$fallback_toolchain" --channel conda-forge \
      rust=1.96 rust-src=1.96 rust-std-wasm32-unknown-unknown=1.96 rust-std-aarch64-apple-darwin=1.96 >&2
  fi
  export RUSTC=$fallback_toolchain/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
  cargo=$fallback_toolchain/bin/cargo
}

# Runs cargo's COMMAND for TARGET: cargo_for TARGET COMMAND [ARGS]...
cargo_for() (
  target=$1 command=$2 cargo=cargo build_std=()
  shift 2
  if ! has_target "$target" && ! add_by_rustup "$target"; then
    use_fallback_toolchain "$target"
    if [ ! -d "$fallback_toolchain/lib/rustlib/$target" ]; then
      export RUSTC_BOOTSTRAP=1
      build_std=(-Zbuild-std)
    fi
  fi
  "$cargo" "$command" --locked --manifest-path "$root/Cargo.toml" --target-dir "$cross" --target "$target" "${build_std[@]}" "$@"
)

# lint_for TARGET [ARGS]... Another Rust's clippy has other lints, so the fallback toolchain checks only types.
lint_for() {
  if has_target "$1" || add_by_rustup "$1"; then
    cargo_for "$1" clippy "${@:2}" -- -D warnings
  else
    cargo_for "$1" check "${@:2}"
  fi
}
