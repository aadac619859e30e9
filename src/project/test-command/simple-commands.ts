// A line as the programs that it starts, and the way back from changed words to a line.

import { posix } from 'node:path'
import { shellWord } from '../../core/text.js'
import { readShell, type ShellCommand } from './syntax.js'
import { peel } from './wrappers.js'

/** One program that a line starts. */
export interface SimpleCommand extends Omit<ShellCommand, 'words'> {
  /** The variables and wrappers before the program. */
  front: string[]
  /** The program and its arguments, without quotes. */
  words: string[]
  /** `front` and `words` as they are written. */
  written: string[]
  /** The file that it is written in. Its `folder` is from the repository's root too. */
  file: string
}

export interface Source {
  file?: string
  folder?: string
  /** Whether the package has a script of this name, which `yarn NAME` then prefers to a program. */
  isScript?: (name: string) => boolean
}

export function joinFolders(...folders: string[]): string {
  return posix.join(...folders).replace(/^\.\/?$|\/$/, '')
}

export function peeled(commands: readonly ShellCommand[], source: Source = {}): SimpleCommand[] {
  const { file = '', folder = '', isScript = () => false } = source
  return commands.map((command) => {
    const values = command.words.map(({ value }) => value)
    const found = peel(values, isScript)
    return {
      ...command,
      front: values.slice(0, found.at),
      words: values.slice(found.at),
      written: command.words.map(({ text }) => text),
      folder: joinFolders(folder, command.folder, found.folder),
      file,
    }
  })
}

export function simpleCommands(line: string, source?: Source): SimpleCommand[] {
  return peeled(readShell(line), source)
}

/** A command as text, with other words behind its wrappers. A word that it already has keeps its spelling. */
export function commandText(
  { front, words, written, redirects }: SimpleCommand,
  changed: readonly string[] = words,
): string {
  const spelled = changed.map((word) =>
    words.includes(word) ? written[front.length + words.indexOf(word)] : shellWord(word),
  )
  return [...written.slice(0, front.length), ...spelled, ...redirects.map(({ text }) => text)].join(' ')
}

/** `line` with each command replaced by the text that `change` gives for it, if any. */
export function rewriteLine(
  line: string,
  change: (command: SimpleCommand) => string | undefined,
  source?: Source,
): string {
  const plain = line.replaceAll('\r\n', '\n')
  const rewritten = simpleCommands(plain, source).reduceRight((text, command) => {
    const changed = command.isSyntax ? undefined : change(command)
    return changed === undefined ? text : text.slice(0, command.pos) + changed + text.slice(command.end)
  }, plain)
  return rewritten === plain ? line : rewritten
}
