// The words of a file that may name another package or a path. It errs on the side of too many, which only costs time.

import { anyOf } from '../../core/patterns.js'

export interface Mention {
  word: string
  /** It is the whole of a string, or a word of a shell line. */
  isWhole: boolean
  /** Its line imports something, or puts a path together. */
  isInPath: boolean
  /** Its line starts from the file's own folder, and not from the one that the tests run in. */
  isFromFile: boolean
  /** Its line copies or writes something, or says where output goes. */
  isInWrite: boolean
}

/** What stands between two parts of a path, as in `join('..', 'cart')` and `.join("..").join("cart")`. */
const BETWEEN_PARTS = /(["'`])\s*(?:,|\)\s*\.join\()\s*["'`]/g
/** A part that is only known when the code runs. */
const COMPUTED = /\$\{[^}"'`\n]*\}|["'`]\s*\+\s*[\w.]+/g
/** The folder above another, with no dots to show it. */
const FOLDER_ABOVE = /dirname\((__dirname|import\.meta\.dirname|process\.cwd\(\))\)/g
/** Python's way from a file to the folders above it, up to where the rest of the path starts. */
const PARENTS_OF_FILE = /Path\(__file__\)(?:\.resolve\(\))?((?:\.parent)+) *\/ *(["'])/g
/** What starts a string, and what has a slash in it. */
const IN_CODE = /(?<=["'`])[\w@~#.*/-]+|(?<![\w@~#.*/-])[\w@~#.*-]*\/[\w@~#.*/-]*/g
const IN_SHELL = /[\w@~#.*/-]+/g
/** Not a comment's slashes, nor a glob for any folder. */
const STARTS_A_NAME = /^(?:\.?[\w@~#]|\.\.?(?:\/|$))/
/** Examples in comments name many packages. Three slashes, and a type's import, are read by compilers. */
const COMMENT = /^\s*(?:\*|\/\/) (?!.*(?:import\(|@import))/
const QUOTES = `"'\``
const RUNS_COMMAND = /exec|spawn|Command|system/
const MAKES_PATH = /import|require|from|dirname|parent|join|resolve/
const STARTS_AT_FILE = /import|require|from|dirname|mock|include_/
const WRITES = anyOf([/\b(?:cp|mv|rsync)\b|\s(?:-o|>)\s/, /\b(?:out|dest)|[a-z](?:Out|Dest)|write|copy|generate/])
/** How much of a long line, such as minified code, speaks for a word in it. */
const NEAR = 200

function lineAround(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - NEAR), at)
  return (
    before.slice(before.lastIndexOf('\n') + 1) +
    text
      .slice(at, at + NEAR)
      .split('\n', 1)
      .join('')
  )
}

function mentionsBy(pattern: RegExp, text: string): Mention[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: spelled, index }) => {
    // In `${root}/packages/cart`, what the path starts from is not known.
    const word = spelled.replace(/^\*?\/(?!\/)/, '')
    if (!STARTS_A_NAME.test(word)) return []
    const line = lineAround(text, index)
    const isWhole = pattern === IN_SHELL || QUOTES.includes(text.charAt(index + spelled.length))
    const isInPath = MAKES_PATH.test(line)
    if (word === '.' && !isInPath) return []
    return { word, isWhole, isInPath, isFromFile: STARTS_AT_FILE.test(line), isInWrite: WRITES.test(line) }
  })
}

export function mentionsInShell(text: string): Mention[] {
  return mentionsBy(IN_SHELL, text)
}

/** Only the lines that have a `hint` are read word by word, which is the slow part. */
export function mentionsInCode(source: string, hint: RegExp): Mention[] {
  const fromFile = (_: string, parents: string, quote: string): string =>
    `dirname + ${quote}./${'../'.repeat(parents.split('.').length - 2)}`
  const text = source.replace(FOLDER_ABOVE, "join($1, '..')").replace(PARENTS_OF_FILE, fromFile)
  if (!hint.test(text)) return []
  const linesOf = (code: string): string[] => code.split('\n').filter((line) => hint.test(line) && !COMMENT.test(line))
  const plain = text.replace(COMPUTED, '*')
  const lines = linesOf(plain)
  // A list of names looks like the parts of a path, so names are read apart, and paths together.
  const apart = mentionsBy(IN_CODE, lines.join('\n')).filter(({ word }) => !/^[./]+$/.test(word))
  const joined = linesOf(plain.replace(BETWEEN_PARTS, '/')).join('\n')
  const together = mentionsBy(IN_CODE, joined).filter(({ word }) => /[./]/.test(word))
  const commands = lines.filter((line) => line.length < 2 * NEAR && RUNS_COMMAND.test(line))
  const strings = commands.flatMap((line) => line.match(/(["'`]).*?\1/g) ?? []).filter((string) => string.includes(' '))
  return [...apart, ...together, ...mentionsInShell(strings.join('\n'))]
}
