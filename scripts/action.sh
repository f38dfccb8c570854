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

fail() {
  echo "error: $1" >&2
  exit 2
}

is_ancestor() {
  git merge-base --is-ancestor "$1" "$2" 2>/dev/null
}

# Prints nothing where the command is to find the base itself.
base_of_push() {
  trunk=$(commit_of "origin/$DEFAULT_BRANCH") || true
  if [ "${GITHUB_REF:-}" = "refs/heads/$DEFAULT_BRANCH" ]; then trunk=; fi
  if before=$(commit_of "$BEFORE_PUSH") && is_ancestor "$before" HEAD; then
    # What a merge brings in from the default branch is not this push's work.
    if [ -n "$trunk" ] && ! is_ancestor "$(git merge-base "$trunk" HEAD)" "$before"; then before=$trunk; fi
    echo "$before"
  elif [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    fail "a shallow clone has nothing to compare with; give actions/checkout 'fetch-depth: 0'"
  elif [ -n "$trunk" ] || [[ $BEFORE_PUSH =~ ^0*$ ]]; then
    echo "$trunk"
  else
    commit_of "$BEFORE_PUSH" || { git fetch --quiet origin --end-of-options "$BEFORE_PUSH" && commit_of "$BEFORE_PUSH"; } ||
      fail "this force push replaced a commit that cannot be fetched, so there is nothing to compare with; set 'base'"
  fi
}

check() {
  words=(check "--format=$INPUT_FORMAT")
  if [ -n "$INPUT_STYLE" ]; then words+=("--style=$INPUT_STYLE"); fi
  if [ -n "${GITHUB_STEP_SUMMARY:-}" ]; then words+=("--summary=$GITHUB_STEP_SUMMARY"); fi
  if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] && ! is_ancestor "$PULL_HEAD" HEAD; then
    fail "the pull request is not checked out; give actions/checkout its head as 'ref', or run on pull_request"
  fi
  base=${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
  if [ -n "$base" ]; then
    commit=$(commit_of "$base") ||
      fail "the base is not in this clone; check its name, and give actions/checkout 'fetch-depth: 0'"
  else
    commit=$(base_of_push)
  fi
  add_lines "$commit"
  words+=(--)
  add_lines "$INPUT_PATHS"
  if [ -n "$INPUT_OUTPUT" ]; then exec >"$INPUT_OUTPUT"; fi
  PATH="$prefix/bin:$prefix/node_modules/.bin:$PATH" exec comment-judge "${words[@]}"
}

"$1"
