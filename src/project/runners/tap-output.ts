import { errorLines, has, type Lines, sections, THROWN, total } from './lines.js'
import type { Failure, Tally } from './types.js'

const POINT = /^( *)(not )?ok\b(?: \d+)?(?: -)? ?(.*)$/
const MAX_DEPTH = 50
const LOOK_BACK = 30

/** node:test says only "test failed" of a file that crashed; the file's own error stands above line `at`. */
export function crashAbove(lines: Lines, at: number): string[] {
  const above = lines.slice(Math.max(0, at - LOOK_BACK), at).map((line) => line.replace(/^# /, ''))
  return [above.findLast((line) => THROWN.test(line)) ?? 'test failed']
}

/** The top-level keys of a test point's YAML block, each with its lines. */
function diagnostics(body: Lines): Map<string, string[]> {
  if (body[0]?.trim() !== '---') return new Map()
  const indent = /^ */.exec(body[1] ?? '')?.[0]
  const keys = sections(body, new RegExp(`^${indent}(\\w+): *(.*)$`), /^ *\.\.\.$/)
  return new Map(
    keys.map(({ match: [, key = '', value = ''], body: more }) => [
      key,
      /^(?:[|>][-+]?)?$/.test(value) ? more : [value.replace(/^(["'])(.*)\1$/, '$2')],
    ]),
  )
}

function failureOf(lines: Lines, at: number, name: string, body: Lines): Failure {
  const fields = diagnostics(body)
  if (fields.has('exitCode')) return { name, file: name, error: crashAbove(lines, at), isWholeFile: true }
  const values = ['expected', 'actual', 'diff'].flatMap((key) =>
    (fields.get(key) ?? []).map((line, index) => (index === 0 ? `${key}: ${line.trim()}` : line)),
  )
  const said = fields.get('error') ?? fields.get('message') ?? (fields.size > 0 ? values : body)
  return { name, file: fields.get('location')?.[0]?.replace(/:\d+:\d+$/, ''), error: errorLines(said) }
}

/** TAP, as node:test, node-tap, tape and bats write it. */
export function readTap(lines: Lines): Tally {
  if (!has(lines, /^(?:TAP version \d+|1\.\.\d+)/)) return { failures: [] }
  const points = new Map(sections(lines, POINT, /^ *(?:1\.\.\d|# Subtest)/).map((point) => [point.at, point]))
  const failures: Failure[] = []
  const groups: { indent: number; name: string }[] = []
  let title: string | undefined
  let lastIndent = 0
  const failedBelow = new Set<number>()
  let passed = 0
  let skipped = 0
  const isNested = has(lines, /^ *# Subtest/)
  for (const [at, line] of lines.entries()) {
    const [, pad, subtest] = /^( *)# Subtest: (.*)$/.exec(line) ?? []
    if (pad !== undefined && groups.length < MAX_DEPTH) groups.push({ indent: pad.length, name: subtest ?? '' })
    // tape names a test in a comment, and its assertions in the points.
    if (!isNested && /^# \S/.test(line)) title = line.slice(2)
    const point = points.get(at)
    if (!point) continue
    const [, { length: indent } = '', not, text = ''] = point.match
    while ((groups.at(-1)?.indent ?? -1) >= indent) groups.pop()
    const isParent = lastIndent > indent
    const isExplained = isParent && failedBelow.has(lastIndent)
    if (isParent) failedBelow.delete(lastIndent)
    lastIndent = indent
    if (/(?:^| )# *(?:todo|skip)/i.test(text)) {
      skipped++
      continue
    }
    if (!not) passed += isParent ? 0 : 1
    else failedBelow.add(indent)
    if (!not || isExplained) continue
    const name = [title, ...groups.map((group) => group.name), text.replace(/ # time=.*| \{$/, '')]
      .filter(Boolean)
      .join(' > ')
    failures.push(failureOf(lines, at, name.replace(/\\([#\\])/g, '$1'), point.body))
  }
  return {
    passed: total(lines, /^# pass +(\d+)$/) ?? passed,
    skipped,
    failures,
    stoppedEarly: has(lines, /^ *Bail out!/),
  }
}
