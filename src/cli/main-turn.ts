// The hooks around an agent's turn have a bundle of their own, because most turns change nothing.

import { runToExit } from './boundary.js'
import { run } from './commands/turn.js'

runToExit(() => run(process.argv.slice(3)))
