name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
env:
  # A tagged build is meant for npm, so its `init` names the package there.
  COMMENT_JUDGE_PUBLISHED: ${{ github.ref_type == 'tag' }}
  COMMENT_JUDGE_SHIPPED: true
jobs:
  test:
    uses: ./.github/workflows/ci.yml
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: "almalinux:8" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: "almalinux:8" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "node:22-alpine" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "node:22-alpine" }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Build, and judge the example branch
        if: ${{ !matrix.image }}
        run: npm start
      - name: Build on an old libc, and judge the example branch
        if: ${{ matrix.image }}
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          # shellcheck disable=SC2016
          docker run --rm -v "$PWD:/work" -w /work -e COMMENT_JUDGE_PUBLISHED -e COMMENT_JUDGE_SHIPPED "$IMAGE" sh -ec '
            if command -v apk; then
              apk add --no-cache build-base curl git
            else
              dnf module enable -y nodejs:22
              dnf install -y gcc git nodejs npm
            fi
            curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
            . "$HOME/.cargo/env"
            npm start'
      - name: Hold the glibc floor
        if: ${{ endsWith(matrix.platform, '-gnu') }}
        run: node scripts/glibc-floor.js
      - run: node scripts/pack.js packed
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          if-no-files-found: error
          path: |
            packed/comment-judge-binding-${{ matrix.platform }}-*.tgz
            ${{ matrix.platform == 'linux-x64-gnu' && 'packed/comment-judge-[0-9]*.tgz' || '' }}
  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          # Trusted publishing needs npm 11.5.1.
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          path: packed
          merge-multiple: true
      - name: Rehearse
        if: ${{ github.ref_type != 'tag' }}
        run: node scripts/publish.js packed "v$(node -p 'require("./package.json").version')" --dry-run
      - name: Publish
        if: ${{ github.ref_type == 'tag' }}
        run: node scripts/publish.js packed "$GITHUB_REF_NAME" --provenance
