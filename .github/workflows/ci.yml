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
    env:
      # As on a user's machine, a test is skipped if its compiler is missing.
      CI: ""
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - run: cargo run --bin judge
      - run: cargo test --no-fail-fast
        if: ${{ !cancelled() }}
