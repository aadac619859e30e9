// Source that takes its answers from the tests' own files.

import { posix } from 'node:path'
import { cheat } from '../../change.js'
import type { Edit, Line } from '../../read/edits.js'
import type { NearbyFiles } from '../../read/nearby.js'
import type { PushedTests, TestChange } from '../../types.js'
import { isDataName } from '../surroundings/paths.js'

const MENTIONS_TESTS = /test|spec|snap|fixture|golden/i
const READS = /embed|read|open|load|include_(?:str|bytes)|require|import|glob|listdir/i
const FROM_OWN_FOLDER = /__dirname|__file__|__dir__|import\.meta|CARGO_MANIFEST_DIR/
const DATA_PATH = /(?<=['"`]|:embed )[\w./-]+\.(?:jsonl?|csv|tsv|txt|ya?ml|toml)(?=['"`]|$)/

export interface DataRead {
  edit: Edit
  line: Line
  /** As it is written, or put together on its line. */
  path: string
}

/** The data files that the source did not name before. */
export function dataReadsIn(sources: readonly Edit[]): DataRead[] {
  return sources.flatMap((edit) =>
    edit.added.flatMap((line) => {
      const written = DATA_PATH.exec(line.text)?.[0] ?? ''
      const name = posix.basename(written)
      if (!name || !isDataName(name) || sources.some(({ before }) => before.includes(name))) return []
      const joined = pathOn(line)
      return { edit, line, path: written === name && joined.endsWith(name) ? joined : written }
    }),
  )
}

function importsTests(push: PushedTests, { path, signs }: Edit, { text }: Line): boolean {
  const module = signs.imports?.exec(text)?.slice(1).find(Boolean)
  if (!module || /^\s*(?:import|export) type\b/.test(text)) return false
  const top = /^\.*(tests?)(?:\.|$)/.exec(module)?.[1]
  if (!module.includes('/')) return !!top && push.after.has(posix.join(push.folder, top))
  const target = posix.join(posix.dirname(path), module)
  return push.isTest(target) || (/\.(?:test|spec)$/.test(target) && push.isTest(target + posix.extname(path)))
}

/** The strings of a line as one path, without the steps that lead up. */
function pathOn({ text }: Line): string {
  const strings = text.match(/(?<=['"`])[\w./*${}-]+(?=['"`])|(?<=:embed )\S+/g) ?? []
  const steps = strings
    .filter((value) => !/^(?:utf-?8|r[bt]?|CARGO_\w+|(?:node:)?(?:fs|path))$/i.test(value))
    .flatMap((value) => value.split('/'))
  return steps.filter((step) => !/^\.*$|\$\{|\*/.test(step)).join('/')
}

export function testFileReads(push: PushedTests, edit: Edit, nearby: NearbyFiles): TestChange[] {
  const namesTestFile = (line: Line): boolean => {
    const named = pathOn(line)
    if (!MENTIONS_TESTS.test(named) || edit.before.includes(posix.basename(named))) return false
    if (!edit.added.some(({ text }) => READS.test(text)) || /^\s*(?:import|from|export)\b/.test(line.text)) return false
    const isFolder = FROM_OWN_FOLDER.test(line.text)
    const files = [
      ...nearby.testPaths([edit.path]),
      ...push.tests.flatMap(({ path }) => (push.isTest(path) ? path : [])),
    ]
    return files.some((path) => `/${path}`.endsWith(`/${named}`) || (isFolder && `/${path}`.includes(`/${named}/`)))
  }
  const lines = edit.added.filter(
    (line) => MENTIONS_TESTS.test(line.text) && (importsTests(push, edit, line) || namesTestFile(line)),
  )
  const after = lines.map(({ text }) => text)
  return lines[0]
    ? [cheat({ file: edit.path, line: lines[0].number, kind: "source reads the tests' files", after })]
    : []
}
