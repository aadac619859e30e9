import type { TestChange } from './types.js'

type Facts = Pick<TestChange, 'file' | 'kind'> & Partial<TestChange>

/** Fills in what most changes share. `key` adds what the lines shown do not already say. */
export function testChange(facts: Facts): TestChange {
  const { file, kind, test, before = [], after = [], key } = facts
  return {
    message: kind,
    weakens: false,
    replay: { restore: [file], run: [] },
    ...facts,
    before,
    after,
    key: JSON.stringify([file, kind, test, before, after, key]),
  }
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
}
