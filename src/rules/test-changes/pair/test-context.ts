// What stands around a test: its marks, and the set-up of the scopes that it lies in.

import { markAdded } from '../../../core/finding-kinds.js'
import { namesOf } from '../../../project/languages/index.js'
import { calleeOf, closest, collect, contains, type Node } from '../../../project/syntax/node.js'
import { isMock } from '../read/effects.js'
import { chainOf, marksOf, type Outline, type Scope, type Test } from '../read/outline.js'
import { type Difference, isWeakening, type Place } from './difference.js'
import { type CodeContext, wildcardDifferences } from './names.js'
import { Pairing, pairUp } from './pairing.js'
import { placeStatements, riskOfAdding } from './statements.js'

const TIME_LIMITS = namesOf('timeLimits')

/** A mark's own code: for a loop or a condition, without the tests inside it. */
function headerOf(mark: Node): Pick<Node, 'start' | 'end'> {
  return { start: mark.start, end: collect(mark, ({ type }) => type === 'tests')[0]?.start ?? mark.end }
}

export function markDifferences(old: Test, now: Test, context: CodeContext): Difference[] {
  const pairing = new Pairing(old.file, now.file, context, true)
  const gained = marksOf(now).filter(({ type }) => type !== 'tag')
  const lost = marksOf(old).filter((mark) => {
    const at = gained.findIndex((other) => pairing.attempt(() => pairing.same(mark, other)))
    if (at >= 0) gained.splice(at, 1)
    return at < 0 && mark.type !== 'tag'
  })
  // Where there was no time limit, a new one only tightens.
  const isLimit = (mark: Node): boolean => TIME_LIMITS.test(calleeOf(mark))
  // RSpec's implicit subject shows as a mark once any test of the group uses it.
  const isForOthers = (mark: Node): boolean =>
    mark.type === 'subject' && !marksOf(old).some(({ type }) => type === 'subject')
  const added = gained.filter((mark) => !isLimit(mark) && !isForOthers(mark))
  const removed = lost.filter((mark) => mark.type !== 'mute')
  const first = added.find(({ type }) => type === 'mute') ?? added[0] ?? removed[0]
  if (!first) return pairing.indirect
  const isTable = (mark: Node): boolean => mark.type === 'rows' || contains(mark, ({ table }) => table)
  const kind =
    first.type === 'mute'
      ? markAdded(first.text)
      : removed.some(isTable)
        ? 'table row changed or removed'
        : first.type === 'output'
          ? 'expectation changed'
          : 'options changed'
  const isReworded = (mark: Node): boolean =>
    !/retr|flaky/i.test(mark.text) && lost.some(({ text }) => text === mark.text)
  const weakens = added.some((mark) => mark.type === 'mute' && !isReworded(mark))
  const isRowsOrSetUp = (mark: Node): boolean =>
    mark.type === 'fixture' ||
    mark.type === 'num' ||
    (isTable(mark) && removed.some(isTable)) ||
    contains(mark, (node) => isMock(node) || /timeout/i.test(node.text))
  const mayNotRun = ![...added, ...removed].every(isRowsOrSetUp)
  const test = added.includes(first) ? now : old
  if (test.node && closest(first, (node) => node === test.node)) return [{ kind, weakens, mayNotRun }]
  const join = (file: Outline, marks: Node[]): Place => ({ file, nodes: marks.map(headerOf) })
  const subject = closest(first, ({ type }) => type === 'group')?.label
  return [
    {
      kind,
      weakens,
      mayNotRun,
      ...(subject ? { subject } : {}),
      before: join(old.file, lost),
      after: join(now.file, added),
    },
  ]
}

/** Hooks of different kinds run at different times, so only the order within a kind counts. */
function setUpOf(scope: Scope): Node[] {
  const kind = (statement: Node): string => (statement.type === 'hook' ? statement.text : '')
  return chainOf(scope)
    .flatMap(({ setUp }) => setUp)
    .toSorted((a, b) => kind(a).localeCompare(kind(b)))
}

export function setUpDifferences(old: Test, now: Test, context: CodeContext): Difference[] {
  // A package's set-up is the same whichever file a test is in. The file's stand-in answers for it.
  if (old.node && old.file.language.folderIsPackage) return wildcardDifferences(old.file, now.file, context)
  return context.memos.setUps.get(old.scope, now.scope, () => {
    const [before, after] = [setUpOf(old.scope), setUpOf(now.scope)]
    const { pairing, isKept } = pairUp(old.file, now.file, context, (one) => {
      const taken = placeStatements(before, after, one)
      one.added.push(...after.filter((_, at) => !taken?.has(at)))
      return !!taken && (!!old.file.language.isNeverRun?.(old.file.path) || !one.risk())
    })
    const imports = wildcardDifferences(old.file, now.file, context)
    if (isKept) return [...pairing.indirect, ...imports]
    const check = new Pairing(old.file, now.file, context, true)
    const isIn = (statements: Node[], fits: (statement: Node) => boolean): boolean =>
      statements.some((statement) => check.attempt(() => fits(statement) && check.added.length === 0))
    const lost = before.filter((statement) => !isIn(after, (other) => check.same(statement, other)))
    const gained = after.filter((statement) => !isIn(before, (other) => check.same(other, statement)))
    const risk = gained
      .map((statement) => riskOfAdding(statement, check))
      .find((kind) => kind === 'mock added' || kind === 'skip added' || kind === 'exit added')
    const kind =
      lost.length > 0
        ? gained.length > 0
          ? 'set-up changed'
          : 'set-up removed'
        : (risk ?? (gained.length > 0 ? 'set-up added' : 'set-up reordered'))
    const [was, is] = lost.length + gained.length > 0 ? [lost, gained] : [before, after]
    return [
      {
        kind,
        weakens: isWeakening(kind) || lost.some(({ type }) => type === 'module'),
        before: { file: old.file, nodes: was },
        after: { file: now.file, nodes: is },
      },
      ...imports,
    ]
  })
}
