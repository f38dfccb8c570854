name: comment-judge
description: Judges the comments that a pull request or a push adds
branding:
  icon: message-square
  color: gray-dark
inputs:
  base:
    description: The ref to compare with. By default the pull request's base, or the commit before the push.
  paths:
    description: Files or folders to judge, one a line. By default all.
  style:
    description: The style to judge by. By default the project's.
  format:
    description: github, text, json, sarif or rdjson.
    default: github
  output:
    description: A file to write the report to, instead of the log.
  package:
    description: What npm should install, one a line, such as comment-judge@0.1.0. By default the action builds its own source.
runs:
  using: composite
  steps:
    - id: source
      if: ${{ !inputs.package }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" fingerprint
    # A job that fails saves no cache at its end, and findings fail this one. So restoring and saving are two steps.
    - id: cache
      if: ${{ !inputs.package }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/comment-judge/bin
        key: comment-judge-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.fingerprint }}
    - if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install
    - if: ${{ !inputs.package && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/comment-judge/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STYLE: ${{ inputs.style }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" check
