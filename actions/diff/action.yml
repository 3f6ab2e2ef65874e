name: Verdict diff
description: Compare the rubrics or skills that a pull request changes with their base versions, case by case.

inputs:
  rubric:
    description: The rubric files or skill folders, one per line or separated by commas.
    required: true
  data:
    description: The case file. A skill takes `challenge` instead.
    default: ""
  challenge:
    description: The challenge file, for a skill.
    default: ""
  base-ref:
    description: What to compare with. By default the pull request's base commit.
    default: ""
  fail-on:
    description: What fails the job, as for `verdict diff --fail-on`. Empty never fails.
    default: regressed,error
  verify-lock:
    description: Fail unless each file freezes to the version in verdict.lock.
    default: "false"
  mock:
    description: Make the answers up, to try the action out.
    default: "false"
  confirm:
    description: Ask each flipped row this many more times, and pass over the unstable ones.
    default: ""
  comment:
    description: Post one comment per rubric, and update it on every push.
    default: "true"
  args:
    description: More flags for `verdict diff`.
    default: ""
  cli:
    description: The command that runs Verdict. By default it is installed from this action's own checkout.
    default: ""
  github-token:
    description: The token that posts the comment.
    default: ${{ github.token }}
  report:
    description: Send the runs' numbers to a Verdict server.
    default: "false"
  project:
    description: The project on that server.
    default: ""
  server:
    description: The server's URL. By default the one in the base commit's verdict.yaml.
    default: ""
  server-key:
    description: A key with the `report` scope.
    default: ""
  name:
    description: The rubric's name on the server.
    default: ""

outputs:
  kind:
    description: The kind of change. For several rubrics, each kind once, separated by commas.
    value: ${{ steps.review.outputs.kind }}
  regressed:
    description: How many cases regressed.
    value: ${{ steps.review.outputs.regressed }}

runs:
  using: composite
  steps:
    - id: python
      if: inputs.cli == ''
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Verdict
      if: inputs.cli == ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}/../..
      # -I keeps the pull request's own files off the import path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/verdict-venv"
        "$RUNNER_TEMP/verdict-venv/bin/python" -I -m pip install --quiet --constraint "$SOURCE/requirements-dev.txt" "$SOURCE"

    - id: review
      name: Compare
      shell: bash
      env:
        VERDICT_ACTION_CLI: ${{ inputs.cli }}
        VERDICT_ACTION_RUBRIC: ${{ inputs.rubric }}
        VERDICT_ACTION_DATA: ${{ inputs.data }}
        VERDICT_ACTION_CHALLENGE: ${{ inputs.challenge }}
        VERDICT_ACTION_BASE_REF: ${{ inputs.base-ref }}
        VERDICT_ACTION_FAIL_ON: ${{ inputs.fail-on }}
        VERDICT_ACTION_VERIFY_LOCK: ${{ inputs.verify-lock }}
        VERDICT_ACTION_MOCK: ${{ inputs.mock }}
        VERDICT_ACTION_CONFIRM: ${{ inputs.confirm }}
        VERDICT_ACTION_COMMENT: ${{ inputs.comment }}
        VERDICT_ACTION_ARGS: ${{ inputs.args }}
        VERDICT_ACTION_GITHUB_TOKEN: ${{ inputs.github-token }}
        VERDICT_ACTION_REPORT: ${{ inputs.report }}
        VERDICT_ACTION_PROJECT: ${{ inputs.project }}
        VERDICT_ACTION_SERVER: ${{ inputs.server }}
        VERDICT_ACTION_SERVER_KEY: ${{ inputs.server-key }}
        VERDICT_ACTION_NAME: ${{ inputs.name }}
      # The store is kept outside the checkout, where a pull request cannot plant answers.
      run: |
        export VERDICT_DATA_DIR="${VERDICT_DATA_DIR:-$RUNNER_TEMP/verdict}"
        read -ra cli <<<"$VERDICT_ACTION_CLI"
        if [ "${#cli[@]}" -eq 0 ]; then cli=("$RUNNER_TEMP/verdict-venv/bin/verdict"); fi
        "${cli[@]}" action
