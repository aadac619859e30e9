// Compares the test code of a push: first each file with its own new version, then what is left across files.

import { jointKind } from '../../../core/finding-kinds.js'
import { languageOf } from '../../../project/languages/index.js'
import type { Language } from '../../../project/languages/language.js'
import { linesOf, testChange, weakeningOf } from '../change.js'
import { lineRule } from '../checks/old-tests/line-rule.js'
import { hiddenFixtures, newFileDifferences, sharingOf, standIns } from '../checks/old-tests/new-files.js'
import { redefinitions, sideEffectsOfTests } from '../checks/old-tests/side-effects.js'
import { describe } from '../explain/describe.js'
import type { PlainPairing } from '../normalise/index.js'
import { checksSomething } from '../read/effects.js'
import { hasTests, type Outline, type Test } from '../read/outline.js'
import { MAX_PARSED_KB, ParsedFiles } from '../read/parsed-files.js'
import { isSetUpName } from '../read/paths.js'
import type { Found, PushedTests, TestChange } from '../types.js'
import { definitionDifferences } from './definitions.js'
import type { Difference } from './difference.js'
import { definitionEdit, retitledEdit, testEdits } from './edits.js'
import { type Loss, matchTests } from './match.js'
import { addressesOf, MovedTests, type TestAddress } from './moved-tests.js'
import { findRetitled } from './retitled.js'

const NO_MEMORY = 'could not be parsed within the memory limit of this process'

class CodeComparison {
  readonly changes: TestChange[] = []
  readonly notes: string[] = []
  readonly moves: MovedTests
  private readonly plain = new Map<Language, PlainPairing>()

  constructor(
    private readonly push: PushedTests,
    private readonly files: ParsedFiles,
  ) {
    this.moves = new MovedTests(files, (language) => this.plainPairing(language))
  }

  /** Only an old test without an equal needs it, so a push that adds or moves tests never loads it. */
  private async plainPairing(language: Language): Promise<PlainPairing> {
    const [{ PlainPairing }, { idioms }] = await Promise.all([import('../normalise/index.js'), language.loadIdioms()])
    const plain = this.plain.get(language) ?? new PlainPairing(this.push, this.files, language, idioms)
    this.plain.set(language, plain)
    return plain
  }

  private report(found: readonly Difference[]): void {
    for (const difference of new Set(found)) this.changes.push(describe(difference))
  }

  private byLines(path: string, target: string | undefined): void {
    const [before = '', after] = [this.push.textOf('before', path), target && this.push.textOf('after', target)]
    const isBig = Math.max(before.length, after?.length ?? 0) > MAX_PARSED_KB * 1024
    const reason = isBig ? `is over ${MAX_PARSED_KB} KB` : 'does not parse'
    this.notes.push(`${path} ${this.files.hasGrammarFor(path) ? reason : NO_MEMORY}, so it was judged by its lines`)
    const isOutOfReach = target !== path && (!target || this.push.runner.lossByMove(path, target, before))
    this.changes.push(...(isOutOfReach ? [deletion(path, before)] : lineRule(path, before, after ?? '')))
  }

  private async noteLosses(
    all: Loss[],
    unpaired: Test[],
    successors: Test[],
    old: Outline,
    now?: Outline,
  ): Promise<void> {
    const plain = await this.plainPairing(old.language)
    const losses = now ? plain.stillLost(all, successors, old, now) : all
    const addresses = addressesOf(
      losses.map((loss) => loss.old),
      'before',
    )
    const retitled = findRetitled(losses, unpaired)
    for (const [at, loss] of losses.entries()) {
      let changes = testEdits(this.files, loss.old, loss.now, loss.differences)
      const deletion = changes[0]?.kind === 'test deleted' ? changes[0] : undefined
      const successor = retitled.get(loss.old)
      if (deletion && successor) changes = [retitledEdit(this.files, deletion, loss.old, successor)]
      else if (deletion) changes = [{ ...deletion, deletedWith: plain.deletedWith(loss.old) }]
      this.moves.missing.push({ ...(addresses[at] as TestAddress), isGone: !!deletion, changes })
    }
  }

  private async compareDefinitions(old: Outline, now: Outline): Promise<void> {
    const found = definitionDifferences(old, now, this.files)
    if (found.length === 0) return
    const plain = await this.plainPairing(old.language)
    if (plain.keepsDefinitions(old, now)) return
    for (const difference of new Set(found)) this.changes.push(definitionEdit(this.files, difference))
  }

