// Clones of a real repository, each with a remote of its own.

import { join } from 'node:path'
import { HOOKS_FOLDERS } from '../../src/core/hooks-folder.js'
import { isInherited } from '../sandbox/environment.js'
import { Folder, type Project } from '../sandbox/sandbox.js'
import { addGuard, newBox } from './projects.js'

/** A clone at `start`, which its remote has too. It keeps the user's HOME and variables, since real installs need them. */
export function cloneAt(path: string, start: string): Project {
  const box = newBox()
  const inherited = Object.entries(process.env).filter(([name]) => !isInherited(name) && !/^npm_(?!config_)/.test(name))
  const env = {
    ...(Object.fromEntries(inherited) as Folder['env']),
    PATH: box.env['PATH'] ?? '',
    GIT_CONFIG_GLOBAL: join(box.path, 'home/.gitconfig'),
    XDG_CACHE_HOME: join(box.path, 'cache'),
    // As the guard sets it, so that no runner goes into watch mode.
    CI: 'true',
  }
  const [work, remote] = [new Folder(join(box.path, 'work'), env), box.at('remote.git')]
  box.git('init', '-q', '--bare', remote.path)
  box.git('init', '-q', work.path)
  work.git('fetch', '-q', '--no-tags', '--update-shallow', path, 'HEAD')
  work.git('reset', '-q', '--hard', start)
  work.git('remote', 'add', 'origin', remote.path)
  remote.git('config', 'receive.shallowUpdate', 'true')
  work.publish()
  return { box, work, remote }
}

export function guardedCloneAt(path: string, start: string): Project {
  const project = cloneAt(path, start)
  // A team would have committed the hook files, which the real commits lack.
  project.work.write({ '.git/info/exclude': HOOKS_FOLDERS.map((name) => `/${name}\n`).join('') })
  return addGuard(project)
}
