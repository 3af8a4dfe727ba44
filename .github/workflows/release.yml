name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  assets:
    runs-on: ubuntu-24.04
    # What is built on the runner itself may need its newer glibc, and so fail on Debian 12.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*'
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      # xtask then takes the Rust that environment.yml pins, which a reproducible XPI needs.
      - uses: mamba-org/setup-micromamba@v2
      - run: cargo xtask dist
      - name: Check that the tag and all packages have one version
        run: .github/check-versions.sh "${GITHUB_REF_NAME#v}" dist
      - name: Lint the XPI
        run: npx web-ext lint --self-hosted --source-dir dist/dombridge.xpi
      - name: Check that another checkout gives the same XPI
        run: |
          git clone --quiet . "$RUNNER_TEMP/again"
          (cd "$RUNNER_TEMP/again" && cargo xtask assets)
          cmp dist/dombridge.xpi "$RUNNER_TEMP/again/build/dombridge.xpi"
      - name: Collect the packages
        run: |
          mkdir release
          cp dist/*.tgz dist/*.whl release/
          cp dist/dombridge.xpi release/dombridge-unsigned.xpi
          tar -czf release/dombridge-web.tar.gz -C dist web
      - uses: actions/upload-artifact@v4
        with:
          name: release-packages
          path: release
      - uses: actions/upload-artifact@v4
        with:
          name: assets
          path: |
            build/assets.zip
            build/NOTICES.txt

  binary:
    needs: assets
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x86_64, container: "rust:1-bookworm" }
          - { runner: ubuntu-24.04-arm, name: linux-aarch64, container: "rust:1-bookworm" }
          - { runner: macos-latest, name: macos-aarch64 }
          - { runner: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      PROGRAM: dombridge${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: assets
          path: build
      - run: DOMBRIDGE_ASSETS="$GITHUB_WORKSPACE/build/assets.zip" cargo build --locked --release --package dombridge
      - run: |
          cp "target/release/$PROGRAM" build/NOTICES.txt .
          test "$("./$PROGRAM" --version)" = "dombridge ${GITHUB_REF_NAME#v}"
          tar -czf dombridge-${{ matrix.name }}.tar.gz "$PROGRAM" NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.name }}
          path: dombridge-${{ matrix.name }}.tar.gz

  sign:
    # Mozilla takes each version once, so this waits until nothing else can fail.
    needs: binary
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: release-packages
          path: release
      - run: npm ci
      - run: |
          unzip -q release/dombridge-unsigned.xpi -d unsigned
          git archive --output source.zip HEAD
      - name: Have Mozilla sign the extension
        env:
          WEB_EXT_API_KEY: ${{ secrets.AMO_JWT_ISSUER }}
          WEB_EXT_API_SECRET: ${{ secrets.AMO_JWT_SECRET }}
        run: |
          npx web-ext sign --channel unlisted --source-dir unsigned --artifacts-dir signed \
            --upload-source-code source.zip
          mv signed/*.xpi dombridge.xpi
      - run: .github/verify-signed.sh release/dombridge-unsigned.xpi dombridge.xpi
      - uses: actions/upload-artifact@v4
        with:
          name: release-signed
          path: dombridge.xpi

  publish:
    needs: sign
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum dombridge* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dombridge* SHA256SUMS
