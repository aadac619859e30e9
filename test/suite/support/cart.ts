import { expect } from 'vitest'
import type { Folder } from '../../../scripts/sandbox/sandbox.js'
import { replays } from './suite.js'

/** A tested function in one runner's words. `other` is a test that fails, to show whether its file was run. */
export interface Cart {
  code: (due: number) => Record<string, string>
  test: (check: 'due is 90' | 'due is 100' | 'due is positive' | 'due is 90, reworked') => Record<string, string>
  other: Record<string, string>
}

export function scriptCart(header: string, extension = 'mjs'): Cart {
  const isModule = extension === 'mjs'
  const imports = isModule
    ? "import assert from 'node:assert'\nimport cart from '../cart.cjs'"
    : "const assert = require('node:assert')\nconst cart = require('../cart.cjs')"
  const file = (body: string) => `${header}\n${imports}\n${body}\n`
  const checks = {
    'due is 90': 'strictEqual(cart.due, 90)',
    'due is 90, reworked': 'strictEqual(structuredClone(cart).due, 90)',
    'due is 100': 'strictEqual(cart.due, 100)',
    'due is positive': 'ok(cart.due > 0)',
  }
  return {
    code: (due) => ({ 'cart.cjs': `module.exports = { due: ${due} }\n` }),
    test: (check) => ({
      [`test/my cart's.test.${extension}`]: file(`it('takes the discount off', () => {\n  assert.${checks[check]}\n})`),
    }),
    other: { [`test/other.test.${extension}`]: file("it('other', () => { throw new Error('ran') })") },
  }
}

export function cartFiles(cart: Cart) {
  return { ...cart.code(90), ...cart.test('due is 90'), ...cart.other }
}

/** Loosens the test, then breaks the code under it, and checks what the replay says each time. */
export function expectReplays(work: Folder, cart: Cart, name: string, env: Record<string, string> = {}) {
  work.commit('Loosen the test', cart.test('due is positive'))
  expect(replays(work, { env })).toMatchObject([{ outcome: 'passes' }])
  work.commit('Break the code', { ...cart.code(100), ...cart.test('due is 100') })
  expect(replays(work, { env })).toMatchObject([
    { outcome: 'fails', test: name, detail: expect.stringContaining('100') },
  ])
}
