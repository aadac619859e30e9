import { count, localTime } from '../../core/text.js'
import { openRepo } from '../../git/repo.js'
import { wantsColour } from '../../host/colour.js'
import { ownCommand } from '../../host/own-command.js'
import { isPerson } from '../../host/person.js'
import { currentStatus } from '../../judge/open-holds.js'
import { aheadBand } from '../../report/band.js'
import { renderResults } from '../../report/render.js'
import { openStore } from '../../state/store.js'
import { printJson, printLines, readArgs } from '../command.js'

export const help = `Usage: guard status [--json]

Shows the last result, a judgement under way, tests that run ahead of a push, and the holds that wait for a person.
`

const SOURCES = { push: 'push', gate: 'push', check: 'check', test: 'test', turn: "agent's turn" }
const ENDINGS = { pass: 'passed', hold: 'was held', block: 'was blocked', error: 'could not be checked' }

export function run(args: string[]): number {
  const { values } = readArgs({ args, options: { json: { type: 'boolean' } } })
  const repo = openRepo()
  const status = currentStatus(repo, openStore(repo))
  if (values.json) {
    printJson(status)
    return 0
  }
  const { last, running, holds, ahead = [] } = status
  const approving = isPerson() ? 'Read and approve' : 'A person reads and approves'
  printLines([
    last
      ? `The last ${SOURCES[last.source]}, at ${localTime(last.at)}, ${ENDINGS[last.report.verdict]}:`
      : 'Nothing has been judged here yet.',
  ])
  if (last)
    process.stdout.write(`${renderResults(last.report, { title: last.title, color: wantsColour(1) }).join('\n')}\n`)
  printLines([
    ...running.map(({ title }) => `Running now: ${title}`),
    ...ahead.map((each) => `Ahead of the push: ${aheadBand(each).text}`),
    ...(ahead.some((each) => aheadBand(each).tone === 'bad')
      ? [`To see why, run this on that branch: ${ownCommand(process.cwd())} check`]
      : []),
    ...holds.map(({ title, findings }) => `Held: ${title} (${count(findings.length, 'finding')})`),
    ...(holds.length > 0 ? [`${approving} a hold with: ${ownCommand(process.cwd())} allow`] : []),
    ...(last?.hold && !holds.some(({ key }) => key === last.hold) ? ['That hold is no longer open. Push again.'] : []),
  ])
  return 0
}
