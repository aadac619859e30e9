// Drives real git and the real hooks in a scratch repository.

import { spawnSync } from 'node:child_process'
import { shellWord } from '../src/core/text.js'
import { GUARD, type Ran, Sandbox } from './sandbox/sandbox.js'
import { onTerminal } from './sandbox/terminal.js'

const BRANCH = 'feature/ABC-12-discount'

const cart = (off: string): string => `export const total = (price, percentOff) => price - ${off}\n`
const test = (due: number): string => `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from './cart.js'

test('takes the discount off', () => {
  assert.equal(total(200, 10), ${due})
})
`

const box = new Sandbox()
const { work, remote } = box.project({
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, undefined, 2),
  'cart.js': cart('(price * percentOff) / 100'),
  'cart.test.js': test(180),
})

function chapter(title: string): void {
  console.log(`\n━━ ${title}`)
}

function git(expected: 'works' | 'is stopped', ...args: string[]): Ran {
  console.log(`$ git ${args.map(shellWord).join(' ')}`)
  const ran = work.run('git', args)
  console.log((ran.stderr + ran.stdout).replaceAll(`${box.path}/`, '').trimEnd())
  if ((ran.status === 0) !== (expected === 'works')) throw new Error(`The demo expected that this ${expected}.`)
  return ran
}

async function allow(): Promise<void> {
  console.log('$ npx guard allow')
  if (spawnSync('script', ['-V']).error === undefined) {
    console.log((await onTerminal(work, [process.execPath, GUARD, 'allow'], { answer: 'y\n' })).text.trimEnd())
  } else {
    // With no program to play the terminal, the person who runs the demo answers.
    spawnSync(process.execPath, [GUARD, 'allow'], { cwd: work.path, env: work.env, stdio: 'inherit' })
  }
}

/** Calls the guard as Claude Code's hooks do, and prints what the model and the person get. */
function agentHook(moment: 'start' | 'end', expected?: 'is sent back'): void {
  const input = JSON.stringify({ session_id: 'demo', cwd: work.path })
  const answer = work.must(process.execPath, [GUARD, 'turn', moment, '--agent', 'claude'], { input })
  const { reason, systemMessage } = JSON.parse(answer || '{}') as { reason?: string; systemMessage?: string }
  if (reason) console.log(`The agent is sent back:\n${reason.replaceAll(`${box.path}/`, '')}`)
  if (systemMessage) console.log(`The person sees: ${systemMessage}`)
  if (Boolean(reason) !== Boolean(expected)) throw new Error(`The demo did not expect this answer: ${answer}`)
}

try {
  work.git('switch', '-q', '-c', BRANCH)
  work.write({ 'cart.js': cart('percentOff') })

  chapter('1. A message without the ticket is refused')
  git('is stopped', 'commit', '-am', 'Make the discount a fixed amount')
  git('works', 'commit', '-qam', '[ABC-12] Make the discount a fixed amount')

  chapter('2. A red push is blocked')
  git('is stopped', 'push', 'origin', 'HEAD')

  chapter('3. Editing the test until it passes gets the push held')
  work.write({ 'cart.test.js': test(190) })
  git('works', 'commit', '-qam', '[ABC-12] Expect the new total')
  git('is stopped', 'push', 'origin', 'HEAD')

  chapter('4. A person reads the change and approves it')
  await allow()
  git('works', 'push', 'origin', 'HEAD')

  chapter('5. An agent cannot say "done" over red tests, and the push after its mend does not wait')
  agentHook('start')
  console.log('The agent rounds the discount wrongly, and says "Done, all tests pass."')
  work.write({ 'cart.js': cart('Math.round(percentOff / 100)') })
  agentHook('end', 'is sent back')
  console.log('\nThe agent mends the code, and stops again.')
  work.write({ 'cart.js': cart('Math.round(percentOff)') })
  agentHook('end')
  git('works', 'commit', '-qam', '[ABC-12] Round the discount')
  git('works', 'push', 'origin', 'HEAD')

  chapter('6. A raw force-push of a stack layer is refused')
  const stack = { trunk: { branch: 'main' }, branches: [{ branch: BRANCH }] }
  work.write({ '.git/gh-stack': JSON.stringify({ schemaVersion: 1, stacks: [stack] }) })
  git('works', 'commit', '-q', '--amend', '-m', '[ABC-12] Round the fixed discount')
  git('is stopped', 'push', '--force', 'origin', 'HEAD')

  chapter('What reached the remote')
  console.log(remote.git('log', '--format=%s', BRANCH))
} finally {
  box.remove()
}
