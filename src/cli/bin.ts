// The bin, built as CommonJS. It starts the bundle of a hook or of the gate, and for all else the whole CLI.

import { join } from 'node:path'
import { EXIT_CODES } from '../core/report.js'
import { compiledScript } from '../host/compiled-script.js'

/** The oldest Node that `engines` admits, such as "20.19". The build fills it in. */
declare const NEEDED_NODE: string

function rank(version: string): number {
  const [major = 0, minor = 0] = version.split('.').map(Number)
  return major * 1000 + minor
}

function ownBundle(args: string[]): string | undefined {
  const [command, name, first] = args
  if (args.includes('--help') || args.includes('-h')) return undefined
  if (command === 'hook' && (name === 'commit-msg' || name === 'pre-push') && first) return name
  if (command === 'test' && args.slice(1).every((flag) => flag === '--all' || flag === '--json')) return 'pre-push'
  if (command === 'turn' && first === '--agent') return command
  return command === 'gate' && name === '--agent' ? command : undefined
}

const args = process.argv.slice(2)
const bundle = ownBundle(args)
if (rank(process.versions.node) < rank(NEEDED_NODE)) {
  process.stderr.write(
    `push-guard: Node ${NEEDED_NODE} or later is needed, and ${process.execPath} is ${process.versions.node}.\n` +
      'Install a newer Node, or put one first on the PATH. For git hooks, set the PATH in ~/.config/husky/init.sh.\n',
  )
  // Agents take only exit 2 for a refusal, and run the command after any other failure.
  process.exitCode = args[0] === 'gate' ? EXIT_CODES.block : EXIT_CODES.error
} else if (bundle) {
  const filename = join(__dirname, `${bundle}.js`)
  compiledScript(filename).runInThisContext()(require, filename)
} else {
  require('./cli.js')
}
