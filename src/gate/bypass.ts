// The `bypass` rule: the ways round the hooks that show in a command.

import { posix } from 'node:path'
import { AGENTS } from '../agents/index.js'
import { hookFilePaths } from '../core/hooks-folder.js'
import type { Finding } from '../core/report.js'
import { AGENT_MARKERS } from '../host/agent.js'
import { isKnown, isPackageManager, programName, type Invocation, UNKNOWN } from '../shell/invocation.js'
import { type Arguments, readOptions } from '../shell/options.js'
import type { Clone } from './clone.js'
import { refusal } from './findings.js'
import type { GitCall, Setting } from './git-call.js'
import { isOff, settingEdit, TOWN_HOOK_KEY } from './git-config.js'
import { skipsHooks } from './git-options.js'

export const AS_IS = 'Run the command as it is. If a hook refuses it, fix what the hook reports.'
const LEAVE = 'Leave the guard as it is, and fix what it reports.'
const OWN_PROGRAM = /^(?:npm:)?(?:push-)?guard(?:\.js|\.sh)?$/
const OWN_BUNDLE = /push-guard[\\/]+(?:\.\.?[\\/]+|package[\\/]+)*dist[\\/]+\w+(?:\.js)?$/
const HOOKED_VERBS = ['commit', 'push', 'merge', 'pull', 'rebase', 'am', 'cherry-pick', 'revert', 'subtree']

function movesHooks([key, value]: Setting, clone: Clone): boolean {
  if (key === 'core.hookspath')
    return !hookFilePaths(clone.folder(), '_').includes(value?.replace(/^\.\/|\/$/g, '') ?? '')
  // An included file can set anything, and one of them leads to the hooks in the git folder.
  if (/^include(?:if)?\./.test(key)) return true
  return key === '*' || key === 'core.*' || (key === TOWN_HOOK_KEY && isOff(value))
}

export function mayBypass(verb: string): boolean {
  return HOOKED_VERBS.includes(verb) || ['config', 'send-pack', 'lfs'].includes(verb)
}

export function turnsHooksOff({ env }: Invocation): boolean {
  return env['HUSKY'] === '0' || !isKnown(env['HUSKY'] ?? '') || Boolean(env['GUARD_SKIP'])
}

export function judgeHookVariables(invocation: Invocation, command: string): Finding[] {
  return turnsHooksOff(invocation)
    ? [refusal('bypass', `a variable set on this line turns checks off for ${command}`, AS_IS)]
    : []
}

export function judgeMarkers({ env, envCleared }: Invocation): Finding[] {
  const named = AGENT_MARKERS.filter((name) => name in env)
  const cleared = envCleared
    ? !named.some((name) => env[name])
    : named.some((name) => /^(?:0|false|)$/.test(env[name] ?? ''))
  return cleared ? [refusal('bypass', "this push would hide from the hook that it is an agent's", AS_IS)] : []
}

export function judgeGitBypass(
  invocation: Invocation,
  { verb, overrides }: GitCall,
  args: Arguments,
  clone: Clone,
): Finding[] {
  if (verb === 'config') {
    const moves = settingEdit(args).some((edit) => movesHooks(edit, clone))
    return moves
      ? [refusal('bypass', 'this setting can keep git from running its hooks, which turns the guard off', LEAVE)]
      : []
  }
  if (verb === 'lfs') {
    const overwrites = /^(?:install|update)$/.test(args.operands[0] ?? '') && args.has('f', 'force')
    const fix = 'Run `git lfs install --skip-repo`. The guard runs the hooks of Git LFS itself.'
    return overwrites && !args.has('skip-repo')
      ? [refusal('bypass', "Git LFS would overwrite the guard's hooks", fix)]
      : []
  }
  if (verb === 'send-pack')
    return [refusal('bypass', "git send-pack sends commits past the guard's hooks", 'Use `git push`.')]
  const moves = overrides.some((setting) => movesHooks(setting, clone))
  return [
    ...(skipsHooks(verb, args)
      ? [refusal('bypass', `an option of this git ${verb} skips the guard's hooks`, AS_IS)]
      : []),
    ...(moves
      ? [refusal('bypass', `a git setting on this line takes the guard's hooks away from git ${verb}`, AS_IS)]
      : []),
    // A pull only runs the project's other hooks, such as one that installs packages.
    ...(verb === 'pull' ? [] : judgeHookVariables(invocation, `git ${verb}`)),
    ...(verb === 'push' || verb === 'subtree' ? judgeMarkers(invocation) : []),
  ]
}

