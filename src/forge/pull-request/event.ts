// What a job of GitHub Actions was started for.

import * as v from 'valibot'
import type { Environment } from '../../core/context.js'
import { GuardError, messageOf } from '../../core/error.js'
import { readText } from '../../host/text-file.js'
import { START_WORKFLOW } from '../../project/workflows.js'
import { COMMIT_ID, PULL, type Pull } from './github.js'

export interface Job {
  number: number
  /** The pull request when the event happened. It may have changed since. */
  pull?: Pull
  /** Its head at that time, where the event tells no more. */
  head?: string
  /** In a merge queue: the commit that waits for the status. */
  queued?: string
}

const NUMBER = v.pipe(v.number(), v.integer())
const PULL_EVENT = v.object({ pull_request: v.looseObject({ number: NUMBER }) })
const COMMENT_EVENT = v.object({ issue: v.object({ number: NUMBER, pull_request: v.nullish(v.unknown()) }) })
/** For a fork, `pull_requests` is empty, so the run is named by the number. A false one only gets that pull request judged again. */
const RUN_EVENT = v.object({ workflow_run: v.object({ display_title: v.string(), head_sha: COMMIT_ID }) })
const QUEUE_EVENT = v.object({ merge_group: v.object({ head_sha: COMMIT_ID, head_ref: v.string() }) })
/** Such as gh-readonly-queue/main/pr-12-<commit>. The event names the pull request nowhere else. */
const QUEUE_BRANCH = /\/pr-(\d+)-[\da-f]+$/
const SET_UP = 'Run guard pr from the workflow that this writes: guard init --ci github'

export function variable(env: Environment, name: string): string {
  const value = env[name]
  if (!value) throw new GuardError(`${name} is not set`, SET_UP)
  return value
}

function payload<Schema extends v.GenericSchema>(env: Environment, schema: Schema): v.InferOutput<Schema> {
  const path = variable(env, 'GITHUB_EVENT_PATH')
  try {
    return v.parse(schema, JSON.parse(readText(path) ?? ''))
  } catch (error) {
    throw new GuardError(`${path} does not hold the event: ${messageOf(error)}`, SET_UP)
  }
}

/** Undefined for a comment on an issue. */
export function readJob(env: Environment): Job | undefined {
  const name = variable(env, 'GITHUB_EVENT_NAME')
  if (name === 'workflow_run') {
    const { display_title: title, head_sha: head } = payload(env, RUN_EVENT).workflow_run
    if (/^[1-9]\d{0,9}$/.test(title)) return { number: Number(title), head }
    throw new GuardError(
      "the run that started this job is not named by a pull request's number",
      `Put the run-name of ${START_WORKFLOW} back as guard init --ci github writes it.`,
    )
  }
  if (name === 'pull_request_target') {
    const { pull_request: pull } = payload(env, PULL_EVENT)
    return { number: pull.number, pull: v.is(PULL, pull) ? pull : undefined }
  }
  if (name === 'issue_comment') {
    const { issue } = payload(env, COMMENT_EVENT)
    return issue.pull_request ? { number: issue.number } : undefined
  }
  if (name === 'merge_group') {
    const { head_ref: branch, head_sha: queued } = payload(env, QUEUE_EVENT).merge_group
    const number = QUEUE_BRANCH.exec(branch)?.[1]
    if (!number) throw new GuardError(`the merge queue's branch ${branch} names no pull request`)
    return { number: Number(number), queued }
  }
  throw new GuardError(
    `guard pr runs on workflow_run, pull_request_target, issue_comment and merge_group, and not on ${name}`,
    SET_UP,
  )
}
