import { expect, it } from 'vitest'
import { plainRepo } from '../../src/git/plain-repo.js'
import { readConfig } from '../../src/git/repo.js'
import { project } from '../support/project.js'

it('knows the hooks of a clone that guard init has set up, without asking git', () => {
  const { work } = project()
  const hooksPaths = readConfig({ cwd: work.path, env: work.env }).get('core.hookspath')
  expect(plainRepo(work.path)?.hookConfig.get('core.hookspath')?.at(-1)).toBe(hooksPaths?.at(-1))
})
