// An agent's JSON settings, edited in place so that the user's comments, order and indentation stay.

import { applyEdits, findNodeAtLocation, modify, parse, type ParseError, parseTree } from 'jsonc-parser'
import { type KeyPath, valueIn } from '../../agents/agent.js'
import { GuardError } from '../../core/error.js'
import { oneOf } from '../../core/patterns.js'

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true }

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The line of the first thing in `text` that a parser with these options rejects. */
export function faultyLine(text: string, options: Parameters<typeof parse>[2]): number | undefined {
  const errors: ParseError[] = []
  parse(text, errors, options)
  return errors[0] && text.slice(0, errors[0].offset).split('\n').length
}

export function valueAt(text: string, path: KeyPath): unknown {
  return valueIn(parse(text, [], LENIENT), path)
}

/** The list at `path`, empty when it is not there. Anything that we could not add to without loss is an error. */
export function listAt(file: string, text: string, path: KeyPath): unknown[] {
  const unusable = (problem: string): GuardError =>
    new GuardError(`${file}: ${problem}`, 'Mend it and run this again. The file was not changed.')
  const line = faultyLine(text, LENIENT)
  if (line) throw unusable(`line ${line} is not valid JSON`)
  for (let depth = 0; depth < path.length; depth++) {
    const parent = valueAt(text, path.slice(0, depth))
    if (parent === undefined) return []
    const name = depth > 0 ? `"${path.slice(0, depth).join('.')}"` : 'its content'
    if (!isObject(parent)) throw unusable(`${name} must be an object`)
  }
  const list = valueAt(text, path)
  if (list !== undefined && !Array.isArray(list)) throw unusable(`"${path.join('.')}" must be a list`)
  return list ?? []
}

/** Sets a value; the index -1 appends to a list. */
export function withValue(text: string, path: KeyPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  const isMinified = /^\{".*\}$/.test(text.trim())
  return applyEdits(text, modify(text, [...path], value, isMinified ? {} : { formattingOptions }))
}

const SPACE_OR_COMMENT = [/\s/, /\/\/.*\r?\n/, /\/\*(?:(?!\*\/)[^])*\*\//]
const NEXT_COMMA = new RegExp(`^(${oneOf(SPACE_OR_COMMENT)}*),`)

/** Cuts out a value and its comma. The library's own removal also takes the comments around it. */
function cut(text: string, path: KeyPath): string {
  const value = findNodeAtLocation(parseTree(text, [], LENIENT)!, [...path])!
  const node = value.parent?.type === 'property' ? value.parent : value
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  // The line break that ends a comment has to stay.
  const head = text.slice(0, node.offset)
  const before = /\/\/[^"\n]*\n\s*$/.test(head) ? head : head.trimEnd()
  const after = text.slice(node.offset + node.length)
  if (NEXT_COMMA.test(after) || !previous) return before + after.replace(NEXT_COMMA, '$1')
  const end = previous.offset + previous.length
  return before.slice(0, end) + before.slice(end).replace(NEXT_COMMA, '$1') + after
}

/** Removes a value, and each list or object above it that holds nothing else. */
export function withoutValue(text: string, path: KeyPath): string {
  const parent = path.slice(0, -1)
  const isAlone = Object.keys(valueAt(text, parent) as object).length === 1
  return isAlone && parent.length > 0 ? withoutValue(text, parent) : cut(text, path)
}
