// The pre-push hook has a bundle of its own, so that a push loads no other command.

import { runToExit } from './boundary.js'
import { run as test } from './commands/test.js'
import { prePush } from './hooks/pre-push.js'

// `guard test` needs the same code, and so shares its compiled form.
const [command, ...args] = process.argv.slice(2)
runToExit(async () => (command === 'test' ? test(args) : prePush(args[1] as string)))
