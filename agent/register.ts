// The Claude Code mod. It holds no rule: the CLI judges, and this shows the result and takes the person's approval.

import type { Register } from 'claude-code'
import { EXIT_CODES } from '../src/core/report.js'
import { allow, ALLOW_COMMAND } from './approval.js'
import { drawBand } from './band.js'
import { drawBoard, openBoard } from './board-pane.js'
import { offerCheckTools, runCheckTool } from './check-tools.js'
import { drawReport, openReport } from './report-pane.js'
import { watchResources } from './resources.js'
import { guardCall, guardedInput, refusal } from './tool-call.js'
import { endTurn, showTurnLine, startTurn } from './turn.js'
import { startWatching } from './watch.js'

export const register: Register = (on, options) => {
  const testChanges = String(options['testChanges'])

  on('session.start', async ($, e, next) => {
    if (e.isInteractive) {
      startWatching($)
      await watchResources($, options)
    }
    // At once, also during a turn: an approval that waited in the queue could meet a later hold.
    await $.command.register({
      name: 'push-guard',
      description: 'Show the held changes, or approve them',
      argumentHint: '[allow]',
      immediate: true,
    })
    await offerCheckTools($)
    // Last, because it rejects if the name is taken.
    await $.command.register({ name: 'stack', description: 'Show the board of this gh stack', immediate: true })
    return next(e)
  })

  // The apps start a session without a terminal, and attach their screen afterwards.
  on('session.attach', ($, e, next) => {
    startWatching($)
    return next(e)
  })

  // Not at `turn.start`, which the first tool call does not wait for.
  on('prompt.submit', async ($, e, next) => {
    // A prompt that is typed into a running turn starts none.
    const advice = e.turnId ? [] : await startTurn($, testChanges)
    return next(advice.length > 0 ? { ...e, context: [...(e.context ?? []), ...advice] } : e)
  })

  on('classic.Stop', async ($, e, next) => {
    const result = await next(e)
    const sendBack = await endTurn($, testChanges)
    return sendBack ? { ...result, block: [result.block, sendBack].filter(Boolean).join('\n') } : result
  })

  on('turn.complete', async ($, e, next) => {
    showTurnLine($)
    await offerCheckTools($)
    return next(e)
  })

  // A hook that throws is skipped and the tool runs, unless its `catch` refuses.
  on('tool.call', ($, e, next) => guardCall($, e, (call) => next(call), testChanges)).catch((_, e, next) =>
    next.called || !guardedInput(e) ? next(e) : refusal(next.error.message ?? next.error.kind),
  )

  // Not at `tool.call`, which comes before the person's permission rules.
  on('tool.run', { tool: /^mcp__push-guard__/ }, ($, e, next) => runCheckTool($, e, () => next(e)))

  on('command.run', { command: 'push-guard' }, ($, e) => {
    const word = e.args.trim().toLowerCase()
    if (word === '') return openReport($)
    if (word === 'allow') return allow($, e.origin)
    return {
      text: `Type /push-guard to see what is held, or ${ALLOW_COMMAND} to approve it.`,
      exitCode: EXIT_CODES.error,
    }
  })
  on('command.run', { command: 'stack' }, ($) => openBoard($))

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => drawBand($, e, () => next(e)))
  on('ui.render', { component: 'Pane', requestId: 'report' }, ($, e) => drawReport($, e))
  on('ui.render', { component: 'Pane', requestId: 'stack' }, ($, e) => drawBoard($, e))
}
