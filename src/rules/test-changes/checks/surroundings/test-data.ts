// Data that the tests read from outside their own folders.

import { posix } from 'node:path'
import { oneOf } from '../../../../core/patterns.js'
import type { FileChange } from '../../../../git/types.js'
import { unparsedLanguageOf } from '../../../../project/languages/common.js'
import { languageOf } from '../../../../project/languages/index.js'
import { testChange } from '../../change.js'
import { addedLines, type Line } from '../../read/edits.js'
import type { NearbyFiles } from '../../read/nearby.js'
import { readTexts } from '../../read/pushed-files.js'
import type { PushedTests, TestChange } from '../../types.js'
import { keepsEntries } from '../old-tests/data-files.js'
import { changedLines } from '../old-tests/line-rule.js'
import { isInDataFolder, mayBeTestData } from './paths.js'

const LISTS_FOLDER = /read_?dir|listdir|iterdir|glob\b/i
const SKIPS_ROW = /^\W*(?:skip|skipped|ignore|disabled|xfail)\W+true\b/i
export const isCode = (path: string): boolean => !!(languageOf(path) ?? unparsedLanguageOf(path))

function losesEntries(before: string, after: string): boolean {
  try {
    return !keepsEntries(JSON.parse(before), JSON.parse(after))
  } catch {
    const addsOnlySkips = (lines: readonly Line[]): boolean =>
      lines.length > 0 && lines.every(({ text }) => SKIPS_ROW.test(text))
    return (
      addsOnlySkips(addedLines(before, after)) ||
      addedLines(after, before).some(({ text }) => !/^\s*(?:#|\/\/)/.test(text))
    )
  }
}

/** Whether code names a file: by its name and that of its folder, by its name alone from beside it, or by listing its folder. */
export function names([path, text]: [string, string], file: string): boolean {
  const name = oneOf([isCode(file) ? posix.parse(file).name : posix.basename(file)])
  const folder = posix.dirname(file)
  const isPlaced =
    folder === posix.dirname(path) ||
    (folder === '.' ? !new RegExp(String.raw`\w/${name}`).test(text) : text.includes(posix.basename(folder)))
  const quotedFolder = new RegExp(String.raw`['"\`/]${oneOf([posix.basename(folder)])}(?:\/\*[^'"\`]*|\/)?['"\`]`)
  if (text.split('\n').some((line) => LISTS_FOLDER.test(line) && quotedFolder.test(line)) && folder !== '.') return true
  return isPlaced && new RegExp(String.raw`['"\`/.]${name}(?:\.\w+)?(?:['"\`]| import)`).test(text)
}

export function testDataChanges(push: PushedTests, nearby: NearbyFiles): TestChange[] {
  const changes = push.changes.filter((change) => mayBeTestData(push, change))
  const edited = changes.filter(({ path, before }) => push.moves.get(path)?.after?.id !== before?.id)
  const resultOf = ({ path, after }: FileChange): FileChange['after'] => after ?? push.moves.get(path)?.after
  const texts = readTexts(
    push.repo,
    edited.flatMap((change) => [change.before, resultOf(change)].flatMap((side) => side?.id ?? [])),
  )
  const losing = edited.flatMap((change) => {
    const [before, after] = [change.before, resultOf(change)].map((side) => (side ? texts.get(side.id) : ''))
    return before === undefined || after === undefined || losesEntries(before, after)
      ? { ...change, texts: [before ?? '', after ?? ''] as const }
      : []
  })
  const isSurelyData = (path: string): boolean => isInDataFolder(path) && !isCode(path)
  const unsure = losing.map(({ path }) => path).filter((path) => !isSurelyData(path))
  const tests = unsure.length > 0 ? [...nearby.tests(unsure, isCode)] : []
  const named = unsure.filter((path) => tests.some((test) => names(test, path)))
  // What the product reads too is part of the product.
  const sources = named.length > 0 ? [...nearby.sources(named, isCode)] : []
  return losing
    .filter(
      ({ path }) => isSurelyData(path) || (named.includes(path) && !sources.some((source) => names(source, path))),
    )
    .map(({ path: file, before, after, texts: [old, now] }) =>
      testChange({
        file,
        kind: 'test data changed',
        ...changedLines(old, now),
        key: old && now ? '' : `${before?.id}${after?.id}`,
      }),
    )
}
