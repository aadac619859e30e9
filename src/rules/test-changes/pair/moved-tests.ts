// Tests that are missing from their own file may have gone to another.

import type { Language } from '../../../project/languages/language.js'
import type { PlainPairing } from '../normalise/index.js'
import type { Test } from '../read/outline.js'
import type { ParsedFiles } from '../read/parsed-files.js'
import type { TestChange } from '../types.js'
import { testEdits } from './edits.js'
import { differences, first, keeps, keysOf, MAX_TRIES } from './match.js'

/** A push that deletes more tests than this is held anyway. */
const MAX_DOUBLES = 30

/** A test without its tree, which is parsed again if it is needed. */
export interface TestAddress {
  path: string
  index: number
  label: string | undefined
  keys: string[]
}

interface Missing extends TestAddress {
  /** No test of its own file was recognised as its successor. */
  isGone: boolean
  changes: TestChange[]
}

export function addressesOf(tests: readonly Test[], side: 'before' | 'after'): TestAddress[] {
  const places = new Map(tests[0]?.file.tests.map((test, index) => [test, index]))
  return tests.map((test) => ({
    path: test.file.path,
    index: places.get(test) as number,
    label: test.node?.label,
    keys: keysOf(test, side),
  }))
}

export class MovedTests {
  readonly missing: Missing[] = []
  /** The new tests that keep no old test of their own file. */
  readonly unpaired: TestAddress[] = []

  constructor(
    private readonly files: ParsedFiles,
    private readonly plainPairing: (language: Language) => Promise<PlainPairing>,
  ) {}

  /** Looks for each missing test in the other files of the push, and gives the changes that remain. */
  async follow(): Promise<TestChange[]> {
    const left: Missing[] = []
    const index = new Map<string, Set<TestAddress>>()
    for (const address of this.unpaired)
      for (const key of address.keys) index.set(key, (index.get(key) ?? new Set<TestAddress>()).add(address))
    for (const lost of this.missing) {
      const candidates = new Set(lost.keys.flatMap((key) => first(index.get(key), MAX_TRIES)))
      const elsewhere = [...candidates].filter(({ path }) => path !== lost.path).slice(0, MAX_TRIES)
      const { home, changes } = await this.lookFor(lost, elsewhere)
      for (const key of home?.keys ?? []) index.get(key)?.delete(home as TestAddress)
      if (changes.length > 0) left.push({ ...lost, changes })
    }
    const doubles = await this.doublesAmong(left)
    return left.flatMap((lost) => (doubles.includes(lost) ? [] : lost.changes))
  }

  /** The deleted tests that stood twice, and still stand in a file that the push leaves alone. */
  private async doublesAmong(lost: readonly Missing[]): Promise<Missing[]> {
    const deleted = lost.filter(({ label, changes }) => label && changes[0]?.kind === 'test deleted')
    if (deleted.length > MAX_DOUBLES) return []
    const homes = this.files.unchangedTestsWith(deleted.map(({ label = '' }) => label)).slice(0, MAX_TRIES)
    if (homes.length > 0) await this.files.push.runner.loadSettings()
    return homes.flatMap((home) =>
      deleted.filter(({ path, index, label }) => {
        const twins = this.files.read('after', home)?.tests.filter(({ node }) => node?.label === label) ?? []
        return twins.some((twin) => keeps(this.files.testAt('before', path, index), twin, this.files))
      }),
    )
  }

  private async lookFor(
    lost: Missing,
    addresses: readonly TestAddress[],
  ): Promise<{ home?: TestAddress; changes: TestChange[] }> {
    const { isGone } = lost
    let nearest: { old: Test; now: Test; home: TestAddress } | undefined
    for (const home of addresses) {
      // A test that changed in place is not looked for in files that only have one of the same title.
      if (!isGone && !home.keys.includes(lost.keys[3] ?? '')) continue
      // Reading a file again is slow, so it is done only where it can change the finding.
      const mayBeNearest = isGone && !nearest && home.label === lost.label
      if (!mayBeNearest && lost.label !== undefined && this.files.lossByMove(lost.path, home.path)) continue
      const old = this.files.testAt('before', lost.path, lost.index)
      const now = this.files.testAt('after', home.path, home.index)
      if (keeps(old, now, this.files)) return { home, changes: [] }
      if (mayBeNearest) nearest = { old, now, home }
    }
    if (!nearest) return { changes: lost.changes }
    const { old, now, home } = nearest
    const plain = await this.plainPairing(old.file.language)
    const isKept = !!old.node && !this.files.lossOfReach(old, now) && plain.keptAmong([old], [now]).length > 0
    return isKept
      ? { home, changes: [] }
      : { changes: testEdits(this.files, old, now, differences(old, now, this.files)) }
  }
}
