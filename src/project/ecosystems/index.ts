import { scriptsIn } from '../manifests.js'
import { cmake } from './cmake.js'
import type { Ecosystem, Project } from './ecosystem.js'
import { go } from './go.js'
import { java } from './java.js'
import { javascript } from './javascript/index.js'
import { make } from './make.js'
import { python } from './python/index.js'
import { rust } from './rust.js'
import { filesNamed } from './signs.js'

export const ECOSYSTEMS: readonly Ecosystem[] = [javascript, python, go, rust, java, cmake, make]

export function ecosystemsOf(project: Project): Ecosystem[] {
  // One git call answers what each of them is about to ask.
  filesNamed(
    project,
    ECOSYSTEMS.flatMap(({ signs }) => signs ?? []),
  )
  const found = ECOSYSTEMS.filter((ecosystem) => ecosystem.detect(project))
  // Once the commands are known, they show what the project uses.
  const isPlanning = project.starts === undefined
  // A package.json may be there only to install the guard.
  const showsNoTests =
    found.every((ecosystem) => ecosystem === javascript) &&
    !scriptsIn(filesNamed(project, ['package.json']).get('package.json'))['test']
  return isPlanning && showsNoTests
    ? [...found, ...ECOSYSTEMS.filter((ecosystem) => ecosystem.detectWithoutSigns?.(project))]
    : found
}
