// `guard init --ci github`: writes the workflows, and says what to do on GitHub.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { STATUS_CONTEXT } from '../core/approving-line.js'
import { shellWord } from '../core/text.js'
import { askGit, fields, git } from '../git/run.js'
import { readText } from '../host/text-file.js'
import { CHECK_WORKFLOW, START_WORKFLOW, TESTS_WORKFLOW } from '../project/workflows.js'
import type { Installation } from './installation.js'
import { readManifest } from './manifest.js'
import { checkWorkflow, startWorkflow, TESTS_JOB, testsWorkflow } from './workflow-texts.js'

const USUAL_TARBALL = 'tools/push-guard.tgz'
/** By the first of these files that the project has. */
const INSTALLS: readonly (readonly [file: string, line: string])[] = [
  ['pnpm-lock.yaml', 'corepack enable && pnpm install --frozen-lockfile'],
  ['yarn.lock', 'corepack enable && yarn install'],
  ['bun.lock', 'npm install --global bun && bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci'],
  ['package.json', 'npm install'],
]

/** Unpacking a committed tarball needs no registry and runs no install script. */
function tarballOf({ repo, folder, project }: Installation): string {
  const { dependencies, devDependencies } = readManifest(project) ?? {}
  const declared = /^(?:file:)?([^:]+\.tgz)$/.exec({ ...dependencies, ...devDependencies }['push-guard'] ?? '')?.[1]
  const tracked = fields(git(repo, ['ls-files', '-z']), '\0').filter((path) => /push-guard[^/]*\.tgz$/.test(path))
  const usual = posix.join(folder, USUAL_TARBALL)
  const candidates = [...(declared ? [posix.join(folder, declared)] : []), usual, ...tracked]
  return candidates.find((path) => !path.startsWith('../') && existsSync(join(repo.cwd, path))) ?? usual
}

function tarballWarning({ repo }: Installation, tarball: string): string[] {
  if (!existsSync(join(repo.cwd, tarball))) {
    const make = 'Run npm install && npm pack in a clone of push-guard, and commit the result under that name.'
    return [`Warning: the workflows take the guard from ${tarball}, which is missing. ${make}`]
  }
  const isIgnored =
    askGit(repo, ['check-ignore', '-q', '--', tarball], { env: { GIT_LITERAL_PATHSPECS: undefined } }) !== undefined
  return isIgnored
    ? [`Warning: git ignores ${tarball}, which the workflows need. Run: git add -f ${shellWord(tarball)}`]
    : []
}

/** A team's own edits are never overwritten. */
function write(root: string, name: string, text: string): string {
  const path = join(root, name)
  const present = readText(path)?.replaceAll('\r\n', '\n')
  if (present === text) return `${name} is up to date.`
  if (present !== undefined)
    return `${name} differs from the guard's, and was left as it is. To replace it, delete it and run this again.`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  return `Wrote ${name}.`
}

/** They are not deleted with the hooks, since a required check that never starts blocks every merge. */
export function workflowsLeft(root: string): string[] {
  const left = [START_WORKFLOW, CHECK_WORKFLOW, TESTS_WORKFLOW].filter((name) => existsSync(join(root, name)))
  if (left.length === 0) return []
  return [
    `The check on pull requests stays. To end it, stop requiring ${STATUS_CONTEXT} and ${TESTS_JOB} on GitHub, and then delete ${left.join(', ')} and the tarball.`,
  ]
}

export function writeWorkflows(installation: Installation): string[] {
  const { repo, folder, project } = installation
  const install = INSTALLS.find(([file]) => existsSync(join(project, file)))?.[1]
  const facts = { tarball: tarballOf(installation), folder, install }
  return [
    write(repo.cwd, START_WORKFLOW, startWorkflow()),
    write(repo.cwd, CHECK_WORKFLOW, checkWorkflow(facts)),
    write(repo.cwd, TESTS_WORKFLOW, testsWorkflow(facts)),
    ...tarballWarning(installation, facts.tarball),
    'Land these on the default branch. Then, in its ruleset or branch protection on GitHub:',
    `  require a pull request, and make the status checks ${STATUS_CONTEXT} and ${TESTS_JOB} required, with GitHub Actions as their source.`,
    'If an Actions policy lists the allowed events, it needs pull_request, workflow_run, issue_comment and merge_group.',
    'If a coding agent can use its author\'s token, also set "approvers": "others".',
  ]
}
