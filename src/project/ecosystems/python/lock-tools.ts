// The tools that build a project's whole environment from its own files.

import { posix } from 'node:path'
import { foldersUp } from '../../../core/folders.js'
import { shellWord } from '../../../core/text.js'
import { objectOf } from '../../manifests.js'
import type { Project } from '../ecosystem.js'
import { filesNamed } from '../signs.js'
import { readToml, valueAt } from '../toml.js'
import { namesForTests, type PythonPackage } from './manifest.js'

interface LockTool {
  program: string
  lockFile: string
  /** In pyproject.toml, it shows that a project without a lock file uses the tool too. */
  table?: string
  /** It also removes what the lock file no longer has. */
  isExact?: boolean
  /** What it says of a lock file that is behind pyproject.toml. */
  isBehind: RegExp
  /** Makes the environment where the variables say, or else in the package's .venv. `own` are the packages of this repository. */
  line(pkg: PythonPackage, own: readonly string[]): string
}

export interface Lock {
  tool: LockTool
  /** The folder of the lock file. Undefined `text`: the tool is used without one. */
  top: string
  text: string | undefined
}

/** One package of a lock file. Those of this repository have no version to fetch. */
export interface Locked {
  name: string
  version?: string
}

const each = (flag: string, names: readonly string[]): string[] => names.flatMap((name) => [flag, shellWord(name)])

const LOCK_TOOLS: readonly LockTool[] = [
  {
    program: 'uv',
    lockFile: 'uv.lock',
    isExact: true,
    isBehind: /lockfile.* needs to be updated/,
    line({ settings, extras, groups }, own) {
      const members = valueAt(settings, 'tool', 'uv', 'workspace') ? ['--all-packages'] : []
      // uv would take its cached build for good as long as pyproject.toml is the same.
      const rebuilt = each('--reinstall-package', own)
      return ['uv sync --locked', ...members, ...each('--extra', extras), ...each('--group', groups), ...rebuilt].join(
        ' ',
      )
    },
  },
  {
    program: 'poetry',
    lockFile: 'poetry.lock',
    table: '[tool.poetry',
    isBehind: /changed significantly since poetry\.lock/,
    line({ settings, extras }) {
      const groups = objectOf(valueAt(settings, 'tool', 'poetry', 'group'))
      const wanted = namesForTests((name) => name in groups)
      return ['poetry install --no-interaction', ...each('--extras', extras), ...each('--with', wanted)].join(' ')
    },
  },
]
const FILES = ['pyproject.toml', ...LOCK_TOOLS.map(({ lockFile }) => lockFile)]

/** What locks a folder's package: its own lock file, or that of the uv workspace above it. */
export function lockOf(project: Project, folder: string): Lock | undefined {
  project.files.read(foldersUp(folder).flatMap((at) => FILES.map((name) => posix.join(at, name))))
  const isPackage = project.files.has(posix.join(folder, 'pyproject.toml'))
  for (const top of foldersUp(folder)) {
    const texts = filesNamed({ ...project, folder: top }, FILES)
    const settings = texts.get('pyproject.toml') ?? ''
    if (top !== folder && !(isPackage && settings.includes('[tool.uv.workspace]'))) continue
    const tool = LOCK_TOOLS.find(({ lockFile, table }) => texts.has(lockFile) || (!!table && settings.includes(table)))
    if (tool) return { tool, top, text: texts.get(tool.lockFile) }
  }
  return undefined
}

export async function lockedIn({ text }: Lock): Promise<Locked[]> {
  const packages = Object.values(objectOf((await readToml(text))['package'])).map(objectOf)
  return packages.flatMap(({ name, version, source }): Locked[] => {
    if (valueAt(source, 'editable') ?? valueAt(source, 'directory')) return [{ name: String(name) }]
    const isFromIndex = !source || valueAt(source, 'registry') || valueAt(source, 'type') === 'legacy'
    return isFromIndex ? [{ name: String(name), version: String(version) }] : []
  })
}
