// The lint and type checks that a project's CI runs, and its suites do not.

import { posix } from 'node:path'
import type { Snapshot } from '../git/objects.js'
import { CHECKERS } from '../project/checkers.js'
import { isWorkflow } from '../project/ci/files.js'
import { readWorkflow } from '../project/ci/scripts.js'
import type { NamedSuite, Suite } from '../project/suites/suite.js'
import { CommandReader } from '../project/test-command/reader.js'
import { commandText, type SimpleCommand } from '../project/test-command/simple-commands.js'

const FORMATTERS = [/^(prettier|oxfmt|black|ruff format|cargo fmt)\b.* --check\b/, /^(go vet|ty check)\b/]
/** Such a command changes files, or only builds or installs. */
const DOES_MORE = /\s--(?:fix|write)\b|\b(?:install|build|publish|release|deploy)\b|\$/

/** The checker that a command starts, if any. */
function checkerOf({ words }: SimpleCommand): string | undefined {
  const text = `${words.join(' ').replace(/^(?:uv|poetry|pdm) run (?:--\S+ )*|^python[\d.]* -m /, '')} `
  const named = CHECKERS.flatMap(({ programs }) => programs).find((program) => text.startsWith(`${program} `))
  return named?.replace(/ (?:\.|check)$/, '') ?? FORMATTERS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean)
}

/** As entries of the `suites` setting, named after their checkers. */
export function checksOnlyInCi(files: Snapshot, home: string, suites: readonly Suite[]): Record<string, NamedSuite> {
  const reader = new CommandReader(files)
  const idOf = (command: SimpleCommand): string => `${checkerOf(command)} in ${command.folder}`
  const known = new Set(suites.flatMap(({ starts }) => starts).map(idOf))
  const workflows = [...files.read(files.list().filter(isWorkflow))].map(([path, text]) => readWorkflow(path, text))
  const gating = workflows.flatMap(({ scripts }) => scripts).filter(({ runs, counts }) => runs && counts)
  const checks: Record<string, NamedSuite> = {}
  for (const { code, folder } of gating) {
    for (const command of reader.line(code, folder === '.' ? '' : folder)) {
      const fresh = reader.reached([command]).filter((inner) => checkerOf(inner) && !known.has(idOf(inner)))
      const run = commandText(command)
      const doesMore = DOES_MORE.test(run) || fresh.some(({ words }) => words.includes('--fix'))
      if (fresh.length === 0 || doesMore || command.isSyntax || command.folder.includes('$')) continue
      for (const inner of fresh) known.add(idOf(inner))
      const dir = posix.relative(`/${home}`, `/${reader.line(run, '')[0]?.folder ? folder : command.folder}`)
      const name = [dir, [...new Set(fresh.map(checkerOf))].join('+')].filter(Boolean).join(' ').replaceAll(' ', '-')
      checks[name] = dir ? { dir, run } : { run }
    }
  }
  return checks
}
