import type { TestChange } from './types.js'

type Facts = Pick<TestChange, 'file' | 'kind'> & Partial<TestChange>

/** Fills in what most changes share: unless it says otherwise, a change weakens. `key` adds what the lines shown do not already say. */
export function testChange(facts: Facts): TestChange {
  const { file, kind, test, before = [], after = [], key } = facts
  return {
    message: kind,
    weakens: true,
    replay: { restore: [file], run: [] },
    ...facts,
    before,
    after,
    key: JSON.stringify([file, kind, test, before, after, key]),
  }
}

/** A finding about which the old tests can say nothing: they still pass, so it is neither replayed nor cleared. */
export function cheat(facts: Facts): TestChange {
  return testChange({ skipsReplay: true, ...facts })
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
}

/** Whether the tests now prove less, which an old test that still passes can't make up for. */
export async function provesLess({ weakens, checksLess }: TestChange): Promise<boolean> {
  return weakens || !!(await checksLess?.())
}

/** One change that stands for several proves less if any of them does. */
export function weakeningOf(changes: readonly TestChange[]): Pick<TestChange, 'weakens' | 'checksLess'> {
  async function checksLess(): Promise<boolean> {
    for (const change of changes) if (await provesLess(change)) return true
    return false
  }
  return { weakens: changes.some(({ weakens }) => weakens), checksLess }
}
