// What a Python package says that it needs.

import { wordsIn } from '../../../core/patterns.js'
import { objectOf } from '../../manifests.js'
import type { Project } from '../ecosystem.js'
import { filesNamed, hasAny } from '../signs.js'
import { readToml, stringsOf, valueAt } from '../toml.js'

export const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg']
const FOR_TESTS = ['test', 'tests', 'testing']
const FOR_DEVELOPERS = ['dev', 'develop', 'development']
const SPELLINGS = [
  'requirements-*.txt',
  'requirements_*.txt',
  '*-requirements.txt',
  '*_requirements.txt',
  'requirements/*.txt',
  '*/requirements.txt',
]

/** These build only Python, and find it by the project's name unless one of the keys below says more. */
const PURE_BACKEND = /^(?:setuptools|hatchling|flit|poetry|pdm|uv_build)/
const PACKAGING_KEYS =
  wordsIn(`project.scripts project.entry-points project.dynamic tool.setuptools tool.hatch.build tool.flit
  tool.poetry tool.pdm.build tool.uv.build-backend`)

const requirementsNamed = (name: string): string[] => SPELLINGS.map((spelling) => spelling.replace('*', name))
export const REQUIREMENTS = ['requirements.txt', ...[...FOR_TESTS, ...FOR_DEVELOPERS].flatMap(requirementsNamed)]

export interface PythonPackage {
  folder: string
  /** pyproject.toml. */
  settings: Record<string, unknown>
  isInstallable: boolean
  /** Only building it tells what it needs. */
  isDynamic: boolean
  /** The extras that its tests need. */
  extras: string[]
  /** The same among its dependency groups. */
  groups: string[]
  /** All that pyproject.toml lists for the package and its tests. */
  requirements: string[]
  /** From the package's folder. */
  requirementFiles: string[]
}

/** What is meant for developers is often far more than tests need, so it counts only where nothing is meant for tests. */
export function namesForTests(exists: (name: string) => boolean): string[] {
  const own = FOR_TESTS.filter(exists)
  return own.length > 0 ? own : FOR_DEVELOPERS.filter(exists)
}

function inGroup(groups: Record<string, unknown>, name: string, seen: readonly string[] = []): string[] {
  const entries: unknown = groups[name]
  if (!Array.isArray(entries) || seen.includes(name)) return []
  const included = stringsOf(entries.map((entry) => valueAt(entry, 'include-group')))
  return [...stringsOf(entries), ...included.flatMap((inner) => inGroup(groups, inner, [...seen, name]))]
}

/** The name that a requirement starts with, spelled as an index compares it. */
function packageName(requirement: unknown): string | undefined {
  return typeof requirement === 'string'
    ? /^[\w.-]+/
        .exec(requirement)?.[0]
        .toLowerCase()
        .replace(/[-_.]+/g, '-')
    : undefined
}

/** Many an application has a `[build-system]` table that was never used, and names nothing to build. */
function isPackage(
  { files, folder }: Project,
  settings: Record<string, unknown>,
  texts: ReadonlyMap<string, string>,
): boolean {
  const isTurnedOff = [
    ['uv', 'package'],
    ['poetry', 'package-mode'],
  ].some((keys) => valueAt(settings, 'tool', ...keys) === false)
  if (isTurnedOff) return false
  const paths = files.list(folder).map((path) => path.slice(folder ? folder.length + 1 : 0).toLowerCase())
  const hasSources = paths.some((path) => /^src\/[^/]+\/__init__\.py$/.test(path))
  if (texts.has('setup.py') || (hasSources && ('project' in settings || 'build-system' in settings))) return true
  const module = packageName(valueAt(settings, 'project', 'name'))?.replaceAll('-', '_')
  const hasModule = paths.some((path) => path.replace(/^src\//, '').replace(/\.py$|\/.*/, '') === module)
  const saysWhat =
    PACKAGING_KEYS.some((key) => valueAt(settings, ...key.split('.')) !== undefined) ||
    !!texts.get('setup.cfg')?.includes('[options')
  const [backend = 'setuptools'] = stringsOf([valueAt(settings, 'build-system', 'build-backend')])
  return 'build-system' in settings && (hasModule || saysWhat || !PURE_BACKEND.test(backend))
}

export async function readPackage(project: Project): Promise<PythonPackage> {
  const texts = filesNamed(project, [...MANIFESTS, ...REQUIREMENTS])
  const settings = await readToml(texts.get('pyproject.toml'))
  const about = objectOf(settings['project'])
  const [optional, allGroups] = [objectOf(about['optional-dependencies']), objectOf(settings['dependency-groups'])]
  const isDynamic = !settings['project'] || stringsOf(about['dynamic']).some((key) => key.endsWith('dependencies'))
  const setup = `${texts.get('setup.py') ?? ''}\n${texts.get('setup.cfg') ?? ''}`
  const isInSetup = (name: string): boolean =>
    new RegExp(`extras_require[^]*(?:["']${name}["']\\s*:|\\b${name}\\s*=)`).test(setup)
  const extras = namesForTests((name) => name in optional || isInSetup(name))
  const groups = namesForTests((name) => name in allGroups)
  const listed = [
    ...stringsOf(about['dependencies']),
    ...extras.flatMap((name) => stringsOf(optional[name])),
    ...groups.flatMap((name) => inGroup(allGroups, name)),
  ]
  const forTests = namesForTests((name) => hasAny(project, requirementsNamed(name))).flatMap(requirementsNamed)
  return {
    folder: project.folder,
    settings,
    isInstallable: isPackage(project, settings, texts),
    isDynamic,
    extras,
    groups,
    // An extra may name the package itself, which must not be fetched from an index.
    requirements: listed.filter((requirement) => packageName(requirement) !== packageName(about['name'])),
    requirementFiles: ['requirements.txt', ...forTests].filter((name) => texts.has(name)),
  }
}
