// Plants faults in public projects between narrowed pushes. Where a push lands, the whole suite has to be green too.
// FOLDER holds a clone of each project, under the project's own name.

import { resolve } from 'node:path'
import { seeded } from '../../test/support/random.js'
import { guardedCloneAt } from '../bench/clones.js'
import { removeBoxes } from '../bench/projects.js'
import type { Folder, Ran } from '../sandbox/sandbox.js'

interface Subject {
  commit: string
  install: string
  /** Stands in for the test script, so that the suite takes seconds. */
  test: string
  sources: string[]
}

const SUBJECTS: Readonly<Record<string, Subject>> = {
  // honojs/hono
  hono: {
    commit: '28a9c128',
    install: 'bun install --frozen-lockfile',
    test: 'vitest --run --project main src/utils src/helper',
    sources: ['src/utils/*.ts', 'src/helper/*.ts'],
  },
  // trekhleb/javascript-algorithms
  'javascript-algorithms': {
    commit: '85293e3e',
    install: 'npm ci --ignore-scripts',
    test: 'jest src/data-structures src/algorithms/graph',
    sources: ['src/data-structures/*.js', 'src/algorithms/graph/*.js'],
  },
  // pinojs/pino-pretty
  'pino-pretty': {
    commit: '0ebe244e',
    install: 'npm install --ignore-scripts --no-package-lock',
    test: 'node --test lib/*.test.js lib/utils/*.test.js',
    sources: ['lib/*.js'],
  },
}
/** Each lies in a file of its own. */
const FAULTS_EACH = 16
/** A harmless push comes before every so many faults. */
const HARMLESS_EVERY = 3
const SWAPS = Object.entries({
  ' === ': ' !== ',
  ' !== ': ' === ',
  ' && ': ' || ',
  ' || ': ' && ',
  ' + ': ' - ',
  ' > ': ' <= ',
  'return true': 'return false',
  'return false': 'return true',
})
const COMMENT = /^\s*(?:\/\/|\/?\*)/
// A fault may loop for ever, and fill the memory as it does.
const LIMITS = { seconds: 60, kilobytes: 3_000_000 }

interface Fault {
  path: string
  line: number
  from: string
  to: string
}

function faultsIn(work: Folder, path: string): Fault[] {
  const inLine = (text: string, at: number): Fault[] =>
    SWAPS.flatMap(([from, to]) => (text.includes(from) && !COMMENT.test(text) ? { path, line: at + 1, from, to } : []))
  return work.read(path).split('\n').flatMap(inLine)
}

function plant(work: Folder, { path, line, from, to }: Fault): void {
  const lines = work.read(path).split('\n')
  work.commit('Change', {
    [path]: lines.map((text, at) => (at + 1 === line ? text.replace(from, to) : text)).join('\n'),
  })
}

const limited = (work: Folder, line: string): Ran => work.run('sh', ['-c', `ulimit -d ${LIMITS.kilobytes} && ${line}`])
const push = (work: Folder): Ran => limited(work, 'git push origin HEAD')
const saidOfTests = ({ output }: Ran): string => /[✓✗!–] tests(?: \([^)]*\))?/.exec(output)?.[0] ?? ''

function mustLand(work: Folder, path: string): void {
  work.commit('Comment', { [path]: `${work.read(path)}// A comment\n` })
  const pushed = push(work)
  if (pushed.status !== 0) throw new Error(`A harmless push was stopped:\n${pushed.output}`)
  console.log(`  comment in ${path}: ${saidOfTests(pushed)}`)
}

type Outcome = 'blocked' | 'unseen by the whole suite' | 'MISSED'

function judge(work: Folder, fault: Fault): Outcome {
  plant(work, fault)
  const pushed = push(work)
  const hasLanded = pushed.status === 0
  const hasFailed = saidOfTests(pushed).startsWith('✗') || pushed.output.includes('timed out after')
  if (!hasLanded && !hasFailed) throw new Error(`Not stopped by tests:\n${pushed.output}`)
  const isGreen = (): boolean => limited(work, `timeout ${LIMITS.seconds} npm test`).status === 0
  const outcome = hasLanded ? (isGreen() ? 'unseen by the whole suite' : 'MISSED') : 'blocked'
  console.log(`  ${fault.path}:${fault.line} "${fault.from}" to "${fault.to}": ${outcome}; ${saidOfTests(pushed)}`)
  // A fault that no test sees stays, as it would in life.
  if (outcome !== 'unseen by the whole suite') work.git('reset', '-q', '--hard', 'HEAD^')
  if (outcome === 'MISSED') work.publish('--force', 'HEAD')
  return outcome
}

function measure(path: string, { commit, install, test, sources }: Subject): Outcome[] {
  const { work } = guardedCloneAt(path, commit)
  work.git('checkout', '-q', '.')
  work.must('npm', ['pkg', 'set', `scripts.test=${test}`])
  work.commit('Set the suite', { 'push-guard.json': JSON.stringify({ testTimeout: LIMITS.seconds }) })
  work.publish()
  work.must('sh', ['-c', install])
  const listed = work.git('ls-files', ...sources).split('\n')
  const files = listed.filter((file) => !file.includes('.test.') && faultsIn(work, file).length > 0)
  const { pick, below } = seeded(1)
  // The first run is whole, and makes the recording.
  mustLand(work, pick(files))
  const untouched = [...files]
  return Array.from({ length: FAULTS_EACH }, (_, at) => {
    if (at % HARMLESS_EVERY === 0) mustLand(work, pick(files))
    const [file = ''] = untouched.splice(below(untouched.length), 1)
    return judge(work, pick(faultsIn(work, file)))
  })
}

const [folder, ...names] = process.argv.slice(2)
if (!folder || names.some((name) => !(name in SUBJECTS))) {
  console.error(`Usage: npm run measure:faults -- FOLDER [${Object.keys(SUBJECTS).join(' | ')}]...`)
  process.exit(2)
}
try {
  for (const [name, subject] of Object.entries(SUBJECTS)) {
    if (names.length > 0 && !names.includes(name)) continue
    const outcomes = measure(resolve(process.env['INIT_CWD'] ?? '', folder, name), subject)
    const counts = [...new Set(outcomes)].map((one) => `${outcomes.filter((other) => other === one).length} ${one}`)
    console.log(`${name}: ${counts.join(', ')}`)
    if (outcomes.includes('MISSED')) process.exitCode = 1
  }
} finally {
  removeBoxes()
}
