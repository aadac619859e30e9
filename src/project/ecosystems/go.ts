import { posix } from 'node:path'
import { shellWord } from '../../core/text.js'
import type { Failure } from '../runners/types.js'
import { joinFolders } from '../test-command/simple-commands.js'
import type { Ecosystem, Project } from './ecosystem.js'
import { commandsStarting, filesNamed, hasAny, leadingOut, ownFiles } from './signs.js'

const MANIFESTS = ['go.mod', 'go.work']
const USE = /^use\s*(?:\(([^)]*)\)|(.+))/gm
const REPLACED_BY_PATH = /=>\s*"?(\.\.\/[^\s"]*)/g
const PANICKED_PACKAGE = /^panic: [^]*?^FAIL\t(\S+)/gm

/** The folders that a go.work lists. */
function usedFolders(work = ''): string[] {
  const lists = [...work.replace(/\/\/.*/g, '').matchAll(USE)].map(([, block, one]) => block ?? one ?? '')
  return lists.flatMap((list) => list.split('\n')).flatMap((line) => line.trim().replaceAll('"', '') || [])
}

/** `./...` stops at the edge of a module, so each module of a workspace is named. */
function packagePatterns(project: Project): string[] {
  const used = usedFolders(filesNamed(project, MANIFESTS).get('go.work'))
  const inside = used.filter((path) => !posix.isAbsolute(path) && leadingOut(project.folder, [path]).length === 0)
  return (inside.length > 0 ? inside : ['.']).map((path) => `./${posix.join(path, '...')}`)
}

function hasTests(project: Project): boolean {
  const others = hasAny(project, ['go.work']) ? [] : ['go.mod']
  return hasAny(project, MANIFESTS) && ownFiles(project, others).some((path) => path.endsWith('_test.go'))
}

/** A panic ends a package's run. Its other tests get theirs when those that failed are left out. */
function restAfterPanic(output: string, failures: readonly Failure[]): string | undefined {
  const packages = [...output.matchAll(PANICKED_PACKAGE)].map(([, name = '']) => name)
  const failed = failures.filter(({ file = '' }) => packages.includes(file))
  if (failed.length === 0 || failed.some(({ isWholeFile }) => isWholeFile)) return undefined
  const tests = new Set(failed.map(({ name }) => name.replace(/\/.*/, '')))
  return ['go', 'test', '-skip', `^(${[...tests].join('|')})$`, ...packages].map(shellWord).join(' ')
}

export const go: Ecosystem = {
  name: 'Go',
  signs: MANIFESTS,
  manifests: MANIFESTS,
  detect: (project) => hasAny(project, MANIFESTS) || commandsStarting(project, /^(?:go|gotestsum)$/).length > 0,
  async testCommands(project) {
    const { folder } = project
    if (!hasTests(project)) return { skipped: 'no Go tests' }
    return [{ folder, line: `go test ${packagePatterns(project).map(shellWord).join(' ')}` }]
  },
  restAfterStop: restAfterPanic,
  undercuts(before, after) {
    const dropped = packagePatterns(before).filter((pattern) => !packagePatterns(after).includes(pattern))
    const keepsTests = (pattern: string): boolean => {
      const module = { ...after, folder: joinFolders(after.folder, pattern, '..') }
      return hasAny(module, ['go.mod']) && hasTests(module)
    }
    const why = 'a module with tests is no longer in the workspace'
    return dropped.some(keepsTests) ? [{ file: posix.join(after.folder, 'go.work'), why }] : []
  },
  async outsidePaths(project) {
    const texts = filesNamed(project, MANIFESTS)
    const replaced = [...texts.values()].flatMap((text) =>
      [...text.matchAll(REPLACED_BY_PATH)].map(([, path = '']) => path),
    )
    return leadingOut(project.folder, [...replaced, ...usedFolders(texts.get('go.work'))])
  },
  runtimeVersion: ['go', 'version'],
}
