name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/cache@v5
        with:
          path: .cache/downloads
          key: downloads-${{ hashFiles('scripts/models/pins.ts', 'package-lock.json') }}
      - run: npm ci
      - run: npm run --silent release >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist/release
          compression-level: 1

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, file: memory-linux-x64 }
          - { runner: ubuntu-24.04-arm, file: memory-linux-arm64 }
          - { runner: macos-15, file: memory-darwin-arm64 }
          - { runner: macos-15-intel, file: memory-darwin-x64 }
          - { runner: windows-2025, file: memory-windows-x64.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      FILE: dist/release/${{ matrix.file }}
    steps:
      - uses: actions/checkout@v6
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: 1.5.0
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: dist/release
      - run: chmod +x "$FILE"
      - run: bun scripts/release/smoke.ts "$FILE"

  publish:
    if: github.ref_type == 'tag'
    needs: smoke
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
