// What this process or thread has used. Each line is written at once, since runners kill their workers.

import { existsSync, openSync, readFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { SELECTION_FILE, type SelectionRequest, type Use } from '../../types.js'
import { FOLDER, quietly } from '../report.js'

// Tests may replace these.
const [open, write] = [openSync, writeSync]
const { stringify } = JSON
const path = join(FOLDER, `${process.pid}-${threadId}.uses`)
const written = new Set<string>()
let descriptor: number | undefined

/** Undefined where nothing is to be recorded. */
export const REQUEST = existsSync(join(FOLDER, SELECTION_FILE))
  ? quietly(() => JSON.parse(readFileSync(join(FOLDER, SELECTION_FILE), 'utf8')) as SelectionRequest)
  : undefined

export function log(use: Use): void {
  const line = `${stringify(use)}\n`
  if (written.has(line)) return
  write((descriptor ??= open(path, 'a')), line)
  written.add(line)
}

/** Those of a runner's test files that have to run. */
export function withoutLeftOut<Test>(tests: readonly Test[], fileOf: (test: Test) => string): Test[] {
  const leaveOut = new Set(REQUEST?.leaveOut)
  const isLeftOut = (test: Test): boolean => leaveOut.has(join(fileOf(test)))
  for (const test of tests.filter(isLeftOut)) log({ test: fileOf(test), kind: 'left out', what: '' })
  return tests.filter((test) => !isLeftOut(test))
}
