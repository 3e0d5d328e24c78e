# Runs the tests on each system. For a tag, also builds a binary for each and drafts a release.
name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v5
      # The tests use the oldest Rust that we support, and a release the current one.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --workspace --locked --no-fail-fast
      - name: Test the languages
        if: matrix.name == 'linux-x86_64'
        run: |
          bash .ci/toolchains
          cargo test --workspace --locked --test cli -- --ignored --skip swift --skip python_2 --skip the_large_sets
      - name: Build the archive
        if: github.ref_type == 'tag'
        run: |
          rustup toolchain install stable --profile minimal && rustup default stable
          bash .ci/release ${{ matrix.name }}
      - uses: actions/upload-artifact@v6
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.name }}
          path: dungeon-${{ matrix.name }}.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dungeon-*.tar.gz
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
