// The differential test: after any history, and whatever the working tree holds, a verdict is that of a fresh clone.

import { existsSync, rmSync } from 'node:fs'
import { expect, it } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { project } from '../support/project.js'
import { seeded } from '../support/random.js'
import { packDependency } from './support/packages.js'
import { type Part, PARTS } from './support/parts.js'
import { hashOf } from './support/tree-hash.js'

/** GUARD_SEEDS=1,2,3 tries others. */
const SEEDS = (process.env['GUARD_SEEDS'] ?? '1,2,3').split(',').map(Number)
const STEPS = 7
const OFFLINE = { npm_config_offline: 'true', npm_config_audit: 'false' }

/** What a colleague would do, with a .env of their own. */
function passesInFreshClone(box: Folder, work: Folder, commit: string) {
  const fresh = box.at('fresh')
  rmSync(fresh.path, { recursive: true, force: true })
  box.git('clone', '-q', '--no-checkout', work.path, 'fresh')
  fresh.git('-c', 'core.hooksPath=/dev/null', 'checkout', '-q', commit)
  fresh.write({ '.env': 'good' })
  const install = existsSync(fresh.at('package-lock.json').path) ? 'npm ci' : 'npm install'
  const build = fresh.read('package.json').includes('"build"') ? 'npm run build' : 'true'
  return fresh.run('sh', ['-c', `${install} && ${build} && node --test`], { env: OFFLINE }).status === 0
}

function projectOf(parts: Part[]) {
  const manifest = { name: 'shop', scripts: { test: 'node --test' } }
  for (const [field, value] of parts.flatMap((part) => Object.entries(part.manifest ?? {})))
    manifest[field] = Array.isArray(value) ? value : { ...manifest[field], ...value }
  const tests = parts.map(({ test }, at) => [
    `checks/part-${at}.test.js`,
    `const [assert, fs] = [require('assert'), require('fs')]\nrequire('node:test')('part ${at}', () => {\n  ${test}\n})\n`,
  ])
  const made = project(
    {
      ...Object.fromEntries(tests),
      'package.json': JSON.stringify(manifest),
      // Holds are no part of this, so that only the suite decides.
      'push-guard.json': '{ "testChanges": "off" }',
      '.gitignore': ['node_modules', ...parts.flatMap(({ ignored = [] }) => ignored)].join('\n'),
    },
    { published: false },
  )
  for (const major of [1, 2]) packDependency(made.box, major)
  for (const part of parts) made.work.write(part.good(made.work))
  made.work.commit('Make it green')
  made.work.publish()
  return made
}

it.each(SEEDS)(
  "gives a fresh clone's verdict, and changes no file of the user's (seed %i)",
  (seed) => {
    const { below, pick } = seeded(seed)
    // Three seeds in a row have every part twice.
    const parts = Object.values(PARTS).filter((_, at) => (at + seed) % 3 !== 0)
    const { box, work, remote } = projectOf(parts)
    const seen = new Set<boolean>()
    let broken: Part | undefined
    for (let step = 0; step < STEPS; step++) {
      const branch = pick(['main', 'side', `new-${step}`])
      if (broken) work.write(broken.good(work))
      broken = step > 0 && below(3) > 0 ? pick(parts) : undefined
      if (broken) work.write(pick(broken.faults)(work))
      const tip = work.commit(`Step ${step}`, { step: String(step) })
      const isGreen = passesInFreshClone(box, work, tip)
      seen.add(isGreen)

      // The working tree says the opposite, in its ignored files or in its uncommitted ones.
      const state = pick(['clean', 'stale', 'dirty', 'published elsewhere'])
      if (state === 'stale') for (const part of parts) work.write((isGreen ? part.failing : part.hiding) ?? {})
      const misleading = isGreen ? pick(parts).faults[0] : broken?.good
      if (state === 'dirty') work.write(misleading?.(work) ?? {})
      if (state === 'published elsewhere') work.publish(`HEAD:refs/heads/elsewhere-${step}`)
      const before = hashOf(work.path)
      const { output } = work.push(['origin', `HEAD:refs/heads/${branch}`], { env: OFFLINE })
      expect([remote.tip(branch) === tip, hashOf(work.path)], `step ${step}, ${state}: ${output}`).toEqual([
        isGreen,
        before,
      ])
      work.git('reset', '-q', '--hard')
    }
    expect(seen.size).toBe(2)
  },
  600_000,
)
