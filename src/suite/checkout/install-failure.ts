import { GuardError } from '../../core/error.js'
import { clip } from '../../core/text.js'
import type { CommandResult } from '../../project/ecosystems/ecosystem.js'
import type { Subject } from '../job.js'
import { saveOutput } from '../saved-output.js'

const MAX_LINES = 3
const PREFIX = /^npm (?:error|ERR!)/
/** Stack frames, quoted source, and lines that only say that something failed. */
const NOISE =
  /^at |^throw |^\^|^node:|^Node\.js v|^(?:path|errno|syscall|command failed|code \d+)\b|complete log|subprocess-exited|originates from a subprocess|^g?(?:cc|\+\+) -/i
const NAMES_A_CAUSE = /[Ee]rror|ERR|\bE[A-Z]{4,}|not found|[Nn]o matching|[Ff]ailed|[Cc]annot|[Cc]ould not/

/** A command of an install has failed. Its output is not masked yet. */
export class InstallStopped extends Error {
  constructor(
    readonly result: CommandResult,
    readonly fix?: string,
    readonly lockfile?: string,
  ) {
    super(result.command)
  }
}

export class InstallFailed extends GuardError {}

/** No machine could install this commit. */
export class LockfileBehind extends InstallFailed {}

function causeIn(output: string): string[] {
  const said = output.split('\n').map((line) => ({ line, text: line.replace(PREFIX, '').trim() }))
  const lines = said.filter(({ text }) => /\w/.test(text) && !NOISE.test(text) && !/^(?:npm )?warn/i.test(text))
  const causes = [lines.filter(({ text }) => NAMES_A_CAUSE.test(text)), lines.filter(({ line }) => PREFIX.test(line))]
  const chosen = causes.find((found) => found.length > 0)?.slice(0, MAX_LINES) ?? lines.slice(-MAX_LINES)
  return chosen.map(({ text }) => text)
}

/** Names the cause of a failed install, and saves its output. */
export async function explained(subject: Subject, { result, fix, lockfile }: InstallStopped): Promise<InstallFailed> {
  const [output = ''] = await subject.job.context.secrets.mask([result.output])
  const advice = `${fix ?? 'Mend that, and push again.'} ${await saveOutput(subject, output, '-install')}`
  if (lockfile)
    return new LockfileBehind(
      `${lockfile} does not match the dependencies that this commit lists, so ${result.command} fails`,
      advice,
    )
  const cause = causeIn(output).map((line) => clip(line, 200))
  const outcome = typeof result.end === 'string' ? 'did not finish in time' : `failed (${cause.join('; ')})`
  return new InstallFailed(`this commit's dependencies could not be installed: ${result.command} ${outcome}`, advice)
}