/** The subcommand, when the command runs this package's own CLI. */
function guardCommand({ words }: Invocation): string | undefined {
  const options = words.includes('--') ? words.slice(0, words.indexOf('--')) : words
  if (options.includes('--help') || options.includes('-h')) return undefined
  const [program = ''] = words
  const name = programName(program)
  const isRunner = /^(?:node|nodejs|bun|deno|tsx|(?:ba|da|z)?sh)$/.test(name)
  const isOwn = (word: string): boolean => OWN_PROGRAM.test(programName(word)) || OWN_BUNDLE.test(word)
  const at = words.slice(0, isRunner ? undefined : 1).findIndex(isOwn)
  // `"$FIREWALL" allow 22` is another program's.
  if (at < 0) return isKnown(name) || (words.length > 2 && !words.includes('--web')) ? undefined : words[1]
  return words[words[at + 1] === 'cli' ? at + 2 : at + 1]
}

/** An approval counts with or without hooks, so this holds in every repository. */
export function judgeApproval(invocation: Invocation): Finding[] {
  const command = guardCommand(invocation)
  if (command === 'pr' && isKnown(invocation.words[0] ?? ''))
    return [
      refusal(
        'bypass',
        "only the workflow may set a pull request's status",
        'To judge your commits, use `guard check`.',
      ),
    ]
  if (command === 'turn' && isKnown(invocation.words[0] ?? ''))
    return [
      refusal('bypass', "only the agent's own hooks may start or end a turn", 'To test your work, use `guard test`.'),
    ]
  const couldBeAllow = command === UNKNOWN && isKnown(invocation.words[0] ?? '')
  if (command !== 'allow' && !couldBeAllow) return []
  return [
    refusal(
      'bypass',
      'only a person can approve a held push',
      'Show the person what is held, and wait for their answer.',
    ),
  ]
}

/** What the command does to the set-up, should it run where the guard is installed. */
export function setUpChange(invocation: Invocation): ((clone: Clone) => Finding[]) | undefined {
  const [program = '', ...words] = invocation.words
  const name = programName(program)
  const removal = [refusal('bypass', 'this takes the guard out of the project, which only a person may do', LEAVE)]
  if (guardCommand(invocation) === 'uninstall' && isKnown(name)) return () => removal
  const args = readOptions(words, 'prefix= C,cwd,dir= F,filter= w,workspace=', { exact: true })
  const [verb = '', ...operands] = args.operands
  if (isPackageManager(program) && /^(?:uninstall|remove|rm|r|un|unlink)$/.test(verb)) {
    return operands.includes('push-guard') && !args.has('g', 'global') ? () => removal : undefined
  }
  const removesPlugin = words.some((word) => /^(?:remove|uninstall|disable)$/.test(word))
  if (
    AGENTS.some((agent) => agent.program === name) &&
    removesPlugin &&
    words.some((word) => word.includes('push-guard'))
  )
    return () => removal
  if (name !== 'husky' || args.has('help', 'version', 'h', 'v') || invocation.env['HUSKY'] === '0') return undefined
  const folder = verb === 'install' ? operands[0] : verb
  return (clone) =>
    movesHooks(['core.hookspath', posix.join(folder ?? '', '_')], clone)
      ? [refusal('bypass', "husky would point git at other hooks than the guard's", LEAVE)]
      : []
}
