#!/usr/bin/env bash
# Inputs come as variables and leave as single arguments, so that none is ever read as shell code or as a flag.
set -euo pipefail
prefix=$RUNNER_TEMP/comment-judge
words=()

add_lines() {
  while IFS= read -r line; do
    if [ -n "$line" ]; then words+=("$line"); fi
  done <<<"$1"
}

commit_of() {
  git rev-parse --verify --quiet --end-of-options "$1^{commit}"
}

fingerprint() {
  cd "$GITHUB_ACTION_PATH"
  hash=$(find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f -exec cksum {} + | sort | git hash-object --stdin)
  # A build runs only where the system's libraries are as new, so the runner's image counts too.
  echo "fingerprint=${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"
}

install() {
  if [ -n "$INPUT_PACKAGE" ]; then
    add_lines "$INPUT_PACKAGE"
    npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund -- "${words[@]}"
  else
    cd "$GITHUB_ACTION_PATH"
    cargo install --locked --path . --bin comment-judge --root "$prefix"
  fi
}

check() {
  words=(check "--format=$INPUT_FORMAT")
  if [ -n "$INPUT_STYLE" ]; then words+=("--style=$INPUT_STYLE"); fi
  base=${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
  if [ -n "$base" ]; then
    if ! commit=$(commit_of "$base"); then
      echo "error: the base is not in this clone; check its name, and give actions/checkout 'fetch-depth: 0'" >&2
      exit 2
    fi
    words+=("$commit")
  elif commit=$(commit_of "$BEFORE_PUSH"); then
    words+=("$commit")
  elif [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    echo "error: a shallow clone has nothing to compare with; give actions/checkout 'fetch-depth: 0'" >&2
    exit 2
  fi
  words+=(--)
  add_lines "$INPUT_PATHS"
  if [ -n "$INPUT_OUTPUT" ]; then exec >"$INPUT_OUTPUT"; fi
  PATH="$prefix/bin:$prefix/node_modules/.bin:$PATH" exec comment-judge "${words[@]}"
}

"$1"
