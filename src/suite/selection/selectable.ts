// Whether a command may leave test files out, as far as its words tell. The runner's settings are the probe's to judge.

import { CHECKERS } from '../../project/checkers.js'
import { runnerCall } from '../../project/runners/call.js'
import { choosesByChanges } from '../../project/runners/choosing.js'
import { commandsOf } from '../../project/test-command/plan.js'
import { type SimpleCommand, simpleCommands } from '../../project/test-command/simple-commands.js'
import type { PlannedCommand } from '../../project/test-command/types.js'

/** What another program prints may become the runner's variables or arguments. */
const SUBSTITUTES = /\$\(|`/
const NEEDS_EVERY_FILE = /^(?:c8|nyc)$|^NODE_V8_COVERAGE=|^--(?:experimental-)?test-(?:coverage|shard|global-setup)/
const ONLY_CHECK = [
  ...CHECKERS.flatMap(({ programs }) => programs),
  'tsd',
  'attw',
  'publint',
  'prettier',
  'oxfmt',
  'echo',
]

const callsRunner = ({ words }: SimpleCommand): boolean => runnerCall(words) !== undefined

export function isSelectable(step: PlannedCommand): boolean {
  const commands = simpleCommands(step.does)
  const at = commands.findIndex(callsRunner)
  const call = commands[at]
  if (!call || !runnerCall(call.words)?.runner.records || commandsOf(step).filter(callsRunner).length > 1) return false
  // Any other later command may read the runner's report or its coverage.
  const hasLastWord = commands.slice(at + 1).every(({ words }) => ONLY_CHECK.includes(words[0] ?? ''))
  const needsEveryFile = [...call.front, ...call.words].some((word) => NEEDS_EVERY_FILE.test(word))
  return hasLastWord && !needsEveryFile && !step.results && !SUBSTITUTES.test(step.does) && !choosesByChanges(commands)
}
