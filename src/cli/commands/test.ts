import { isatty } from 'node:tty'
import { EXIT_CODES } from '../../core/report.js'
import { openRepo } from '../../git/repo.js'
import { wantsColour } from '../../host/colour.js'
import { ownCommand } from '../../host/own-command.js'
import { isPerson } from '../../host/person.js'
import { contextOf } from '../../judge/context.js'
import { failedJudgement, type Judgement } from '../../judge/judge.js'
import { judgeWorkingTree } from '../../judge/working-tree.js'
import { renderReport } from '../../report/render.js'
import { printJson, readArgs } from '../command.js'
import { outlastingKills } from '../detach.js'

export const help = `Usage: guard test [--all] [--json]

Judges the working tree, untracked files included, as if it were committed and pushed: the tests, changes to tests and secrets.
It changes none of your files. What passes here is remembered, so the push afterwards does not wait.

  --all    run every test, also those that passed before or that the change does not reach
  --json   print one JSON object

Exits 0 when it passes, 1 when held, 2 when blocked, 3 when it could not check.
`

async function test(isFresh: boolean | undefined, isWatched: boolean): Promise<Judgement> {
  try {
    const repo = openRepo()
    const showOutput = (chunk: string): void => void process.stderr.write(chunk)
    return await judgeWorkingTree(
      repo,
      contextOf(repo, { ...outlastingKills(), isFresh, ...(isWatched && { showOutput }) }),
    )
  } catch (error) {
    return failedJudgement('working tree', error, process.env)
  }
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({ args, options: { all: { type: 'boolean' }, json: { type: 'boolean' } } })
  const { report, title } = await test(values.all, isatty(2) && isPerson())
  if (values.json) printJson(report)
  else {
    const allowCommand = `${ownCommand(process.cwd())} allow`
    process.stdout.write(renderReport(report, { title, color: wantsColour(1), allowCommand, isPerson: isPerson() }))
  }
  return EXIT_CODES[report.verdict]
}
