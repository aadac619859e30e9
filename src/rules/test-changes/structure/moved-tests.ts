// Tests that are missing from their own file may have gone to another.

import { filesWith } from '../../../git/search.js'
import { languageOf } from '../../../project/languages/index.js'
import type { PushedTests } from '../push.js'
import type { TestChange } from '../types.js'
import { differences, first, keeps, keysOf, MAX_TRIES } from './match.js'
import type { Test } from './outline.js'
import type { ParsedFiles } from './parsed-files.js'
import type { LaterStages } from './stages.js'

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
    private readonly push: PushedTests,
    private readonly files: ParsedFiles,
    private readonly stagesFor: LaterStages,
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
    const { repo, after, changeAt, runner } = this.push
    const deleted = lost.filter(({ label, changes }) => label && changes[0]?.kind === 'test deleted')
    if (deleted.length === 0 || deleted.length > MAX_DOUBLES) return []
    const extensions = deleted.flatMap(({ path }) => languageOf(path)?.dialects.flatMap((one) => one.extensions) ?? [])
    const titles = deleted.map(({ label = '' }) => label)
    const homes = (filesWith(repo, after.tree, titles, { extensions: [...new Set(extensions)], isWord: true }) ?? [])
      .filter((path) => this.push.isTest(path) && !changeAt.has(path))
      .slice(0, MAX_TRIES)
    if (homes.length > 0) await runner.loadSettings()
    return homes.flatMap((home) =>
      deleted.filter(({ path, index, label }) => {
        const twins = this.files.read('after', home)?.tests.filter(({ node }) => node?.label === label) ?? []
        return twins.some((twin) => keeps(this.files.read('before', path)?.tests[index] as Test, twin, this.files))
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
      const old = this.files.read('before', lost.path)?.tests[lost.index] as Test
      const now = this.files.read('after', home.path)?.tests[home.index] as Test
      if (keeps(old, now, this.files)) return { home, changes: [] }
      if (mayBeNearest) nearest = { old, now, home }
    }
    if (!nearest) return { changes: lost.changes }
    const { old, now, home } = nearest
    const { plain, edits } = await this.stagesFor(old.file.language)
    const isKept = !!old.node && !this.files.lossOfReach(old, now) && plain.keptAmong([old], [now]).length > 0
    return isKept ? { home, changes: [] } : { changes: edits.ofTest(old, now, differences(old, now, this.files)) }
  }
}
