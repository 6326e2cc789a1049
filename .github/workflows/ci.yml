name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # The scripts install packages by their Debian names. The Rust version is Cargo.toml's rust-version.
      image: rust:1.95-bookworm
      # Tests wait for processes to disappear, which needs an init process. Chromium needs shared memory.
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v4
      - name: Prepare Git and Rust
        run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
      - name: Install micromamba, for the linters
        uses: mamba-org/setup-micromamba@v2
      - name: Run all checks
        run: .ci/run
