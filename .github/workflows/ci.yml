# The README's two commands, on each system.
name: CI

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # Under CI a test fails if its tool is missing. The runners have all the others.
      - run: sudo apt-get update && sudo apt-get install -y gdb time pypy3
        if: ${{ runner.os == 'Linux' }}
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - run: cargo run --bin judge
      - run: cargo test --no-fail-fast
        if: ${{ !cancelled() }}
