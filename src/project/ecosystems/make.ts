import { MAKEFILES, readMakefile } from '../test-command/makefile.js'
import type { Ecosystem, Project } from './ecosystem.js'
import { filesNamed } from './signs.js'

function hasTestTarget(project: Project): boolean {
  const texts = filesNamed(project, MAKEFILES)
  const used = MAKEFILES.find((name) => texts.has(name))
  return used !== undefined && readMakefile(texts.get(used) ?? '').targets.has('test')
}

export const make: Ecosystem = {
  name: 'make',
  signs: MAKEFILES,
  // Any folder of sources may have a Makefile.
  manifests: [],
  isLastResort: true,
  detect: hasTestTarget,
  testCommands: async ({ folder }) => [{ folder, line: 'make test' }],
}
