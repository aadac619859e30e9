// The forms that Claude Code began, and that several agents share.

import type { CallVerdict, Reply, TurnAnswer } from './agent.js'

export const EVENTS = { tool: 'PreToolUse', start: 'UserPromptSubmit', end: 'Stop' }
export const HOOKS_OR_PLUGIN_OFF = /disableAllHooks\W+true|push-guard@[^"]*\W+false/

/** Exit 2 with the reason on stderr. Any other failure lets the call run. */
export function refusal({ text }: CallVerdict): Reply {
  return { exitCode: 2, stderr: text }
}

/** A pass never says "allow": that would also skip the agent's own permission prompt. */
export function preToolUse(verdict: CallVerdict, asDecision: boolean): Reply {
  const output = (fields: object): Reply => ({
    exitCode: 0,
    stdout: { hookSpecificOutput: { hookEventName: EVENTS.tool, ...fields } },
  })
  if (verdict.allow) return verdict.text ? output({ additionalContext: verdict.text }) : { exitCode: 0 }
  return asDecision ? output({ permissionDecision: 'deny', permissionDecisionReason: verdict.text }) : refusal(verdict)
}

export function blockFor(sendBack: string | undefined): object {
  return sendBack ? { decision: 'block', reason: sendBack } : {}
}

export function turnOutput({ advice, line, sendBack }: TurnAnswer, startEvent: string): unknown[] {
  if (advice) return [{ hookSpecificOutput: { hookEventName: startEvent, additionalContext: advice } }]
  return line ? [{ ...blockFor(sendBack), systemMessage: line }] : []
}

/** For an extension of ours, which reads the whole answer. */
export function asJson(verdict: CallVerdict): Reply {
  return { exitCode: 0, stdout: verdict }
}
