import { commandText, rewriteLine, type SimpleCommand } from '../project/test-command/simple-commands.js'
import { programName } from '../shell/invocation.js'
import type { Steps } from './types.js'

function withFlag(command: SimpleCommand): string | undefined {
  const fetches = /^(?:mvn|gradle)w?$/.test(programName(command.words[0] ?? ''))
  return fetches ? commandText(command, [...command.words, '--offline']) : undefined
}

/** No variable keeps Maven or Gradle from fetching, so their commands are told. */
export function offlineSteps(steps: Steps): Steps {
  return steps.map((step) => {
    if (!('does' in step)) return step
    const line = rewriteLine(step.does, withFlag)
    return line === step.does
      ? step
      : { folder: step.folder, ecosystem: step.ecosystem, results: step.results, line, does: line }
  })
}
