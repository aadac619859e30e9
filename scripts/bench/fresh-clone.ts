// What the guard's own checkout costs: the first push beside a fresh clone, and later ones beside the warm test command.

import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { packageFile } from '../../src/host/package-files.js'
import type { Files, Project } from '../sandbox/sandbox.js'
import { MESSAGE } from './everyday.js'
import { addGuard, sourceFile, unhooked } from './projects.js'
import { race, type Result, succeed, within } from './timing.js'
import { addDependency, FEW_RUNS, withSuiteOf } from './waiting.js'

const TEST_MS = 5000
const MODULES = 200

/** A project, how a person installs and tests it by hand, and an edit to its source. */
interface Kind {
  make(): Project
  install: string
  test: string
  edit(round: number): Files
}

function withScripts(project: Project, scripts: object): Project {
  const manifest = JSON.parse(project.work.read('package.json')) as { scripts: object }
  project.work.commit(MESSAGE, {
    'package.json': JSON.stringify({ ...manifest, scripts: { ...manifest.scripts, ...scripts } }),
  })
  return project
}

const KINDS: Record<string, Kind> = {
  'npm with an install script': {
    make() {
      const generate = "import { writeFileSync } from 'node:fs'\nwriteFileSync('client.gen.js', '')\n"
      const project = withSuiteOf(TEST_MS, { '.gitignore': 'node_modules\n*.gen.js\n', 'generate.js': generate })
      addDependency(withScripts(project, { postinstall: 'node generate.js' }))
      return project
    },
    install: 'npm ci --offline --no-audit',
    test: 'npm run postinstall && npm test',
    edit: (round) => ({ 'src/cart.js': sourceFile(round) }),
  },
  'a tsc build': {
    make() {
      const compilerOptions = {
        incremental: true,
        outDir: 'dist',
        rootDir: 'lib',
        module: 'nodenext',
        noImplicitAny: false,
        types: [],
      }
      const modules = Array.from({ length: MODULES }, (_, n) => [`lib/part${n}.ts`, sourceFile(n)])
      const project = withSuiteOf(TEST_MS, {
        ...(Object.fromEntries(modules) as Files),
        '.gitignore': 'node_modules\ndist\n*.tsbuildinfo\n',
        'tsconfig.json': JSON.stringify({ compilerOptions, include: ['lib'] }),
      })
      project.box.write({ 'bin/tsc': `#!/bin/sh\nexec '${packageFile('node_modules/.bin/tsc')}' "$@"\n` })
      project.box.must('chmod', ['+x', 'bin/tsc'])
      project.work.env['PATH'] += delimiter + join(project.box.path, 'bin')
      return withScripts(project, { pretest: 'tsc' })
    },
    install: 'true',
    test: 'npm test',
    edit: (round) => ({ 'lib/part0.ts': sourceFile(-round - 1) }),
  },
  Rust: {
    make() {
      const rates = Array.from(
        { length: 20 * MODULES },
        (_, n) => `pub fn rate${n}(amount: u64) -> String { format!("{}", amount * ${n}) }\n`,
      )
      const project = unhooked({
        'package.json': null,
        '.gitignore': 'target\nCargo.lock\n',
        'Cargo.toml':
          '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nrates = { path = "rates" }\n',
        'rates/Cargo.toml': '[package]\nname = "rates"\nversion = "0.1.0"\nedition = "2021"\n',
        'rates/src/lib.rs': rates.join(''),
        'src/lib.rs': '',
        'tests/cart.rs': `#[test]\nfn adds() { std::thread::sleep(std::time::Duration::from_millis(${TEST_MS})); }\n`,
      })
      project.work.env['RUSTUP_HOME'] = process.env['RUSTUP_HOME'] ?? join(homedir(), '.rustup')
      return project
    },
    install: 'true',
    test: 'cargo test',
    edit: (round) => ({ 'src/lib.rs': `pub fn due() -> String { rates::rate1(${round}) }\n` }),
  },
}

export function firstPush(runs: number): Result[] {
  return Object.entries(KINDS).map(([name, kind]) => {
    const { box, work } = addGuard(kind.make())
    const time = race(Math.min(runs, FEW_RUNS), {
      ours: {
        prepare(round) {
          work.commit(MESSAGE, kind.edit(round))
          succeed(work.guard(['clean']), 'guard clean')
        },
        run: () => work.push(),
      },
      fresh: {
        prepare: () => box.write({ fresh: null }),
        run: () =>
          box.run(
            'sh',
            ['-c', `git clone -q work fresh && cd fresh && ${kind.install} && ${kind.test.replace(/.*&& /, '')}`],
            { env: { HUSKY: '0' } },
          ),
      },
    })
    return within(`first push, ${name}`, time.ours, ['fresh clone, install and test', time.fresh], 1.15)
  })
}

export function laterPush(runs: number): Result[] {
  return Object.entries(KINDS).map(([name, kind]) => {
    const { work } = addGuard(kind.make())
    const time = race(Math.min(runs, FEW_RUNS), {
      ours: { prepare: (round) => void work.commit(MESSAGE, kind.edit(2 * round)), run: () => work.push() },
      warm: { prepare: (round) => work.write(kind.edit(2 * round + 1)), run: () => work.run('sh', ['-c', kind.test]) },
    })
    return within(`later push, ${name}`, time.ours, [kind.test, time.warm], 1.15)
  })
}
