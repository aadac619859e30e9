import { localTime } from '../../core/text.js'
import { openRepo } from '../../git/repo.js'
import { type LogEntry, readLog } from '../../state/log.js'
import { openStore } from '../../state/store.js'
import { printJson, printLines, readArgs, UsageError } from '../command.js'

export const help = `Usage: guard log [-n COUNT] [--json]

Lists past verdicts, approvals and skipped rules, newest first.

  -n, --limit COUNT   how many to show (20)
  --json              print one JSON object
`

function describe({ at, verdict, source, title, agent, rules, skipCauses }: LogEntry): string {
  const notable = rules.flatMap(({ rule, outcome }) => {
    if (skipCauses?.[rule] === 'requested') return [`${rule} skipped by GUARD_SKIP`]
    return outcome === 'passed' || outcome === 'skipped' ? [] : [`${rule} ${outcome}`]
  })
  const words = [
    localTime(at),
    verdict.padEnd(5),
    source.padEnd(6),
    title,
    agent && `by ${agent}`,
    notable.length > 0 && `(${notable.join(', ')})`,
  ]
  return words.filter(Boolean).join('  ')
}

export function run(args: string[]): number {
  const { values } = readArgs({
    args,
    options: { limit: { type: 'string', short: 'n', default: '20' }, json: { type: 'boolean' } },
  })
  if (!/^[1-9]\d*$/.test(values.limit)) throw new UsageError(`"${values.limit}" is no count`)
  const entries = readLog(openStore(openRepo())).slice(0, Number(values.limit))
  if (values.json) printJson({ version: 1, entries })
  else printLines(entries.length > 0 ? entries.map(describe) : ['Nothing has been judged here yet.'])
  return 0
}
