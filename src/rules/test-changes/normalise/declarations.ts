// What a file of the code under test declares, read from its lines. Parsing it would lose its types, and take longer.

import type { Idioms } from '../../../project/languages/idioms.js'

export interface Parameter {
  name: string
  isRequired: boolean
  /** It is a key of an object that the function takes apart. */
  isKey: boolean
}

export interface Declaration {
  name: string
  /** The line that it stands in. */
  head: string
  /** Its first few lines. */
  body: string
  /** For a function, and for a class whose constructor is in sight. */
  parameters: Parameter[] | undefined
}

const MAX_LINE = 400
const MAX_HEAD_LINES = 30
const OPENS_PARAMETERS = /^\s*(?:<[^(]*>|\[[^(]*\])?\s*(?:[=:]\s*(?:async\s*)?(?:function\s*)?)?\(/

/** The pieces between the commas of a list, whose opening bracket comes just before `text`. */
function pieces(text: string): string[] | undefined {
  const found = ['']
  let depth = 0
  for (const [token] of text.matchAll(/(['"])(?:\\.|.)*?\1|\/\/.*|# .*|\/\*[^]*?\*\/|[=-]>|[^]/g)) {
    if (/^(?:\/[/*]|# )/.test(token)) continue
    if (/^[([{<]$/.test(token)) depth++
    if (/^[)\]}>]$/.test(token) && depth-- === 0) return found.map((piece) => piece.trim()).filter(Boolean)
    if (token === ',' && depth === 0) found.push('')
    else found[found.length - 1] += token
  }
  return undefined
}

function parametersIn(text: string, idioms: Idioms, isKey = false): Parameter[] | undefined {
  const written = pieces(text)?.filter((piece) => !/^(?:&?(?:mut )?self|cls|[*/])$|^this:/.test(piece))
  // What gathers the rest has no place of its own.
  if (!written || written.some((piece) => /^\*|\.\.\./.test(piece))) return undefined
  return written.flatMap((piece) => {
    if (piece.startsWith('{')) return parametersIn(piece.slice(1), idioms, true) ?? []
    const words = piece.replace(/^(?:(?:mut|public|private|protected|readonly) )+/, '').match(/[\w$]+/g) ?? []
    // Ruby gives a keyword's default where the others give a type, and a type is no literal.
    const hasDefault = /=(?!>)|^\w+\?|^\w+: (?:true|false|nil|[\d'":[{])/.test(piece)
    return { name: words.at(idioms.typeComesFirst ? -1 : 0) ?? '', isRequired: !hasDefault, isKey }
  })
}

/** A name and a bracket alone on a line start a method or a call. Only the line that closes the bracket tells which. */
function startsCall(lines: readonly string[], at: number): boolean {
  const indent = /^(\s+)[\w$]+\($/.exec(lines[at] as string)?.[1]
  const closing = indent && lines.slice(at + 1, at + MAX_HEAD_LINES).find((line) => line.startsWith(`${indent})`))
  return !!closing && !/^\s+\)\s*[:{]/.test(closing)
}

/** Reads files of one language. The two versions of a file share most lines, so each line is searched only once. */
export class DeclarationReader {
  private readonly patterns: RegExp[]
  /** For each line: the names that it declares, and where each ends. */
  private readonly known = new Map<string, [string, number][]>()

  constructor(private readonly idioms: Idioms) {
    this.patterns = idioms.declarations.map(({ source }) => new RegExp(source))
  }

  private namesIn(line: string): [string, number][] {
    const names = new Map<string, number>()
    if (line.length > MAX_LINE || /^\s*(?:\/\/|#|\/?\*)/.test(line)) return []
    for (const pattern of this.patterns.filter((one) => one.test(line)))
      for (const match of line.matchAll(new RegExp(pattern, 'gd')))
        names.set(match[1] ?? '', match.indices?.[1]?.[1] ?? 0)
    return [...names]
  }

  read(text: string): Declaration[] {
    const lines = text.split(/\r?\n/)
    const found: Declaration[] = []
    let lastClass: Declaration | undefined
    lines.forEach((line, at) => {
      if (!this.known.has(line)) this.known.set(line, this.namesIn(line))
      for (const [name, end] of this.known.get(line) ?? []) {
        if (startsCall(lines, at)) continue
        const isClass = /\b(?:class|struct) $/.test(line.slice(0, end - name.length))
        const opening = isClass ? undefined : OPENS_PARAMETERS.exec(line.slice(end))?.[0]
        const rest =
          opening && [line.slice(end + opening.length), ...lines.slice(at + 1, at + MAX_HEAD_LINES)].join('\n')
        const parameters = rest ? parametersIn(rest, this.idioms) : undefined
        const declaration = { name, head: line.trim(), body: lines.slice(at, at + 3).join('\n'), parameters }
        if (isClass) lastClass = declaration
        if (name === this.idioms.constructorName && lastClass) lastClass.parameters = parameters
        found.push(declaration)
      }
    })
    return found
  }
}

export function hasWord(text: string, word: string): boolean {
  const isBoundary = (at: number): boolean => !/[\w$]/.test(text[at] ?? '')
  for (let at = text.indexOf(word); word && at >= 0; at = text.indexOf(word, at + 1))
    if (isBoundary(at - 1) && isBoundary(at + word.length)) return true
  return false
}
