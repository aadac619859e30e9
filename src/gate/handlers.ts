// Hands each thing that a line would do to the rules that it concerns.

import { isInside } from '../host/files.js'
import { isKnown, type Launch, type Handlers, programName, type Invocation } from '../shell/invocation.js'
import { pathFrom } from '../shell/state.js'
import { judgeApproval, setUpChange } from './bypass.js'
import type { CallCheck } from './call-check.js'
import { checkGh } from './check-gh.js'
import { checkGit } from './check-git.js'
import { fileChanges } from './file-changes.js'
import { refusal } from './findings.js'
import { judgeForgeCall } from './forge-calls.js'
import { readGitCall, settingsFrom } from './git-call.js'
import { judgeOwnSettings, judgeSettingsFiles } from './git-settings.js'
import { judgeFileChange } from './guard-files.js'
import { gitOutput } from './known-output.js'
import { followOtherCommit } from './other-commits.js'
import { checkOtherTool } from './other-tools.js'
import { scriptLaunches } from './scripts.js'
import { couldTouchStack, unreadableLine } from './stack-unsure.js'

const GIT_PROGRAMS = ['git', 'hub', 'git-push', 'git-commit', 'git-rebase', 'git-send-pack', 'git-lfs']

const HOOK_MANAGERS = ['lefthook', 'pre-commit', 'prek', 'simple-git-hooks', 'overcommit']
const WRITES_HOOKS = /^(?:(?:--)?(?:un)?install|add|-[iu])$/

/** After a chmod that may reach the hooks, or another tool's install of its own, the files as they are now prove nothing. */
function unsettlesHooks(invocation: Invocation, root: string): boolean {
  const [program = '', ...args] = invocation.words
  const name = programName(program)
  if (HOOK_MANAGERS.includes(name)) return name === 'simple-git-hooks' || args.some((arg) => WRITES_HOOKS.test(arg))
  const paths = fileChanges(invocation).flatMap(({ path }) => invocation.folders.map((at) => pathFrom(at, path)))
  return paths.some((path) => !isKnown(path) || isInside(path.replace(/(?<=[\\/])\.?\*$/, ''), root))
}

function checkInvocation(invocation: Invocation, check: CallCheck): Launch[] {
  const { clones } = check
  const name = programName(invocation.words[0] ?? '')
  check.refuse('bypass', [...judgeApproval(invocation), ...judgeForgeCall(invocation, check.said)])
  check.refuse('bypass', [
    ...judgeOwnSettings(settingsFrom(invocation.env)),
    ...judgeSettingsFiles(invocation, check.said),
  ])
  followOtherCommit(invocation, clones)
  // A program that a variable hides is taken for whichever of the two its arguments suit.
  if (name === 'gh' || !isKnown(name)) checkGh(invocation, check)
  if (GIT_PROGRAMS.includes(name) || !isKnown(name)) return checkGit(invocation, check)

  for (const change of fileChanges(invocation)) check.add('bypass', judgeFileChange(change, invocation.folders, check))
  if (name === 'chmod' || HOOK_MANAGERS.includes(name)) {
    clones.later(() => {
      for (const clone of clones.place(invocation.folders).clones)
        clone.hooksInDoubt ||= unsettlesHooks(invocation, clone.repo.cwd)
    })
  }
  checkOtherTool(invocation, check)
  const judgeSetUp = setUpChange(invocation)
  if (judgeSetUp) {
    for (const clone of clones.place(invocation.folders).clones)
      if (clone.guarded()) check.add('bypass', judgeSetUp(clone))
  }
  return scriptLaunches(invocation, check)
}

export function handlersFor(check: CallCheck, typesUnseen: boolean): Handlers {
  const { clones } = check
  return {
    run: (invocation) => checkInvocation(invocation, check),
    write: (path, folders) => check.add('bypass', judgeFileChange({ path }, folders, check)),
    awaitsTyping() {
      const message = "this starts a shell to be typed into, and what is typed there can't be checked"
      if (typesUnseen) check.add('bypass', [refusal('bypass', message, 'Run each command in a tool call of its own.')])
    },
    output(invocation) {
      const call = programName(invocation.words[0] ?? '') === 'git' ? readGitCall(invocation) : undefined
      return call && gitOutput(call, clones)
    },
    unreadable(text, why, folders) {
      const hasStack = couldTouchStack(text) && clones.place(folders).clones.some((clone) => clone.stacks())
      if (hasStack) check.add('stack', [unreadableLine(why)])
    },
  }
}
