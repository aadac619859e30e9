// Why a run may have failed other than by the pushed change, and the way forward. None of this decides a verdict.

import { posix } from 'node:path'
import type { GuardError } from '../../core/error.js'
import { foldersUp } from '../../core/folders.js'
import type { Finding } from '../../core/report.js'
import { count } from '../../core/text.js'
import type { Failure } from '../../project/runners/types.js'
import { settingFor } from '../../project/suites/suite.js'
import { InstallFailed } from '../../suite/checkout/install-failure.js'
import { NoCheckout } from '../../suite/checkout/location.js'
import { failureId, newAmong } from '../../suite/failures.js'
import { projectOf } from '../../suite/job.js'
import { stepLine } from '../../suite/package-manager.js'
import { versionOf } from '../../suite/runtime.js'
import type { SuiteRun } from '../../suite/types.js'
import { baseOf, runAtBase } from './base.js'
import { FIX_THE_CODE } from './findings.js'
import { missedFiles } from './missed-files.js'
import { stepsForFilesOf } from './second-try.js'
import type { Tip } from './types.js'

const NO_SERVICE =
  /ECONNREFUSED|connection refused|could not connect to|can't reach database|cannot connect to the docker daemon/i

/** A pin such as `22` names the start of a version. */
function meets(used: string, pinned: string): boolean {
  const least = /^>= ?(.*)/.exec(pinned)?.[1]
  return least ? used.localeCompare(least, 'en', { numeric: true }) >= 0 : `${used}.`.startsWith(`${pinned}.`)
}

function runtimeAdvice(tip: Tip): string[] {
  const { project, ecosystems } = projectOf(tip)
  const onPath = ecosystems.filter((ecosystem) => !ecosystem.choosesRuntime?.(project))
  return onPath.flatMap(({ pinnedIn = {}, runtimeVersion = [] }) => {
    const paths = foldersUp(tip.suite.folder).flatMap((folder) =>
      Object.keys(pinnedIn).map((name) => posix.join(folder, name)),
    )
    const pins = [...tip.files.read(paths)].map(([file, text]) => [
      file,
      pinnedIn[posix.basename(file)]?.exec(text)?.[1],
    ])
    const [file, pinned] = pins.find(([, version]) => version) ?? []
    const used = pinned && /\d+(?:\.\d+)+/.exec(versionOf(tip, runtimeVersion))?.[0]
    if (!pinned || !used || meets(used, pinned)) return []
    const program = runtimeVersion[0]
    return `${file} asks for ${pinned}, but the ${program} on this push's PATH is ${used}. If that is the cause, switch and push again.`
  })
}

/** Only the failing files are run, and nothing is installed for it. */
async function failsAtBaseToo(tip: Tip, run: SuiteRun, failures: readonly Failure[]): Promise<boolean> {
  // Under "allow" the base has had its run. In the working tree, the checkout may be unable to run the suite at all.
  if (failures.length === 0 || run.inPlace || tip.job.ref.settings.knownFailures === 'allow') return false
  const base = await baseOf(tip)
  const steps = base && (await stepsForFilesOf(base, failures))
  const there = base && steps && (await runAtBase({ ...base, isOffline: true, builds: run.wasBuilt }, steps))
  return typeof there === 'object' && newAmong(failures, there.failures.map(failureId)).length === 0
}

function redAlready({ job }: Tip, failures: readonly Failure[]): string {
  const same = failures.length === 1 ? 'The same test fails' : `The same ${count(failures.length, 'test')} fail`
  return [
    `${same} at the base too, so the branch was red already, or a service that the tests need may be down.`,
    'Start the service, or mend the tests. To let old failures through, set knownFailures to "allow".',
    ...(job.context.agent ? [] : ['To push this once without the tests, put GUARD_SKIP=tests in front of git push.']),
  ].join(' ')
}

async function adviceFor(tip: Tip, run: SuiteRun, failures: readonly Failure[]): Promise<string[]> {
  const missed = run.inPlace ? [] : await missedFiles(tip, run.output)
  const advice = [...missed]
  if (missed.length === 0 && (await failsAtBaseToo(tip, run, failures))) advice.push(redAlready(tip, failures))
  else if (NO_SERVICE.test(run.output))
    advice.push(
      `A service that the suite needs may be down. Start it, or have ${settingFor(tip.suite, 'setup')} start it.`,
    )
  return advice
}

/** For `guard test` where the checkout can't be had, as in a sandbox with no network. */
export async function withOwnCommand({ job, suite }: Tip, error: GuardError): Promise<string | undefined> {
  if (!(error instanceof InstallFailed || error instanceof NoCheckout)) return error.fix
  const lines = suite.steps.map(
    async (step) => (await stepLine(job.repo.cwd, step)) + (step.folder && ` (in ${step.folder})`),
  )
  return `Where nothing can be installed, as in a sandbox, use the project's own command: ${(await Promise.all(lines)).join('; ')}. Otherwise: ${error.fix}`
}

/** The findings of a failed run, with the likely causes in front of the usual advice. */
export async function withAdvice(
  tip: Tip,
  findings: readonly Finding[],
  run: SuiteRun,
  failures: readonly Failure[],
): Promise<Finding[]> {
  if (typeof run.end === 'string') return [...findings]
  const causes = await adviceFor(tip, run, failures)
  return findings.map(({ fix = '', ...finding }) => {
    const usual = causes.length > 0 ? fix.replace(FIX_THE_CODE, '').trim() : fix
    return { ...finding, fix: [...runtimeAdvice(tip), ...causes, usual].join(' ') }
  })
}
