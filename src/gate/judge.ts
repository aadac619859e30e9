// The verdict on one tool call of an agent.

import { findAgent } from '../agents/index.js'
import { GuardError, messageOf } from '../core/error.js'
import { type Finding, type Report, type RuleResult, verdictOf } from '../core/report.js'
import { AGENT_MARKERS } from '../host/agent.js'
import { ownCommand } from '../host/own-command.js'
import type { Judgement } from '../judge/judge.js'
import { maskFindings } from '../judge/mask-report.js'
import { renderReport } from '../report/render.js'
import type { Settings } from '../rules/settings.js'
import type { TestChangesMode } from '../rules/test-changes/settings.js'
import { LimitError } from '../shell/context.js'
import { isKnown, UNKNOWN } from '../shell/invocation.js'
import { couldMatter } from '../shell/matters.js'
import { readLine } from '../shell/read.js'
import type { GateAnswer } from './answer.js'
import { CallCheck, type LineCommit } from './call-check.js'
import { note, refusal } from './findings.js'
import { judgeFileChange } from './guard-files.js'
import { handlersFor } from './handlers.js'
import type { ToolCall } from './request.js'

// The transfer, the other rules and a replay of changed tests come on top of the suite.
const PUSH_SECONDS = 120

const MAY_RUN_SCRIPT = /\b(?:npm|pnpm|yarn|bun)\b|--run\b/
const MAY_START_SHELL = /sh\b|\b(?:su|sudo|doas|script|tmux|screen|powershell)\b/

function secondsForSuites({ test, suites, testTimeout }: Settings): number {
  const named = Object.values(suites ?? {}).map(({ timeout = testTimeout }) => timeout)
  return named.reduce((sum, seconds) => sum + seconds, test || named.length === 0 ? testTimeout : 0)
}

export interface GateOptions {
  agent: string
  /** The mode for a project that sets none. */
  testChanges?: TestChangesMode
  /** What a person types to approve a hold, where the agent has a command for it. */
  allowCommand?: string
}

function read({ cwd, line = '', env, files = [], rewrite }: ToolCall, check: CallCheck, agent = ''): void {
  for (const path of files) check.add('bypass', judgeFileChange({ path, rewrite }, [cwd], check))
  const typesUnseen = findAgent(agent)?.typesUnseen === true
  const mayRunScript = check.hooksAreOff && MAY_RUN_SCRIPT.test(line)
  if (!couldMatter(line) && !mayRunScript && !(typesUnseen && MAY_START_SHELL.test(line))) return
  // The agent's shell has its markers, even where this process does not.
  const inherited = { ...Object.fromEntries(AGENT_MARKERS.map((name) => [name, UNKNOWN])), ...process.env }
  try {
    readLine(line, { cwd, inherited, env }, handlersFor(check, typesUnseen))
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
    check.add('guard', [
      refusal('guard', `the line can't be checked: ${error.message}`, 'Split it into simpler commands.'),
    ])
  }
}

/** With no hook to put the ticket in front, `autoPrefix` can only suggest. */
async function judgeCommit({ clone, branch, message }: LineCommit): Promise<Finding[]> {
  const { ticket } = clone.settings()
  if (!ticket || !branch || !isKnown(branch) || message === undefined) return []
  const { judgeMessage } = await import('../rules/ticket/message.js')
  const { commitlintInWorkingTree } = await import('../rules/ticket/commitlint.js')
  const hasCommitlint = (): boolean => commitlintInWorkingTree(clone.repo.cwd, clone.folder())
  const { finding } = judgeMessage(message, branch, { ...ticket, autoPrefix: false }, hasCommitlint)
  return finding ? [finding] : []
}

async function checkCall(call: ToolCall, agent?: string): Promise<CallCheck> {
  const check = new CallCheck(
    call.cwd,
    call.line ?? call.written ?? '',
    findAgent(agent)?.turnsGitHooksOff || process.env['HUSKY'] === '0',
  )
  read(call, check, agent)
  for (const commit of check.commits) {
    if (commit.hooksRun) continue
    if (!commit.exempt && commit.message) check.add('ticket', await judgeCommit(commit))
    // An exemption reaches the push by the commit's subject, which only a hook could learn later.
    if (commit.exempt && !commit.message && (await judgeCommit({ ...commit, message: UNKNOWN })).length > 0) {
      const message = "this commit's message is not on the line, so the ticket rule will meet it at the push"
      check.add('ticket', [note('ticket', message, 'Give the message with -m.')])
    }
  }
  for (const { problem, lifted } of check.clones.all()) {
    for (const rule of lifted) {
      check.add('settings', [note('settings', `the ${rule} rule is off by a change of settings that is not committed`)])
    }
    if (problem)
      check.add('settings', [note('settings', `the defaults apply, because of ${problem.message}`, problem.fix)])
  }
  return check
}

