name: context-gates
description: Judge instruction files, specs, tokens and memory, and annotate the pull request
inputs:
  args:
    description: More flags for `context-gates check`, such as `--only-new --strict`
    default: ""
  base:
    description: The ref to judge against. By default, what the pull request or the push started from
    default: ""
  working-directory:
    description: The project's folder, if it is not the top of the repository
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install this revision
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        scripts=$RUNNER_TEMP/context-gates/bin
        if [ "$RUNNER_OS" = Windows ]; then scripts=$RUNNER_TEMP/context-gates/Scripts; fi
        "$PYTHON" -m venv "$RUNNER_TEMP/context-gates"
        "$scripts/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$scripts/context-gates" >> "$GITHUB_OUTPUT"

    - id: base
      name: Find the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GIVEN: ${{ inputs.base }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: |
        base=${GIVEN:-${CONTEXT_GATES_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}}
        if [ -n "$base$BEFORE" ] && [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
        fi
        # A new branch has no commit before, and a forced push may have lost it.
        if [ -z "$base" ] && git merge-base "$BEFORE" HEAD > /dev/null 2>&1; then base=$BEFORE; fi
        echo "ref=$base" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        CONTEXT_GATES_BASE: ${{ steps.base.outputs.ref }}
        ARGS: ${{ inputs.args }}
      run: |
        set -o noglob
        # shellcheck disable=SC2086 # the flags are split at white space
        "$PROGRAM" check --format github $ARGS
