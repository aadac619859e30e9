// The scripts in the workflows of GitHub and GitLab, and whether a failure of each would count.

import { parse } from 'yaml'
import { anyOf } from '../../core/patterns.js'
import { TRUNK_NAMES } from '../../git/types.js'

export interface CiScript {
  file: string
  code: string
  folder: string
  /** The flags that its variables give to a runner. */
  options: string[]
  /** It runs when code is pushed or proposed. */
  runs: boolean
  /** The workflow fails when it does. */
  counts: boolean
  /** It ends at the first line that fails. */
  stopsAtFailure: boolean
  /** A pipe fails when any of its parts does. */
  hasPipefail: boolean
}

export interface Workflow {
  scripts: CiScript[]
  /** Workflows of other repositories that it hands work to. */
  borrowed: string[]
}

type Table = Record<string, unknown>

const ON_CHANGES = ['push', 'pull_request', 'pull_request_target', 'merge_group', 'workflow_call', 'workflow_run']
/** Conditions that an ordinary push or pull request does not meet. */
const NEVER = anyOf(
  [
    /^(?:false|0)$|^false\s*&&|&&\s*false$|^!\s*(?:true|always\(\))$/,
    /^(?:failure|cancelled)\(\)$/,
    /^[^|!]*(?:event_name|PIPELINE_SOURCE)\s*==\s*['"](?:schedule|workflow_dispatch|release|web|never)['"][^|]*$/,
    /^startsWith\(github\.ref, 'refs\/tags[^)]*\)$|^\$CI_COMMIT_TAG$/,
    /^contains\(github\.event\.[\w.*]*(?:message|title|labels)[^)]*\)$/,
    /^(?:(?:vars|inputs)\.|\$)\w*tests?\w*\s*==\s*['"]?(?:true|1)['"]?$/,
  ],
  'i',
)
const ONE_BRANCH =
  /^(?:github\.ref(?:_name)?|\$ci_commit_(?:branch|ref_name))\s*==\s*['"](?:refs\/heads\/)?([^'"]*)['"]$/
const OPTION_VARIABLES = ['PYTEST_ADDOPTS', 'GOFLAGS']
const NO_CODE = /^(?:docs?|\.github)\/|\.(?:md|rst|txt)$/
const EVERYTHING = /^(?:\*\*?|\*\*\/\*|(?:src|lib|tests?)\/\*\*)$/

const tableOf = (value: unknown): Table => (typeof value === 'object' && value ? (value as Table) : {})
const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat(Infinity))
const textsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === 'string')
const bare = (value: unknown): string =>
  (textsOf(value)[0] ?? '')
    .replace(/^\s*\$\{\{|\}\}\s*$/g, '')
    .trim()
    .toLowerCase()
const isBusyBranch = (glob: string): boolean => TRUNK_NAMES.includes(glob) || /\*|^dev$|^next$|\d/.test(glob)

function isOff(condition: unknown): boolean {
  const branch = ONE_BRANCH.exec(bare(condition))?.[1]
  return branch === undefined ? NEVER.test(bare(condition)) : !isBusyBranch(branch)
}

function optionsIn(tables: readonly unknown[]): string[] {
  const values = tables.flatMap((table) => textsOf(OPTION_VARIABLES.map((name) => tableOf(table)[name])))
  return values.flatMap((value) => value.split(/\s+/))
}

function startsOnChanges(on: unknown): boolean {
  const events = textsOf(on).length > 0 ? Object.fromEntries(textsOf(on).map((name) => [name, {}])) : tableOf(on)
  return ON_CHANGES.some((name) => {
    const filter = tableOf(events[name])
    const ignoresAll = [filter['paths-ignore'], filter['branches-ignore']]
      .flatMap(textsOf)
      .some((glob) => EVERYTHING.test(glob))
    const branches = textsOf(filter['branches'])
    const hasBranches = branches.length > 0 ? branches.some(isBusyBranch) : !filter['tags']
    const paths = textsOf(filter['paths'])
    const missesCode = paths.length > 0 && paths.every((glob) => NO_CODE.test(glob))
    const types = name.startsWith('pull_request') ? textsOf(filter['types']) : []
    const missesCommits = types.length > 0 && !types.some((type) => /^(?:opened|synchronize)$/.test(type))
    return name in events && !ignoresAll && !missesCode && !missesCommits && hasBranches
  })
}