async function masked(findings: readonly Finding[]): Promise<Finding[]> {
  const { knownSecrets } = await import('../judge/context.js')
  return maskFindings(findings, knownSecrets())
}

async function reportOf({ applied, findings: found }: CallCheck): Promise<Report> {
  const findings = found.length > 0 ? await masked(found) : found
  const rules = [...applied].flatMap((rule): RuleResult[] => {
    const isBlocked = findings.some((finding) => finding.rule === rule && finding.level === 'block')
    return rule === 'guard' || rule === 'settings' ? [] : [{ rule, outcome: isBlocked ? 'blocked' : 'passed' }]
  })
  return { version: 1, verdict: verdictOf(findings), rules, findings }
}

function withPush(report: Report, { report: pushed }: Judgement): Report {
  const findings = [...report.findings, ...pushed.findings]
  const rules = [
    ...report.rules.filter(({ rule }) => !pushed.rules.some((result) => result.rule === rule)),
    ...pushed.rules,
  ]
  return { ...pushed, verdict: verdictOf(findings), rules, findings }
}

/** The rules on the line itself. Runs no test and records nothing. */
export async function explainCall(call: ToolCall): Promise<Report> {
  const check = await checkCall(call)
  const report = await reportOf(check)
  if (check.pushes.length > 0 && report.verdict === 'pass') {
    const judge = check.pushes.some(({ plan }) => plan) ? 'the gate' : 'the pre-push hook'
    report.rules.push({ rule: 'tests', outcome: 'skipped', why: `${judge} runs the push rules` })
  }
  return report
}

function answerOf(report: Report, title: string, allowCommand: string): GateAnswer {
  const text = report.findings.length > 0 ? renderReport(report, { title, allowCommand }).trimEnd() : ''
  return { version: 1, allow: report.verdict === 'pass', text, report, pushes: [] }
}

export function failedAnswer(error: unknown): GateAnswer {
  const fix = error instanceof GuardError ? error.fix : undefined
  const findings: Finding[] = [{ rule: 'guard', level: 'error', message: messageOf(error), fix }]
  return answerOf({ version: 1, verdict: 'error', rules: [], findings }, 'this tool call', '')
}

export async function judgeCall(
  call: ToolCall,
  { agent, testChanges, allowCommand }: GateOptions,
): Promise<GateAnswer> {
  const check = await checkCall(call, agent)
  let report = await reportOf(check)
  let [title, folder] = [call.files ? 'this edit' : 'this command', call.cwd]

  // Before the pushes are judged, and only for a line that is going to run.
  for (const { clone, message, exempt } of report.verdict === 'pass' ? check.commits : []) {
    if (!exempt) continue
    const { openStore } = await import('../state/store.js')
    const { exemptNextCommit } = await import('../rules/ticket/exemption.js')
    exemptNextCommit(clone.repo, openStore(clone.repo), message)
  }
  // A line that retries names the same push again.
  const distinct = new Map(check.pushes.map((push) => [JSON.stringify([push.clone.repo.cwd, push.plan]), push]))
  for (const { clone, plan } of distinct.values()) {
    if (!plan || report.verdict !== 'pass') continue
    const { judgePlan } = await import('./judge-plan.js')
    const judgement = await judgePlan(plan, clone, agent, { testChanges })
    if (judgement) [report, title, folder] = [withPush(report, judgement), judgement.title, clone.repo.cwd]
  }

  const pushes = check.pushes.map(({ clone, plan }) => ({
    cwd: clone.repo.cwd,
    hooksRun: !plan,
    timeoutSeconds: PUSH_SECONDS + (plan ? 0 : Math.ceil(secondsForSuites(clone.settings()))),
  }))
  const approval = report.verdict === 'hold' ? (allowCommand ?? `${ownCommand(folder)} allow`) : ''
  const { pullRequestFrom: cwd } = check
  return { ...answerOf(report, title, approval), pushes, ...(cwd && { createsPullRequest: { cwd } }) }
}
