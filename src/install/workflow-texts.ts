// The workflows of GitHub Actions. In one file, the tests would be skipped on the check's events, and a skipped job counts as passed.

import { APPROVING_WORDS, STATUS_CONTEXT } from '../core/approving-line.js'
import { shellWord } from '../core/text.js'

export const TESTS_JOB = 'push-guard-tests'
const START_JOB = 'push-guard-start'
const PULL_NUMBER = 'github.event.workflow_run.display_title || github.event.issue.number'

export interface WorkflowFacts {
  /** From the repository's root. */
  tarball: string
  folder: string
  /** The line that installs the project's packages, if it has any. */
  install: string | undefined
}

const GUARD = 'node "$RUNNER_TEMP/package/dist/guard.js"'

/** An approval may have any spacing after this word. */
const [COMMAND] = APPROVING_WORDS.split(' ')

/** It comes before the checkout, so it has no settings, and knows the status's context only for the default branch. */
const PENDING_STEP = `      # If the job dies before the guard starts, the head must not stay green.
      - name: Take back an earlier status
        if: github.event_name != 'merge_group'
        continue-on-error: true
        shell: node {0}
        env:
          GITHUB_TOKEN: \${{ github.token }}
          NUMBER: \${{ ${PULL_NUMBER} }}
        run: |
          const { GITHUB_API_URL, GITHUB_REPOSITORY, GITHUB_TOKEN, NUMBER } = process.env
          const headers = { authorization: 'Bearer ' + GITHUB_TOKEN, 'content-type': 'application/json' }
          async function call(path, options) {
            const answer = await fetch([GITHUB_API_URL, 'repos', GITHUB_REPOSITORY, path].join('/'), { headers, ...options })
            if (!answer.ok) throw new Error(path + ' gave ' + answer.status)
            return answer.json()
          }
          call('pulls/' + Number(NUMBER)).then(({ state, head, base, stack }) => {
            if (state !== 'open' || (stack?.base ?? base).ref !== base.repo.default_branch) return
            const body = JSON.stringify({ context: '${STATUS_CONTEXT}', state: 'pending', description: 'Checking' })
            return call('statuses/' + head.sha, { method: 'POST', body })
          })`

function unpackStep({ tarball }: WorkflowFacts): string {
  return `      - name: Unpack the guard
        run: |
          tar -xzf ${shellWord(tarball)} -C "$RUNNER_TEMP"`
}

function inFolder({ folder }: WorkflowFacts): string {
  return folder && `\n        working-directory: ${JSON.stringify(folder)}`
}

/** Public repositories block `pull_request_target` by default. `workflow_run` too runs the default branch's copy, with a token that writes. */
export function startWorkflow(): string {
  return `# The end of this run starts push-guard.yml, which takes the pull request's number from the run's name.
name: ${START_JOB}
run-name: \${{ github.event.pull_request.number }}
on:
  pull_request:
    types: [opened, reopened, synchronize, edited, stacked]
permissions: {}
jobs:
  ${START_JOB}:
    runs-on: ubuntu-latest
    steps:
      - run: echo 'The verdict is the status ${STATUS_CONTEXT}.'
`
}

export function checkWorkflow(facts: WorkflowFacts): string {
  return `# This job's token can write, also for a fork's pull request. Never check out, install or run a pull request's code here.
name: push-guard
on:
  workflow_run:
    workflows: [${START_JOB}]
    types: [completed]
  issue_comment:
    types: [created, edited, deleted]
  merge_group:
permissions:
  contents: read
  pull-requests: write
  statuses: write
jobs:
  judge:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '${COMMAND}') || contains(github.event.changes.body.from, '${COMMAND}')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # One run at a time, so that an older verdict can't overwrite a newer one.
    concurrency: push-guard-\${{ ${PULL_NUMBER} || github.sha }}
    steps:
${PENDING_STEP}
      - uses: actions/checkout@v7
        with:
          ref: \${{ github.event.repository.default_branch }}
          fetch-depth: 0
${unpackStep(facts)}
      - name: Judge the pull request
        run: ${GUARD} pr${inFolder(facts)}
        env:
          GITHUB_TOKEN: \${{ github.token }}
`
}

export function testsWorkflow(facts: WorkflowFacts): string {
  const install = facts.install ? `      - run: ${facts.install}${inFolder(facts)}\n` : ''
  return `# This job runs the pull request's code, so its token only reads.
name: ${TESTS_JOB}
on:
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  ${TESTS_JOB}:
    runs-on: ubuntu-latest
    env:
      HUSKY: 0
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
${unpackStep(facts)}
      # Set up here whatever your tests need and the runner lacks.
${install}      - name: Run the whole suite
        run: ${GUARD} check --range "$BASE..HEAD" --only tests --format github${inFolder(facts)}
        env:
          BASE: \${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
`
}
