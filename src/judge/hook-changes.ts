// Whether a push takes the guard out of the files that start it.

import { posix } from 'node:path'
import { hookFilePaths } from '../core/hooks-folder.js'
import { anyOf, oneOf, wordsIn } from '../core/patterns.js'
import type { Snapshot } from '../git/objects.js'
import type { FileChange } from '../git/types.js'
import { isAgentFile, lostRegistration } from '../project/agents/registration.js'
import { callsGuard, codeLines, GUARD_HOOKS, LAUNCHER, launcherText, mayReadRefs } from '../project/hook-files.js'

export interface HookChange {
  file: string
  before: string[]
  after: string[]
}

const HOOK_SCRIPT = new RegExp(`(?:^|/)(?:${GUARD_HOOKS.join('|')})$`)
const MANAGER_FILE = /(?:^|\/)\.?(?:lefthook\.ya?ml|simple-git-hooks\.\w+)$/
const STARTERS = [LAUNCHER, '_/h', ...GUARD_HOOKS.map((hook) => `_/${hook}`)]
const DIVERTING_WORDS = wordsIn(
  'exit exec return if case while until for trap alias read cat unset export shift cd eval source .',
)
// Put before the guard's line, these can keep it from running, from failing the hook, or from seeing the refs.
const DIVERTS = anyOf([
  /^\w+=/, // a variable
  '()', // a function
  '<<', // a here-document
  /(?:&&|[\\{(|])$/, // a line that goes on
  new RegExp(String.raw`(?:^|[;&|]\s*)${oneOf([...DIVERTING_WORDS, /set \+\w*e/])}(?:\s|;|$)`),
])

function difference(before: readonly string[], after: readonly string[]): Omit<HookChange, 'file'> {
  return {
    before: before.filter((line) => !after.includes(line)),
    after: after.filter((line) => !before.includes(line)),
  }
}

function scriptChange(before: string[], after: string[]): Omit<HookChange, 'file'> | undefined {
  const calls = before.filter((line) => callsGuard(line))
  if (calls.length === 0) return undefined
  const change = difference(before, after)
  const firstCall = after.findIndex((line) => calls.includes(line))
  const lead = after.slice(0, Math.max(0, firstCall))
  const needsRefs = calls.some((line) => callsGuard(line, 'pre-push') && !line.startsWith('run:'))
  const isDiverted = lead.some(
    (line) => change.after.includes(line) && (DIVERTS.test(line) || (needsRefs && mayReadRefs(line))),
  )
  return isDiverted || calls.some((line) => !after.includes(line)) ? change : undefined
}

/** The lines of a package.json that bring in the guard: its dependency, the script that installs it, and hook commands. */
function manifestLines(text: string): Map<string, string> {
  const kinds = {
    dependency: /"push-guard"\s*:\s*"[^"]*"/,
    install: /"(?:prepare|postinstall)"\s*:\s*".*guard init.*"/,
  }
  const found = Object.entries(kinds).flatMap(
    ([kind, pattern]) => pattern.exec(text)?.map((line) => [kind, line] as const) ?? [],
  )
  const hooks = GUARD_HOOKS.flatMap((hook) =>
    codeLines(text)
      .filter((line) => callsGuard(line, hook))
      .map((line) => [hook, line] as const),
  )
  return new Map([...found, ...hooks])
}

export function usesGuard(files: Snapshot, folder: string): boolean {
  const [manifest, hooks] = [posix.join(folder, 'package.json'), hookFilePaths(folder, 'pre-push')]
  const texts = files.read([manifest, ...hooks])
  return manifestLines(texts.get(manifest) ?? '').size > 0 || hooks.some((hook) => callsGuard(texts.get(hook) ?? ''))
}

function isStarter(path: string, folder: string): boolean {
  return STARTERS.some((name) => hookFilePaths(folder, name).includes(path))
}

export function isHookFile(path: string, folder: string): boolean {
  if (isStarter(path, folder) || isAgentFile(path)) return true
  return path === posix.join(folder, 'package.json') || HOOK_SCRIPT.test(path) || MANAGER_FILE.test(path)
}

export function hookChanges(
  folder: string,
  changes: readonly FileChange[],
  before: Snapshot,
  after: Snapshot,
): HookChange[] {
  const touched = changes.filter((change) => change.before && isHookFile(change.path, folder))
  const [was, is] = [before, after].map((files) => files.read(touched.map(({ path }) => path)))
  return touched.flatMap(({ path: file, ...modes }): HookChange[] => {
    const [oldText, newText] = [was?.get(file) ?? '', is?.get(file) ?? '']
    if (isAgentFile(file)) {
      const lost = lostRegistration(file, folder, oldText, newText)
      return lost ? [{ file, ...lost }] : []
    }
    const [oldLines, newLines] = [codeLines(oldText), codeLines(newText)]
    if (posix.basename(file) === 'package.json') {
      const kept = manifestLines(newText)
      const gone = [...manifestLines(oldText)].filter(([kind]) => !kept.has(kind)).map(([, line]) => line)
      return gone.length > 0 ? [{ file, before: gone, after: [] }] : []
    }
    if (!isStarter(file, folder)) {
      const change = scriptChange(oldLines, newLines)
      return change ? [{ file, ...change }] : []
    }
    const isStub = HOOK_SCRIPT.test(file)
    if (isStub && modes.before?.mode === '100755' && modes.after?.mode === '100644') {
      return [{ file, before: ['executable'], after: ['not executable'] }]
    }
    // An upgrade brings the launcher of the installed version.
    const accepted = [oldLines, ...(file.endsWith(LAUNCHER) ? [codeLines(launcherText())] : [])]
    return accepted.some((lines) => lines.join('\n') === newLines.join('\n'))
      ? []
      : [{ file, ...difference(oldLines, newLines) }]
  })
}
