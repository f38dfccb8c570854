#!/bin/sh
# pre-commit's own support for Rust would build without the lock file, and so with grammars that were never tested.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
if [ ! -x "$checkout/target/bin/comment-judge" ]; then
  if ! command -v cargo >/dev/null; then
    echo "error: this hook builds comment-judge, which needs Rust; install it from https://rustup.rs" >&2
    exit 2
  fi
  (cd "$checkout" && cargo install --quiet --locked --path . --bin comment-judge --root target)
  rm -rf "$checkout/target/release"
fi
exec "$checkout/target/bin/comment-judge" "$@"
