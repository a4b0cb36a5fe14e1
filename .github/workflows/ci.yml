name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  # The oldest that Cargo.toml promises.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo check --locked --no-default-features
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: PATH="$PATH:$CONDA/bin" tests/run
      # Tests that need what these machines lack are reported as ignored.
      - if: runner.os != 'Linux'
        run: cargo test --locked --no-fail-fast

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, so that the binary runs with an older glibc.
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-aarch64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path . --root installed
      - name: Render the starter scene
        run: |
          installed/bin/raylume new "$RUNNER_TEMP/scene.toml"
          installed/bin/raylume render "$RUNNER_TEMP/scene.toml" --width 160 --samples 8 -o "$RUNNER_TEMP/scene.png"
      # An artifact would lose the binary's permission to run.
      - run: tar -czf raylume-${{ matrix.name }}.tar.gz README.md LICENSE-APACHE LICENSE-MIT -C installed/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: raylume-${{ matrix.name }}
          path: raylume-${{ matrix.name }}.tar.gz

  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-aarch64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: pip install dist/*.whl
      - name: Render the starter scene from the command and from Python
        working-directory: ${{ runner.temp }}
        run: |
          raylume new
          raylume render scene.toml --width 160 --samples 8
          python -c "import raylume; raylume.render('scene.toml', width=160, samples=8).save('scene.png')"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.name }}
          path: dist/*.whl
