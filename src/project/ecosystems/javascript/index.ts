import { posix } from 'node:path'
import { workspaceFiles, workspaceFolders } from '../../manifests.js'
import type { Ecosystem } from '../ecosystem.js'
import { PLAIN_VERSION } from '../signs.js'
import { layoutsOf, packageFoldersOf } from './layout.js'
import { buildScripts, testScripts } from './scripts.js'
import { compilerOutput } from './tsc-output.js'

export const javascript: Ecosystem = {
  name: 'JavaScript',
  manifests: ['package.json'],
  detect: (project) =>
    project.starts
      ? packageFoldersOf(project).length > 0
      : workspaceFiles(project.folder).some((path) => project.files.has(path)),
  testCommands: testScripts,
  includes: async ({ files, folder }, inner) =>
    (await workspaceFolders(files, folder)).includes(posix.join(folder, inner)),
  buildCommands: buildScripts,
  outsidePaths: async (project) => (await layoutsOf(project)).flatMap(({ outside }) => outside),
  dependencies: async (checkout) => (await import('./install.js')).dependenciesOf(checkout),
  // The install is the guard's to decide.
  variables: () => ({ pnpm_config_verify_deps_before_run: 'false' }),
  lasting: compilerOutput,
  runtimeVersion: ['node', '--version'],
  pinnedIn: {
    '.nvmrc': PLAIN_VERSION,
    '.node-version': PLAIN_VERSION,
    '.tool-versions': /^node(?:js)? +([\d.]+)/m,
    'package.json': /"(?:volta|engines)"\s*:\s*\{[^}]*"node"\s*:\s*"((?:>= ?)?\d[\d.]*)"/,
  },
}
