// Pairs what is left of a file's tests once both sides are written in their plainest form.

import type { Idioms } from '../../../project/languages/idioms.js'
import type { Language } from '../../../project/languages/language.js'
import { collect, pathOf } from '../../../project/syntax/node.js'
import { sideEffectsOfTests } from '../checks/old-tests/side-effects.js'
import { definitionDifferences, definitionsOf, offeredBy } from '../pair/definitions.js'
import { keeps, type Loss, matchTests, titleOf } from '../pair/match.js'
import { hasTests, type Outline, type Test } from '../read/outline.js'
import type { ParsedFiles } from '../read/parsed-files.js'
import type { PushedTests } from '../types.js'
import { PlainFiles } from './plain-files.js'
import { Source } from './source.js'

/** Where more tests than this have no successor in their file, they went to other files, not into a table. */
const MAX_GONE = 100
/** After this many files in which it paired nothing, the push is a rewrite, and its other files are judged as written. */
const MAX_IN_VAIN = 6

const withoutStandIns = (tests: readonly Test[]): Test[] => tests.filter(({ node }) => node)
const startsOf = (tests: readonly Test[]): Set<number | undefined> => new Set(tests.map(({ node }) => node?.start))

export class PlainPairing {
  private readonly source: Source
  private readonly plain: PlainFiles
  private inVain = 0

  constructor(
    push: PushedTests,
    private readonly written: ParsedFiles,
    language: Language,
    idioms: Idioms,
  ) {
    this.source = new Source(push, language, idioms)
    this.plain = new PlainFiles(push, written, idioms, this.source)
  }

  /** Those of the `lost` tests that the `fresh` ones keep. Each list lies in one file. */
  keptAmong(lost: readonly Test[], fresh: readonly Test[]): Test[] {
    const [old, now] = [lost[0]?.file, fresh[0]?.file]
    if (!old || !now || this.inVain >= MAX_IN_VAIN) return []
    const before = withoutStandIns(this.plain.writeOut('before', old, lost).tests)
    const after = withoutStandIns(this.plain.writeOut('after', now, fresh, old).tests)
    // A test may have become several, one for each of its rows.
    const written = startsOf(before)
    const missing = startsOf(matchTests(before, after, this.plain, false).losses.map((loss) => loss.old))
    const kept = lost.filter(({ node }) => written.has(node?.start) && !missing.has(node?.start))
    if (kept.length === 0) this.inVain++
    return kept
  }

  /** Whether the set-up of a scope without tests is kept. */
  private keepsSetUp(standIn: Test, { path }: Outline): boolean {
    const standInsOf = (file: Outline | undefined): Test[] =>
      (file?.scopes ?? [])
        .map((scope) => ({ file: file as Outline, scope, node: undefined }))
        .filter((other) => titleOf(other) === titleOf(standIn))
    const [was, another] = standInsOf(this.plain.read('before', standIn.file.path))
    const [is, more] = standInsOf(this.plain.read('after', path))
    return !!was && !!is && !another && !more && keeps(was, is, this.plain)
  }

  /** The losses that remain. `successors` are the tests of `now` that keep no old one as it was written. */
  stillLost(losses: Loss[], successors: readonly Test[], old: Outline, now: Outline): Loss[] {
    if (old.path !== now.path && hasTests(old) && this.written.lossByMove(old.path, now.path)) return losses
    const isEmptied = losses.filter((loss) => !loss.now).length > MAX_GONE
    const lost = losses.filter((loss) => loss.now || !isEmptied).map((loss) => loss.old)
    const kept = new Set([
      ...this.keptAmong(withoutStandIns(lost), withoutStandIns(successors)),
      ...lost.filter((test) => !test.node && this.keepsSetUp(test, now)),
    ])
    // The test that came nearest may be a new one after all, which has not been asked what it does to the others.
    const reachesOut = (loss: Loss): boolean =>
      !!loss.now && sideEffectsOfTests([loss.now], old).length > sideEffectsOfTests([loss.old], old).length
    return losses.filter((loss) => !kept.has(loss.old) || reachesOut(loss))
  }

  /** Whether all the definitions that other files may use are kept. */
  keepsDefinitions(old: Outline, now: Outline): boolean {
    const [before, after] = [this.plain.read('before', old.path), this.plain.read('after', now.path)]
    if (!before || !after) return false
    const starts = new Set(offeredBy(old).map(({ start }) => start))
    const offered = definitionsOf(before).filter(({ start }) => starts.has(start))
    return (
      new Set(offered.map(({ start }) => start)).size === starts.size &&
      definitionDifferences(before, after, this.plain, offered).length === 0
    )
  }

  /** A function or class that a test calls, and that the push deletes. */
  deletedWith({ node }: Test): string | undefined {
    const calls = node ? collect(node, ({ type }) => type === 'call') : []
    const names = new Set(calls.flatMap(({ kids }) => pathOf(kids[0]).match(/[\w$]+/g) ?? []))
    return [...names].find((name) => this.source.deletes(name))
  }
}
