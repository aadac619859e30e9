import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/host/package-files.js'
import { GUARD, project } from '../support/project.js'

const CACHE = 'home/.cache/push-guard/compiled'

/** A project on a ticket branch, whose commit-msg hook has been run once. */
function afterFirstRun() {
  const { box, work } = project()
  work.git('switch', '-qc', 'ABC-1')
  const refusal = ({ env = {}, bin = GUARD } = {}) => {
    box.write({ message: 'No ticket\n' })
    const { status, stderr } = work.run(process.execPath, [bin, 'hook', 'commit-msg', '../message'], { env })
    return { status, stderr }
  }
  const expected = refusal()
  expect(expected).toMatchObject({ status: 2, stderr: expect.stringContaining('[ABC-1] No ticket') })
  const folder = box.at(CACHE).path
  const stored = () => readdirSync(folder).filter((name) => name !== '.gitignore')
  return { box, work, refusal, expected, folder, stored, file: `${folder}/${stored()[0]}` }
}

test('the first three runs compile a hook into a private file, and later runs leave that as it is', () => {
  const { refusal, expected, folder, stored, file } = afterFirstRun()
  expect([refusal(), refusal()]).toEqual([expected, expected])
  const made = statSync(file)
  expect([statSync(folder).mode & 0o777, made.mode & 0o777]).toEqual([0o700, 0o600])
  expect(refusal()).toEqual(expected)
  expect([stored().length, statSync(file).ctimeMs]).toEqual([1, made.ctimeMs])
})

test.each([
  ['emptied', () => Buffer.alloc(0)],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, -5000)],
  ['overwritten in part', (bytes: Buffer) => bytes.fill(7, bytes.length - 50_000)],
])('a file that was %s is made again', (_how, damage) => {
  const { refusal, expected, file } = afterFirstRun()
  const { mtime } = statSync(file)
  const damaged = damage(readFileSync(file))
  writeFileSync(file, damaged)
  expect(refusal()).toEqual(expected)
  // The date marks a file that one run has written. Its length differs from run to run.
  expect(statSync(file).mtime).toEqual(mtime)
  expect(readFileSync(file).equals(damaged)).toBe(false)
})

test('a file that V8 refuses is made again', () => {
  const { refusal, expected, file } = afterFirstRun()
  const { atime, mtime } = statSync(file)
  const cut = readFileSync(file).subarray(0, -5000)
  writeFileSync(file, cut)
  utimesSync(file, atime, mtime)
  expect(refusal()).toEqual(expected)
  expect(readFileSync(file).equals(cut)).toBe(false)
  // A file that V8 had taken would now be dated as that of a second run.
  expect(statSync(file).mtime).toEqual(mtime)
})

test('a bundle with other content of the same length runs as it is written', () => {
  const { box, refusal } = afterFirstRun()
  for (const name of ['guard.js', 'commit-msg.js']) cpSync(packageFile('dist', name), box.at(`other/dist/${name}`).path)
  box.write({ 'other/dist/commit-msg.js': box.read('other/dist/commit-msg.js').replaceAll('push-guard', 'PUSH-GUARD') })
  expect(refusal({ bin: box.at('other/dist/guard.js').path }).stderr).toContain('PUSH-GUARD')
})

test('a folder that others can write is not used', () => {
  const { box, refusal, expected, folder, stored } = afterFirstRun()
  box.write({ [`${CACHE}/${stored()[0]}`]: null })
  chmodSync(folder, 0o777)
  expect([refusal(), stored()]).toEqual([expected, []])
})

test('with no home, or a cache folder that cannot be made, the hook answers all the same', () => {
  const { box, work, refusal, expected } = afterFirstRun()
  expect(refusal({ env: { XDG_CACHE_HOME: box.at('message').path } })).toEqual(expected)
  expect(refusal({ env: { HOME: undefined, XDG_CACHE_HOME: 'relative' } })).toEqual(expected)
  expect(work.git('status', '--short', '--ignored')).toBe('!! node_modules/')
})

test('a cache folder inside the working tree does not show as a change', () => {
  const { work, refusal } = afterFirstRun()
  refusal({ env: { XDG_CACHE_HOME: work.at('.cache').path } })
  expect([existsSync(work.at('.cache').path), work.git('status', '--short')]).toEqual([true, ''])
})

test('other flags of Node get a file of their own, and the oldest files make room', () => {
  const { box, refusal, expected, stored } = afterFirstRun()
  box.write(Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${CACHE}/older-${n}`, ''])))
  expect(refusal({ env: { NODE_OPTIONS: '--max-old-space-size=500' } })).toEqual(expected)
  expect(stored()).toHaveLength(24)
  expect(stored().some((name) => name.startsWith('commit-msg'))).toBe(true)
})
