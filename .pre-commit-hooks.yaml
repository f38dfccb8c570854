- id: comment-judge
  name: comment-judge
  description: Judges the comments that a commit adds. Its first run builds the command from source.
  entry: scripts/pre-commit.sh check --staged HEAD
  language: script
  pass_filenames: false
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: comment-judge-system
  name: comment-judge
  description: Judges the comments that a commit adds, with the comment-judge on PATH.
  entry: comment-judge check --staged HEAD
  language: system
  pass_filenames: false
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