  /** Compares an old file with what it became. */
  async compareFile(path: string, target: string | undefined): Promise<void> {
    const old = this.files.read('before', path)
    const now = target ? this.files.read('after', target) : undefined
    if (!old || (target && !now)) return this.byLines(path, target)
    const { losses, unpaired } = matchTests(old.tests, now?.tests ?? [], this.files)
    const successors = [...unpaired, ...losses.flatMap((loss) => loss.now ?? [])]
    if (losses.length > 0) await this.noteLosses(losses, unpaired, successors, old, now)
    this.moves.unpaired.push(...addressesOf(successors, 'after'))
    if (now) {
      await this.compareDefinitions(old, now)
      this.report(sideEffectsOfTests(unpaired, old))
      this.report([...redefinitions(now, old, sharingOf(this.push, now)), ...hiddenFixtures(this.push, now, old)])
    } else if (!hasTests(old) && isLoadedUnnamed(old)) this.changes.push(deletion(path, old.text))
  }

  addFile(path: string): void {
    const file = this.files.read('after', path)
    if (!file) {
      const reason = this.files.hasGrammarFor(path) ? `does not parse or is over ${MAX_PARSED_KB} KB` : NO_MEMORY
      this.notes.push(`${path} is new, and ${reason}, so it was not read`)
      const key = this.push.changeAt.get(path)?.after?.id ?? ''
      if (isSetUpName(path))
        this.changes.push(testChange({ file: path, kind: 'new set-up file could not be read', key, weakens: false }))
      return
    }
    if (this.moves.missing.length > 0) this.moves.unpaired.push(...addressesOf(file.tests, 'after'))
    this.report(newFileDifferences(this.push, file, file.tests))
  }
}

/** Whether a file without tests can matter though nothing imports it. Any other is missed loudly, or not at all. */
function isLoadedUnnamed({ path, language, scopes, root }: Outline): boolean {
  const isEmpty = scopes.every(({ definitions }) => definitions.length === 0)
  return (
    !isEmpty &&
    (checksSomething(root) ||
      /__mocks__\/|[._](?:test|spec)\.\w+$|\/test_[^/]*$/.test(path) ||
      !!language.isLoadedUnnamed?.(path))
  )
}

function deletion(file: string, text: string): TestChange {
  return testChange({
    file,
    kind: 'file deleted',
    before: linesOf(text),
    replay: { restore: [file], run: [file] },
  })
}

/** Approvals for a file that parses only after a repair are stored under the line rule's one finding. */
function joinRepaired(changes: TestChange[], repaired: ReadonlySet<string>, push: PushedTests): TestChange[] {
  let all = changes
  for (const path of repaired) {
    const [before, after] = [push.textOf('before', path), push.textOf('after', path)]
    const own = all.filter(({ file }) => file === path)
    const [byLines] = own.length > 0 && before && after ? lineRule(path, before, after) : []
    if (!byLines) continue
    const kind = jointKind(own.map((change) => change.kind))
    const test = own.length === 1 ? own[0]?.test : undefined
    all = [...all.filter(({ file }) => file !== path), { ...byLines, test, kind, message: kind, ...weakeningOf(own) }]
  }
  return all
}

/** `old` are the files that were there before, and `added` the new ones that are not a moved old one. */
export async function compareCode(push: PushedTests, old: readonly string[], added: readonly string[]): Promise<Found> {
  const targets = old.map((path) => (push.changeAt.get(path)?.after ? path : push.moves.get(path)?.path))
  const isCode = (path: string | undefined): path is string =>
    !!path && !!languageOf(path) && push.textOf('after', path) !== undefined
  // A new test file that runs in a process of its own can only matter as the new home of an old test.
  const standsAlone = (path: string): boolean =>
    !!languageOf(path)?.runnerMayIsolate &&
    /\.(?:test|spec)\.\w+$/.test(path) &&
    !/\bonly\b/.test(push.textOf('after', path) ?? '') &&
    push.runner.isolatesFiles(push.textOf('after', path) ?? '')
  const parsed = added.filter((path) => old.length > 0 || !standsAlone(path))
  const files = new ParsedFiles(push)
  await files.loadGrammars([...old, ...targets.filter(isCode), ...parsed])
  if ((old.length > 0 && old.length + added.length > 1) || targets.some((target, at) => target !== old[at]))
    await push.runner.loadSettings()

  const comparison = new CodeComparison(push, files)
  for (const [at, path] of old.entries())
    await comparison.compareFile(
      path,
      isCode(targets[at]) && languageOf(targets[at]) === languageOf(path) ? targets[at] : undefined,
    )
  for (const path of parsed) comparison.addFile(path)
  const changes = [...comparison.changes, ...(await comparison.moves.follow())]
  return {
    changes: [...joinRepaired(changes, files.repaired, push), ...standIns(push, added)],
    notes: comparison.notes,
  }
}
