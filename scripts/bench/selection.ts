// A push that reaches one test file of many.

import type { Project } from '../sandbox/sandbox.js'
import { MESSAGE } from './everyday.js'
import { addGuard, addHusky, unhooked } from './projects.js'
import { type Contender, race, type Result, within } from './timing.js'
import { afterFirstPush, FEW_RUNS, OWN_COMMAND } from './waiting.js'

const TEST_FILES = 30

const moduleText = (version: number): string => `export const add = (a, b) => a + b + ${version} * 0\n`

/** Each test file has a module of its own, and computes for some tenths of a second. */
function wideProject(): Project {
  const files = Array.from({ length: TEST_FILES }, (_, n) => [
    [`src/part${n}.js`, moduleText(-1)],
    [
      `src/part${n}.test.js`,
      `import { pbkdf2Sync } from 'node:crypto'
import { test } from 'node:test'
import { add } from './part${n}.js'

test('adds', () => void pbkdf2Sync('shop', String(add(1, 2)), 1_000_000, 32, 'sha256'))
`,
    ],
  ])
  const manifest = { name: 'shop', private: true, type: 'module', scripts: { test: 'node --test' } }
  return unhooked({
    ...Object.fromEntries(files.flat()),
    'package.json': JSON.stringify(manifest),
    'src/cart.test.js': null,
  })
}

export function oneOfManyFiles(runs: number): Result[] {
  const editing = ({ work }: Project): Contender => ({
    prepare: (round) => void work.commit(MESSAGE, { 'src/part0.js': moduleText(round) }),
    run: () => work.push(),
  })
  const time = race(Math.min(runs, FEW_RUNS), {
    ours: editing(afterFirstPush(addGuard(wideProject()))),
    whole: editing(addHusky(wideProject(), 'npm test')),
  })
  return [within(`change that reaches one of ${TEST_FILES} test files`, time.ours, [OWN_COMMAND, time.whole], 0.4)]
}
