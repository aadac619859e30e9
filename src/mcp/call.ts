// What each tool does. Whoever calls one counts as an agent.

import { fromJsonSchema, type JsonSchemaType } from '@modelcontextprotocol/server'
import type { Progress } from '../core/context.js'
import { GuardError } from '../core/error.js'
import { openRepo } from '../git/repo.js'
import type { Repo } from '../git/types.js'
import { ownCommand } from '../host/own-command.js'
import { contextOf } from '../judge/context.js'
import { runChecks, runText, selectChecks } from '../judge/review.js'
import { judgeWorkingTree } from '../judge/working-tree.js'
import { renderReport } from '../report/render.js'
import { openReviewer, type Reviewer } from '../rules/review/ask.js'
import type { Check, Status } from '../rules/review/check-file.js'
import { addCheck, draftCheck, promote, type Spec, updateCheck } from '../rules/review/edit.js'
import { checkNamed, configOf, workingFolder } from '../rules/review/folder.js'
import { grade } from '../rules/review/grade/grade.js'
import { listChecks } from '../rules/review/listing.js'
import { nearest } from '../settings/problems.js'
import { SERVER_TOOLS, type Tool, type ToolName } from './tools.js'

export interface Caller {
  agent: string | undefined
  progress: Progress
}

/** The arguments of all the tools. A tool's schema has made sure of those that it requires. */
interface Arguments {
  all?: boolean
  id: string
  spec: Spec
  status?: Status
  ids?: string[]
  range?: string
  include_proposed?: boolean
  sample_size?: number
  commits?: string[]
  ranges?: string[]
  to?: 'advisory' | 'active'
}

function reviewerOf(repo: Repo, caller: Caller): Promise<Reviewer> {
  return openReviewer(repo, configOf(workingFolder(repo)), contextOf(repo, caller))
}

async function reviewed(repo: Repo, checks: Check[], range: string | undefined, caller: Caller): Promise<string> {
  return runText(await runChecks(await reviewerOf(repo, caller), checks, range), repo.cwd)
}

const ACTIONS: Record<ToolName, (repo: Repo, args: Arguments, caller: Caller) => string | Promise<string>> = {
  async run_tests(repo, { all }, caller) {
    const { report, title } = await judgeWorkingTree(repo, contextOf(repo, { ...caller, isFresh: all }))
    return renderReport(report, { title, allowCommand: `${ownCommand(repo.cwd)} allow` })
  },
  list_checks: (repo, { status }) => listChecks(repo, status).text,
  get_check: (repo, { id }) => checkNamed(workingFolder(repo), id).text,
  run_checks: (repo, { ids, range, include_proposed }, caller) =>
    reviewed(repo, selectChecks(workingFolder(repo), ids, include_proposed), range, caller),
  test_check: (repo, { spec, range }, caller) => reviewed(repo, [draftCheck(spec, 'active')], range, caller),
  add_check: (repo, { spec }) => addCheck(repo, spec),
  update_check: (repo, { id, spec }) => updateCheck(repo, id, spec),
  async grade_check(repo, { id, sample_size: sample, commits, ranges }, caller) {
    const file = checkNamed(workingFolder(repo), id)
    return (await grade(await reviewerOf(repo, caller), file, { sample, commits, ranges })).text
  },
  promote_check: (repo, { id, to = 'active' }) => promote(repo, id, { to, byAgent: true }),
}

export function schemaOf({ inputSchema }: Tool): ReturnType<typeof fromJsonSchema<Arguments>> {
  return fromJsonSchema<Arguments>(inputSchema as JsonSchemaType)
}

async function act(name: string, input: unknown, caller: Caller): Promise<string> {
  const tool = SERVER_TOOLS.find((known) => known.name === name)
  if (!tool) throw new GuardError(`no tool is named "${name}"; the nearest is "${nearest(name, Object.keys(ACTIONS))}"`)
  const checked = await schemaOf(tool)['~standard'].validate(input)
  if (checked.issues) {
    const takes = `${name} takes: ${Object.keys(tool.inputSchema.properties).join(', ')}`
    throw new GuardError(`invalid arguments: ${checked.issues.map(({ message }) => message).join('; ')}`, takes)
  }
  return ACTIONS[tool.name](openRepo(), checked.value, caller)
}

/** Runs a tool in the current folder's repository. A refusal is a result, for the model to read. */
export async function callTool(
  name: string,
  input: unknown,
  caller: Caller,
): Promise<{ text: string; isError: boolean }> {
  try {
    return { text: await act(name, input, caller), isError: false }
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    return { text: [error.message, error.fix].filter(Boolean).join('\n'), isError: true }
  }
}
