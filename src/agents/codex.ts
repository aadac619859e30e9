import { type Agent, HOOK_SECONDS, type HookSetup, type InstalledHook, valueIn } from './agent.js'
import { EVENTS, preToolUse, turnOutput } from './common.js'

const FILE = '.codex/hooks.json'
const DEFAULT_TIMEOUT = 600
const tools = ['Bash', 'apply_patch']

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase()

/** As in Codex's hooks/src/engine/discovery.rs: the entry with its defaults, as JSON with sorted keys. */
function identityOf({ event, matcher, hook }: InstalledHook): string {
  const { command, timeout = DEFAULT_TIMEOUT, statusMessage, type } = hook
  const hooks = [{ async: false, command, statusMessage, timeout, type }]
  return JSON.stringify({ event_name: snakeCase(event), hooks, matcher })
}

/** Codex runs a project's hook only while the user's config.toml holds the hash of that very entry. */
const whySkipped: HookSetup['whySkipped'] = (hooks, { env, home, roots, join, readToml, sha256 }) => {
  const user = readToml(join(env['CODEX_HOME'] || join(home, '.codex'), 'config.toml'))
  const project = readToml(join(roots[0] ?? '', '.codex', 'config.toml'))
  if ((valueIn(project, ['features', 'hooks']) ?? valueIn(user, ['features', 'hooks'])) === false) {
    return { text: '"features.hooks" turns all hooks off in Codex', fix: 'Remove that setting from config.toml.' }
  }
  // A linked worktree shares the trust of the main one.
  if (!roots.some((root) => valueIn(user, ['projects', root, 'trust_level']) === 'trusted')) {
    const fix = 'Start Codex here and trust the folder. Then open /hooks there, and trust the hooks.'
    return { text: 'Codex skips the hooks, because this project is not trusted', fix }
  }
  for (const hook of hooks) {
    const keys = roots.map((root) => [join(root, FILE), snakeCase(hook.event), ...hook.place].join(':'))
    const state = keys.map((key) => valueIn(user, ['hooks', 'state', key])).find(Boolean)
    const [hash, isOff] = [valueIn(state, ['trusted_hash']), valueIn(state, ['enabled']) === false]
    if (hash === `sha256:${sha256(identityOf(hook))}` && !isOff) continue
    const why = isOff ? 'is switched off' : hash ? 'has changed since it was trusted' : 'is not trusted'
    const fix = 'Open /hooks in Codex, trust the hook and leave it on.'
    return { text: `Codex skips the ${hook.event} hook, because it ${why}`, fix }
  }
  return undefined
}

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  markers: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
  variables: 'CODEX_*',
  ownPrograms: /[\\/]codex-(?:arg0\w*|path)$/,
  file: FILE,
  setup: {
    kind: 'hooks',
    events: EVENTS,
    entry: (command, moment) => ({
      ...(moment === 'tool' && { matcher: tools.join('|') }),
      hooks: [{ type: 'command', command, timeout: HOOK_SECONDS }],
    }),
    timeout: HOOK_SECONDS,
    tools,
    whySkipped,
  },
  next: 'Codex skips each new hook until you trust it: open /hooks there.',
  switches: { '.codex/config.toml': /hooks\s*=\s*false|hooks\.state|trusted_hash/ },
  typesUnseen: true,
  answer: preToolUse,
  answerTurn: (answer) => turnOutput(answer, EVENTS.start),
}
