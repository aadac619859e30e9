// How a project shows that it uses a language: by a file in its folder, or by a program that its test command starts.

import { join, posix } from 'node:path'
import { namesIn } from '../../host/files.js'
import { programName } from '../../shell/invocation.js'
import type { SimpleCommand } from '../test-command/simple-commands.js'
import type { Project } from './ecosystem.js'

/** The whole of a file such as .nvmrc. A name such as `lts/*` can't be compared. */
export const PLAIN_VERSION = /^v?(\d[\d.]*)\s*$/m

/** The text of those of the named files that the project's folder has, by name. */
export function filesNamed({ files, folder }: Project, names: readonly string[]): Map<string, string> {
  const found = files.read(names.map((name) => posix.join(folder, name)))
  return new Map([...found].map(([path, text]) => [posix.relative(`/${folder}`, `/${path}`), text]))
}

export function hasAny(project: Project, names: readonly string[]): boolean {
  return filesNamed(project, names).size > 0
}

/** The commands of the suite that start one of these programs, also as a wrapper. */
export function commandsStarting({ starts = [] }: Project, programs: RegExp): SimpleCommand[] {
  return starts.filter(({ front, words }) =>
    [...front, words[0] ?? ''].some((word) => programs.test(programName(word))),
  )
}

/** Those of the paths, given from the folder `from`, that lead out of the repository. They are returned from its root. */
export function leadingOut(from: string, paths: readonly string[]): string[] {
  const relative = paths.filter((path) => !posix.isAbsolute(path))
  return relative.map((path) => posix.join(from, path)).filter((path) => path.startsWith('../'))
}

/** What lies directly in a folder of a checkout, from its root, but for some names. */
export function contentOf(root: string, folder: string, except: readonly string[] = []): string[] {
  const names = namesIn(join(root, folder)).filter((name) => !except.includes(name))
  return names.map((name) => posix.join(folder, name))
}

/** The files of a project, without those of the projects below it, which have one of these `manifests`. */
export function ownFiles({ files, folder }: Project, manifests: readonly string[]): string[] {
  const paths = files.list(folder)
  const inner = paths
    .filter((path) => manifests.includes(posix.basename(path)))
    .map((path) => `${posix.dirname(path)}/`)
    .filter((home) => home !== posix.join(folder || '.', '/') && !/(?:^|\/)test(?:s|ing)?\/$/.test(home))
  return inner.length === 0 ? paths : paths.filter((path) => !inner.some((home) => path.startsWith(home)))
}

/** Whether a build's top files name the first folder on the way to `inner`, as they do for a module. */
export function namesFolder(project: Project, manifests: readonly string[], inner: string): boolean {
  const words = [...filesNamed(project, manifests).values()].flatMap((text) => text.match(/[\w.-]+/g) ?? [])
  return words.includes(inner.split('/')[0] ?? '')
}
