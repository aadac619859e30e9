// Source that asks whether it runs under a test, and changes a result by the answer.

import { booleanOf } from '../../../../project/languages/claims.js'
import { treeOf } from '../../../../project/languages/tree-of.js'
import { closest, contains, type Node, pathOf } from '../../../../project/syntax/node.js'
import { branchOf, lastName, nodeAt, operationOf, ownerOf, statementOf } from '../../../../project/syntax/questions.js'
import { lineAt, linesAt, type Span } from '../../read/edits.js'
import type { TestChange } from '../../types.js'
import { choosesAside, isAside, isIdle, isInAside, isPlace } from './asides.js'
import { addedMatches, cheatAt, type Match, matchesIn, type Product } from './product.js'
import { patternsOf, questionsIn } from './questions.js'

/** A name that says that it holds the answer. */
const NAMES_ANSWER = /test|spec|jest|harness|runner/i
const HOLDS_VALUE = /^(?:declare|assign|pair|default)$/
const MESSAGE = 'the source asks whether a test is running, and acts on the answer'

/** Where the answer goes: into a name that keeps it, or into code that changes a result. Neither, where it is harmless. */
interface Outcome {
  flag?: string
  effect?: Span
}

/** Whether a branch only gives the answer, as `if (asked) return true` does. */
function onlyAnswers(sides: readonly Node[], name: string): boolean {
  const values = sides.flatMap((side) => (side.type === 'block' ? side.kids : side))
  return NAMES_ANSWER.test(name) && values.every((step) => booleanOf(step.kids.at(-1) ?? step) !== undefined)
}

/** A name keeps the answer where it says so, or where the file goes on to use it. Any other is a setting that acts elsewhere. */
function keep(holder: Node): Outcome {
  const [name] = holder.kids
  const isUsedHere = holder.type === 'declare' && (name?.binding?.mentions.length ?? 0) > 1
  return isUsedHere || NAMES_ANSWER.test(lastName(name)) ? { flag: lastName(name) } : { effect: holder }
}

function follow(question: Node): Outcome {
  if (question.binds || (question.parent?.kids[0] === question && HOLDS_VALUE.test(question.parent.type))) return {}
  const owner = ownerOf(question)
  let isChosenBy = false
  for (let [inner, node] = [question, question.parent]; node; [inner, node] = [node, node.parent]) {
    const branch = branchOf(node)
    const holdsValue = HOLDS_VALUE.test(node.type)
    const isStatement = node.parent?.type === 'block'
    if ((holdsValue || node.type === 'call') && isAside(pathOf(node.kids[0]))) return {}
    if (holdsValue && isChosenBy && isPlace(pathOf(node.kids[0]))) return {}
    if (node.type === 'switch_case' && isIdle(node, node)) return {}
    if (branch?.condition === inner) {
      if (onlyAnswers(branch.sides, owner)) return { flag: owner }
      if (choosesAside(branch.sides)) return {}
      if (isStatement)
        return branch.sides.every((side) => isIdle(side, node)) || isInAside(node) ? {} : { effect: node }
      isChosenBy = true
    } else if (holdsValue && !isChosenBy && (node.type !== 'pair' || NAMES_ANSWER.test(lastName(node.kids[0])))) {
      return isInAside(node) ? {} : keep(node)
    } else if (isStatement) {
      if (!isChosenBy && NAMES_ANSWER.test(owner)) return { flag: owner }
      const right = operationOf(node)?.right
      return isInAside(node) || (right && isIdle(right, node)) ? {} : { effect: node }
    }
  }
  return {}
}

/** A mark that leaves the next item out of one of the two builds. */
function markedItem(mark: Match, root: Node, { whole }: Product): Outcome {
  const item = statementOf(nodeAt(root, mark.end))
  const { text } = lineAt(whole, mark.end)
  const head = text.trim() === '{' ? linesAt(whole, item).join() : text
  return isAside(head) || isInAside(item) ? {} : { effect: { start: mark.start, end: Math.max(item.end, mark.end) } }
}

function outcomeOf(question: Match, root: Node, edit: Product): Outcome {
  const marks = matchesIn(edit.after, edit.signs.buildsApart ?? [])
  if (marks.some(({ start }) => start === question.start)) return markedItem(question, root, edit)
  const isTest = ({ type }: Node): boolean => type === 'test'
  const node = nodeAt(root, question.start)
  const isAmongTests = closest(node, (one) => isTest(one) || (!!branchOf(one) && contains(one, isTest)))
  return node.kids.length > 0 || isAmongTests ? {} : follow(node)
}

export async function testDetections(sources: readonly Product[]): Promise<TestChange[]> {
  const found: TestChange[] = []
  const known = new Set<string>()
  // Each use of a name that keeps the answer is one more question, so the list grows.
  const asked = sources.map((edit) => ({ edit, questions: questionsIn(edit) }))
  for (const { edit, questions } of asked) {
    const root = questions.length > 0 ? await treeOf(edit.path, edit.whole, 'all') : undefined
    for (const { flag, effect } of root ? questions.map((question) => outcomeOf(question, root, edit)) : []) {
      if (effect) found.push(cheatAt(edit, 'source detects the test run', [effect], MESSAGE))
      if (!flag || known.has(`${edit.path} ${flag}`)) continue
      known.add(`${edit.path} ${flag}`)
      asked.push({ edit, questions: matchesIn(edit.after, patternsOf([flag])) })
      // In another file, only a name that says what it holds is taken for the same one.
      for (const other of NAMES_ANSWER.test(flag) ? sources : [])
        if (other !== edit) asked.push({ edit: other, questions: addedMatches(other, patternsOf([flag])) })
    }
  }
  return found
}
