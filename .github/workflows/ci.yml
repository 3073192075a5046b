name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.100"

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      BUILDER: rust:1.100-slim-bookworm
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # The recorded matches must give the same hashes everywhere.
  replays:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --package skulk-tests --test files

  archive:
    if: github.ref_type == 'tag'
    needs: [test, replays]
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - if: runner.os != 'Linux'
        run: scripts/package
      # A program needs the glibc that it was linked against, or a later one. This container's is 2.35.
      - if: runner.os == 'Linux'
        name: Run scripts/package in an older Ubuntu
        run: |
          cargo fetch --locked
          docker run --rm --volume "$PWD:/skulk" --volume "$(rustc --print sysroot):/rust:ro" \
            --volume "$HOME/.cargo/registry:/cargo/registry" --env CARGO_HOME=/cargo --env CARGO_NET_OFFLINE=true \
            --env PATH=/rust/bin:/usr/sbin:/usr/bin ubuntu:22.04 /skulk/scripts/package
      - name: Check that the tag is the version
        run: |
          folder=(target/dist/skulk-*/)
          test "$("${folder[0]}skulk-server" --version)" = "skulk-server ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error

  image:
    needs: archive
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, cpu: amd64 }
          - { os: ubuntu-24.04-arm, cpu: arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v7
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build, try and push
        env:
          CPU: ${{ matrix.cpu }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/skulk-server:${GITHUB_REF_NAME#v}-$CPU
          docker build --file docker/Dockerfile --tag "$image" .
          docker run --rm "$image" simulate rooms --seconds 10
          docker push "$image"

  release:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Give both CPUs' images one name
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/skulk-server
          version=${GITHUB_REF_NAME#v}
          docker buildx imagetools create --tag "$image:$version" --tag "$image:latest" "$image:$version"-{amd64,arm64}
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: archives
        run: |
          sha256sum skulk-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes skulk-* SHA256SUMS
