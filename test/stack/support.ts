import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'vitest'
import type { Folder, Project } from '../../scripts/sandbox/sandbox.js'
import type { Finding } from '../../src/core/report.js'
import { growStack } from '../board/stacked.js'
import { explain } from '../gate/support.js'
import { colleague, lastReport, shop } from '../support/shop.js'

export const LAYERS = ['db', 'api', 'ui']

export function addProgram({ box }: Project, name: string, script: string) {
  box.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` })
  chmodSync(box.at(`bin/${name}`).path, 0o755)
  box.env.PATH = [box.at('bin').path, box.env.PATH].join(delimiter)
}

/** main ← db ← api ← ui, all published with a pull request each, and ui checked out. */
export function published() {
  const made = shop()
  growStack(
    made.work,
    LAYERS.map((branch, at) => ({ branch, pullRequest: { number: at + 1 } })),
  )
  made.work.publish(...LAYERS)
  addProgram(made, 'gh', `exec node '${join(import.meta.dirname, 'gh-stack-stand-in.js')}' "$@"`)
  return made
}

export function sh(folder: Folder, line: string) {
  return folder.run('sh', ['-c', line])
}

export function amend(work: Folder, branch: string) {
  work.git('switch', '-q', branch)
  work.write({ [`${branch}-amended.txt`]: 'more\n' })
  work.git('add', '-A')
  work.git('commit', '-q', '--no-verify', '--amend', '--no-edit')
}

/** A second clone, with an author of its own. */
export function ada(work: Folder, branch: string) {
  const other = colleague(work, branch)
  other.git('config', 'user.email', 'ada@example.com')
  return other
}

/** The forge squashes db into main and deletes it. */
export function squashBottom(other: Folder) {
  other.git('switch', '-q', 'main')
  other.git('merge', '-q', '--squash', 'origin/db')
  other.commit('Add layer 0 (#1)')
  other.publish('main', ':db')
}

export function markMerged(work: Folder, number: number) {
  const file = work.read('.git/gh-stack')
  work.write({ '.git/gh-stack': file.replace(`"number":${number}`, `"number":${number},"merged":true`) })
}

/** Runs a line that the hook has to stop, and returns the hook's finding. */
export function stopped({ work, remote }: Project, line: string, folder = work) {
  const before = remote.git('for-each-ref')
  const { stderr } = sh(folder, line)
  const finding = lastReport(work)?.findings[0] as Finding
  expect(remote.git('for-each-ref')).toBe(before)
  expect(stderr).toContain(finding.message)
  return finding
}

export function commandsIn(advice = '') {
  return [...advice.matchAll(/`([^`]+)`/g)].map(([, line]) => line as string)
}

/** Runs a line of advice as an agent would: the gate has to let it through. */
export async function follow(folder: Folder, line = '') {
  expect((await explain(folder, line)).findings.filter(({ level }) => level !== 'note')).toEqual([])
  const { status, output } = sh(folder, line)
  expect(status, `${line}\n${output}`).toBe(0)
}

/** The remote has these layers as they are here, and each stands on the one before it. */
export function expectWhole({ work, remote }: Project, layers = LAYERS) {
  expect(layers.map((layer) => remote.tip(layer))).toEqual(layers.map((layer) => work.tip(layer)))
  for (const [at, layer] of layers.slice(1).entries())
    remote.git('merge-base', '--is-ancestor', layers[at] as string, layer)
}