function readGitHub(file: string, workflow: Table): Workflow {
  const isAction = 'runs' in workflow
  const jobs = isAction ? [tableOf(workflow['runs'])] : Object.values(tableOf(workflow['jobs'])).map(tableOf)
  const scripts = jobs.flatMap((job) =>
    listOf(job['steps'])
      .map(tableOf)
      .map((step) => {
        const setting = (name: string): string =>
          textsOf(
            [step, ...[job, workflow].map((one) => tableOf(tableOf(one['defaults'])['run']))].map((one) => one[name]),
          )[0] ?? ''
        const given = ['run', 'command', 'script'].map((name) => tableOf(step['with'])[name])
        return {
          file,
          code: textsOf([step['run'], ...given])
            .join('\n')
            .replace(/\$\{\{\s*(.*?)\s*\}\}/g, '$CI_VALUE'),
          folder: setting('working-directory'),
          options: optionsIn([workflow, job, step].map((one) => one['env'])),
          runs: (isAction || startsOnChanges(workflow['on'])) && !isOff(job['if']) && !isOff(step['if']),
          counts: ![job, step].some((one) => bare(one['continue-on-error']) === 'true'),
          stopsAtFailure: !/^(?:ba)?sh(?!.* -\w*e).* \{0\}$/.test(setting('shell')),
          hasPipefail: /^bash$|pipefail/.test(setting('shell')),
        }
      }),
  )
  return {
    scripts,
    borrowed: jobs
      .flatMap((job) => textsOf(job['uses']))
      .filter((name) => !name.startsWith('.'))
      .map((name) => name.replace(/@.*/, '')),
  }
}

function readGitLab(file: string, pipeline: Table): Workflow {
  const inherited = (job: Table, depth = 0): Table =>
    Object.assign(
      {},
      ...textsOf(depth < 5 ? job['extends'] : undefined).map((name) => inherited(tableOf(pipeline[name]), depth + 1)),
      job,
    ) as Table
  const isUnasked = (one: Table): boolean => !/^(?:manual|never)$/.test(bare(one['when'])) && !isOff(one['if'])
  const allows = ({ rules }: Table): boolean => {
    const reachable = listOf(rules).map(tableOf)
    const last = reachable.findIndex((rule) => !rule['if'] && !rule['changes'] && !rule['exists'])
    return !rules || reachable.slice(0, last < 0 ? undefined : last + 1).some(isUnasked)
  }
  const scripts = Object.entries(pipeline)
    .filter(([name]) => !name.startsWith('.'))
    .map(([, written]) => {
      const job = inherited(tableOf(written))
      const only = textsOf(job['only'])
      return {
        file,
        code: textsOf([job['before_script'], job['script']]).join('\n'),
        folder: '',
        options: optionsIn([pipeline, job].map((one) => one['variables'])),
        runs:
          isUnasked(job) &&
          allows(job) &&
          allows(tableOf(pipeline['workflow'])) &&
          !(only.length > 0 && only.every((one) => /^(?:schedules|tags|web)$/.test(one))),
        counts: [job, ...listOf(job['rules']).map(tableOf)].every(
          (one) => bare(one['allow_failure']) !== 'true' && !tableOf(one['allow_failure'])['exit_codes'],
        ),
        stopsAtFailure: true,
        hasPipefail: true,
      }
    })
  return {
    scripts,
    borrowed: listOf(pipeline['include']).flatMap((one) =>
      textsOf(['project', 'remote', 'component'].map((key) => tableOf(one)[key])),
    ),
  }
}

/** A workflow that does not parse runs nothing. */
export function readWorkflow(file: string, text: string): Workflow {
  try {
    const data = tableOf(parse(text, { schema: 'failsafe', merge: true, logLevel: 'error' }))
    return (file.startsWith('.gitlab') ? readGitLab : readGitHub)(file, data)
  } catch {
    return { scripts: [], borrowed: [] }
  }
}
