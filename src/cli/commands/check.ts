import { appendFileSync } from 'node:fs'
import { messageOf } from '../../core/error.js'
import { EXIT_CODES } from '../../core/report.js'
import { printable } from '../../core/text.js'
import { openRepo } from '../../git/repo.js'
import { wantsColour } from '../../host/colour.js'
import { ownCommand } from '../../host/own-command.js'
import { isPerson } from '../../host/person.js'
import { contextOf } from '../../judge/context.js'
import { failedJudgement, judge, type Judgement } from '../../judge/judge.js'
import { rehearsedPush, requestedPush } from '../../judge/judged-push.js'
import { requestOfStack } from '../../push/stack.js'
import { renderAnnotations } from '../../report/github.js'
import { renderMarkdown } from '../../report/markdown.js'
import { renderReport } from '../../report/render.js'
import { RULE_NAMES } from '../../rules/index.js'
import { printJson, readArgs, readNames, UsageError } from '../command.js'

export const help = `Usage: guard check [--range A..B | --stack] [--only RULE,…] [--json | --format text|json|github|markdown]

Judges what a push of HEAD would send, without pushing. A pass of the suite is remembered for the push.

  --range A..B      judge these commits instead; needs no hooks and no remote
  --stack           judge every layer of the current stack; one approval then covers them all
  --only RULE,…     run only these: ${RULE_NAMES.join(', ')}
  --json            print one JSON object
  --format github   print annotations for GitHub Actions
  --format markdown print the report as Markdown

In a job of GitHub Actions, the Markdown is also added to the step's summary.

Exits 0 when it passes, 1 when held, 2 when blocked, 3 when it could not check.
`

async function check(
  { range, stack }: { range?: string; stack?: boolean },
  only: string[] | undefined,
): Promise<Judgement> {
  try {
    const repo = openRepo()
    const push = stack ? requestedPush(repo, requestOfStack(repo)) : rehearsedPush(repo, range)
    return await judge(push, { source: 'check', only, context: contextOf(repo) }, range)
  } catch (error) {
    return failedJudgement(range ?? 'HEAD', error, process.env)
  }
}

/** The verdict stands whether or not the summary can be written. */
function addStepSummary({ report, title }: Judgement): void {
  const path = process.env['GITHUB_STEP_SUMMARY']
  if (!path) return
  try {
    appendFileSync(path, `${renderMarkdown(report, { title })}\n`)
  } catch (error) {
    process.stderr.write(`push-guard: the step's summary could not be written: ${printable(messageOf(error))}\n`)
  }
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({
    args,
    options: {
      range: { type: 'string' },
      stack: { type: 'boolean' },
      only: { type: 'string', multiple: true },
      json: { type: 'boolean' },
      format: { type: 'string' },
    },
  })
  const [format] = readNames(
    'format',
    [values.format ?? (values.json ? 'json' : 'text')],
    ['text', 'json', 'github', 'markdown'],
  )
  if (values.json && format !== 'json') throw new UsageError(`--json and --format ${format} exclude each other`)
  if (values.stack && values.range !== undefined) throw new UsageError('--stack and --range exclude each other')
  const { report, title } = await check(values, values.only && readNames('rule', values.only, RULE_NAMES))
  if (format === 'json') printJson(report)
  else if (format === 'github') process.stdout.write(renderAnnotations(report, title))
  else if (format === 'markdown') process.stdout.write(renderMarkdown(report, { title }))
  else {
    const allowCommand = `${ownCommand(process.cwd())} allow`
    process.stdout.write(renderReport(report, { title, color: wantsColour(1), allowCommand, isPerson: isPerson() }))
  }
  addStepSummary({ report, title })
  return EXIT_CODES[report.verdict]
}
