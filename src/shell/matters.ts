// The quick tests that spare most tool calls a process. The Claude Code mod loads this file, so it imports only from agents/ and core/.

import { AGENTS } from '../agents/index.js'
import { PACKAGE_MANAGER_NAMES } from '../core/package-managers.js'
import { anyOf, oneOf, wordsIn } from '../core/patterns.js'

/** In characters. A longer line is refused unread. */
export const MAX_LINE_LENGTH = 1_000_000

const NAMES = anyOf(
  [...wordsIn('git guard husky hook push commit rebase verif'), /\b(?:gh|gs|gt|pull|pr|rerun|watch)\b/],
  'i',
)
// Where the shell stands is not known here, so any change to a file may be one to the guard's.
const WRITING_PROGRAMS = wordsIn(`
  rm rmdir unlink shred trash rimraf del Remove-Item find
  mv cp ln install rsync tee sponge truncate touch mkdir dd chmod chown chattr curl wget tar unzip
  sed gsed perl ruby awk gawk patch apply_patch vi vim nvi nvim nano emacs ed ex`)
const WRITERS = new RegExp(String.raw`\b${oneOf(WRITING_PROGRAMS)}\b`)
const INSTALLERS = [...PACKAGE_MANAGER_NAMES, ...wordsIn('pip pip3 cargo go bundle brew apt apt-get')]
const PACKAGE_INSTALL = new RegExp(String.raw`\b${oneOf(INSTALLERS)} install\b`, 'g')
// What a package script would hand on to git or to the guard.
const SCRIPT_ARGUMENT = /\s(?:-[a-z]*[nfd][a-z]*|--(?:no-v|force|mirror|delete|admin)\S*|[+:]\S+|allow|uninstall)(?!\S)/
const RUNS_SCRIPT = new RegExp(String.raw`\b${oneOf(PACKAGE_MANAGER_NAMES)}\b|--run\b`)
const HARMLESS_REDIRECT = />&[\d-]|>>?\s*\/dev\/null\b/g
const INTERPRETER = oneOf(['node', 'bun', 'deno', /python[\d.]*/])
const GIVES_CODE = oneOf([/\s+(?:-\w*[cep]|--eval|--print|eval)\b/, /\s*<</])
const INLINE_CODE = anyOf([new RegExp(String.raw`\b${INTERPRETER}(?:\s+-\S*)*?${GIVES_CODE}`), /\|\s*(?:node|python)/])
// Words can be put together from variables, substitutions, escapes and braces.
const BUILT_WORDS = /\{[^\s{]*,|\b(?:xargs|env|unset)\b/
/** The agents' settings, and the folders that hold them. */
const AGENT_PATHS = AGENTS.flatMap(({ file, switches = {} }) => [file, ...Object.keys(switches)]).flatMap((file) =>
  file.split('/').map((_, at, names) => names.slice(0, at + 1).join('/')),
)
const GUARD_FILE = anyOf(
  [
    ...wordsIn('hooks husky push-guard gh-stack pre-push pre-rebase commit-msg'),
    /\.git(?:config)?\b/,
    /package\.json$/,
    /(?:^|[\\/])config(?:\.worktree)?$/,
  ],
  'i',
)

/** Whether a package script is given such an argument. Only where nothing is quoted is it plain where a command ends. */
function handsOnArgument(line: string, bare: string): boolean {
  const commands = line === bare ? bare.split(/[|;]|&&/) : [bare]
  return commands.some((command) => RUNS_SCRIPT.test(command) && SCRIPT_ARGUMENT.test(command))
}

/** False only for a shell line that no rule could refuse or note. */
export function couldMatter(line: string): boolean {
  if (line.length > MAX_LINE_LENGTH || /[$`]|\\[0-7x]/.test(line)) return true
  const bare = line.replace(/\\\r?\n|['"\\]/g, '')
  return (
    [NAMES, INLINE_CODE, BUILT_WORDS].some((pattern) => pattern.test(bare)) ||
    handsOnArgument(line, bare) ||
    WRITERS.test(bare.replace(PACKAGE_INSTALL, '')) ||
    bare.replace(HARMLESS_REDIRECT, '').includes('>')
  )
}

/** False only for a path whose name rules out the guard's hooks, its state, and git's and the agents' settings. */
export function couldBeGuardFile(path: string): boolean {
  const plain = path.replaceAll('\\', '/').toLowerCase()
  return GUARD_FILE.test(path) || AGENT_PATHS.some((end) => plain.endsWith(end))
}
