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
    # The oldest system that the packages support.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get update && apt-get install -y --no-install-recommends dpkg-dev librsvg2-bin
      - run: ./dev run --version
      - run: packaging/build
        env:
          HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: test "$(target/release/wrybill --version)" = "wrybill ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/packages

  check:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: target/packages
      - name: Install the package and the validators
        run: |
          sudo apt-get update
          sudo apt-get install -y ./target/packages/*.deb appstream desktop-file-utils fish lintian mandoc shellcheck zsh
          GOBIN="$RUNNER_TEMP/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - run: packaging/check
      - name: Call a tool under Ubuntu's AppArmor restriction
        run: wrybill call wrybill://shop/ get_cart

  publish:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
