name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends postgresql mariadb-server strace
      # The corpus of real worlds is not ours to publish. With CI set, the tests that need it would
      # fail; without, they say that they skipped.
      - run: env -u CI cargo xtask test

  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses sources

  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older system, so that the binary asks for an older glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cargo install --locked --profile dist --path . --root "$RUNNER_TEMP/install"
      - name: Run the demo outside the checkout
        working-directory: ${{ runner.temp }}
        run: install/bin/chunkwright demo && install/bin/chunkwright check chunkwright-demo
      - run: cp README.md LICENSE-APACHE LICENSE-MIT "$RUNNER_TEMP/install/bin"
      - uses: actions/upload-artifact@v4
        with:
          name: chunkwright-${{ matrix.target }}
          path: ${{ runner.temp }}/install/bin
