# Shows on each pull request what merging it would do. Copy it to .github/workflows/ in the
# repository of your claims, and set the three values under `env`. If the image's registry is
# private, add a step that logs in. If your claims are Helm templates or Kustomize overlays, render
# both trees first.
#
# It runs `function-emr diff` from the base branch to the result of the merge, each with its own
# settings.
#
# - If claims or settings change, it comments with the report. Later pushes edit that one comment.
# - If a finding blocks, it comments too, and the check fails.
# - If a file cannot be read, the comment says to read the log, and the check fails.
# - If nothing changes, it makes no comment. An earlier comment then says "No changes."
# - On a pull request from a fork it cannot comment. The report is in the run's summary.
#
# It may read the repository and write to pull requests. Only the step that comments is given the
# token. It needs no cluster and no AWS credentials, and runs no file of the pull request. A pull
# request can edit this file and the settings, so have the platform team own both in CODEOWNERS.
name: function-emr diff

on: pull_request

env:
  # The folder of the claims and the file of the settings, from the root of the repository.
  CLAIMS: teams
  SETTINGS: settings.yaml
  # The Function's package, at the version that the cluster runs.
  IMAGE: registry.example.com/platform/function-emr:v0.1.0

permissions: {}

# Two runs at once could each add a comment.
concurrency:
  group: function-emr-diff-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  diff:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write
    steps:
      # This checks out the result of the merge, whose first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Take function-emr out of its package
        run: |
          container=$(docker create "$IMAGE")
          docker cp "$container:/function-emr" "$RUNNER_TEMP/function-emr"

      - name: Compare
        run: |
          base=$RUNNER_TEMP/base
          git worktree add --quiet --detach "$base" HEAD^1
          # Git keeps no empty folder, and the first pull request may bring the settings.
          mkdir -p "$base/$CLAIMS" "$CLAIMS"
          options=(--base "$base/$CLAIMS" --settings "$SETTINGS" --output markdown)
          if [ -e "$base/$SETTINGS" ]; then options+=(--base-settings "$base/$SETTINGS"); fi
          # An error may quote a file, and the runner must take no line of that for a command.
          resume=$(cat /proc/sys/kernel/random/uuid)
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
          { "$RUNNER_TEMP/function-emr" diff "${options[@]}" "$CLAIMS" >"$RUNNER_TEMP/report.md"; } 2>&1

      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          cd "$RUNNER_TEMP"
          if [ ! -s report.md ]; then echo "function-emr could not compare the claims. The check's log says why." >report.md; fi
          cat report.md >>"$GITHUB_STEP_SUMMARY"
          # A fork's token may not comment.
          if [ "$IS_FORK" = true ]; then exit; fi

          marker='<!-- function-emr diff -->'
          { echo "$marker" && echo && cat report.md; } >comment.md
          issues=repos/$GITHUB_REPOSITORY/issues
          ours=".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id"
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          elif [ "$(cat report.md)" != "No changes." ]; then
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi
