// Puts a probe where a runner's process will load it. A script that sets the variable anew only leaves the probe out.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Environment } from '../../core/context.js'
import { packageFile } from '../../host/package-files.js'
import { preloadFlag } from '../../project/results/probe/flag.js'
import type { ProbeReport } from '../../project/results/types.js'

/** Tools that measure coverage leave out what lies in a folder of this name. */
const UNMEASURED = 'node_modules'

function forNode(folder: string, env: Environment): Environment {
  const path = join(folder, UNMEASURED, 'probe.js')
  mkdirSync(join(folder, UNMEASURED), { recursive: true })
  copyFileSync(packageFile('dist/probe.js'), path)
  return { NODE_OPTIONS: `${env['NODE_OPTIONS'] ?? ''} ${preloadFlag(path)}`.trim() }
}

/** As an installed plugin and not by `-p`, with which pytest would fail where it can't find it. */
function forPython(folder: string, env: Environment): Environment {
  const home = join(folder, 'site-packages/probe')
  const about = join(home, 'push_guard-1.dist-info')
  mkdirSync(about, { recursive: true })
  copyFileSync(packageFile('dist/probe.py'), join(home, 'push_guard_probe.py'))
  writeFileSync(join(about, 'METADATA'), 'Metadata-Version: 2.1\nName: push-guard\nVersion: 1\n')
  writeFileSync(join(about, 'entry_points.txt'), '[pytest11]\npush_guard = push_guard_probe\n')
  return { PYTHONPATH: [env['PYTHONPATH'], home].filter(Boolean).join(delimiter) }
}

/** Each copies its probe into the folder for reports, and gives the variables that name it. */
export const PROBES = { node: forNode, python: forPython }

export function probeReports(folder: string): ProbeReport[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.report'))
  return names.toSorted().map((name) => {
    try {
      return JSON.parse(readFileSync(join(folder, name), 'utf8')) as ProbeReport
    } catch {
      // Its process was killed as it wrote.
      return { runner: '', run: name }
    }
  })
}
