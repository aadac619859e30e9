import { readFileSync } from 'node:fs'
import { GuardError } from '../core/error.js'
import { packageFile } from '../host/package-files.js'
import { runToExit } from './boundary.js'
import { type Command, UsageError } from './command.js'

const COMMANDS: Record<string, string> = {
  init: 'set up the git hooks in this project',
  uninstall: 'take them out again',
  test: 'run the tests on the working tree, and judge it as a push',
  check: 'judge what a push of HEAD would send, or a range',
  pr: "a pull request's check, in a workflow",
  allow: 'as a person, approve a held push',
  status: 'the last result and open holds',
  log: 'past verdicts',
  doctor: 'test whether the set-up really works',
  clean: "remove the checkouts in which this clone's tests run",
  explain: "the verdict on an agent's shell line",
  gate: "that verdict, in an agent's hook protocol",
  turn: "what an agent's hooks run around a turn",
  stack: 'the board of the current stack',
  worktree: 'whether this worktree can be removed',
  review: 'model checks: init, list, validate, run, grade, promote, doctor, stop',
  mcp: 'the model checks as MCP tools',
  hook: 'what the git hooks run',
}

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, summary]) => `  ${name.padEnd(10)} ${summary}\n`)
  return `Usage: guard COMMAND [options]\n\n${rows.join('')}\nguard COMMAND --help tells more.\n`
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === 'help' && args[0]) return dispatch([args[0], '--help'])
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    process.stdout.write(overview())
    return 0
  }
  if (name === '--version' || name === '-v') {
    const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }
    process.stdout.write(`${version}\n`)
    return 0
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    const { nearest } = await import('../settings/problems.js')
    throw new GuardError(`unknown command "${name}"; the nearest is "${nearest(name, Object.keys(COMMANDS))}"`)
  }
  const command = (await import(`./commands/${name}.ts`)) as Command
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  if (options.includes('--help') || options.includes('-h')) {
    process.stdout.write(command.help)
    return 0
  }
  try {
    return await command.run(args)
  } catch (error) {
    if (!(error instanceof UsageError) || error.fix) throw error
    throw new GuardError(error.message, command.help.split('\n')[0])
  }
}

runToExit(() => dispatch(process.argv.slice(2)))
