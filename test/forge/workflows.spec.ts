import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { project } from '../support/project.js'
import { shop } from '../support/shop.js'
import { TOKEN } from './stand-in-api.js'
import { KEY, pullRequest, WEAKENED } from './support.js'

const [CHECK, TESTS] = ['.github/workflows/push-guard.yml', '.github/workflows/push-guard-tests.yml']

test("init --ci github writes the workflows, with the project's tarball, and says what to require", () => {
  const manifest = JSON.stringify({ devDependencies: { 'push-guard': 'file:my tools/guard.tgz' } })
  const { work } = project(
    { 'web/package.json': manifest, 'web/package-lock.json': '{}', 'web/my tools/guard.tgz': '' },
    { hooks: false },
  )
  const { stdout } = work.at('web').guard(['init', '--ci', 'github'])
  expect(stdout).toContain('status checks push-guard and push-guard-tests required')
  expect(stdout).not.toContain('Warning')

  const [check, tests] = [CHECK, TESTS].map((name) => parse(work.read(name)))
  expect(Object.keys(check.on)).toEqual(['workflow_run', 'issue_comment', 'merge_group'])
  expect(parse(work.read('.github/workflows/push-guard-start.yml'))).toMatchObject({
    name: check.on.workflow_run.workflows[0],
    'run-name': '${{ github.event.pull_request.number }}',
    on: { pull_request: { types: expect.arrayContaining(['edited', 'stacked']) } },
  })
  expect(check.jobs.judge.steps).toMatchObject([
    { name: 'Take back an earlier status' },
    { with: { ref: '${{ github.event.repository.default_branch }}' } },
    { run: expect.stringContaining("tar -xzf 'web/my tools/guard.tgz'") },
    { run: expect.stringMatching(/ pr$/), 'working-directory': 'web' },
  ])
  expect([Object.keys(tests.on), tests.permissions]).toEqual([['pull_request', 'merge_group'], { contents: 'read' }])
  expect(tests.jobs['push-guard-tests'].steps).toContainEqual({ run: 'npm ci', 'working-directory': 'web' })
})

test("the workflow's first step takes back a green status, for a job that dies before the guard starts", async () => {
  const { api, box, work, update, state } = await pullRequest()
  update('Add a file', { a: '1' })
  expect(await state()).toBe('success')
  work.guard(['init', '--ci', 'github'])
  box.write({ step: parse(work.read(CHECK)).jobs.judge.steps[0].run })
  const env = { GITHUB_API_URL: api.url, GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: TOKEN, NUMBER: '7' }
  for (const [base, expected] of Object.entries({ lower: 'success', main: 'pending' })) {
    api.pull.base.ref = base
    expect([(await box.start(process.execPath, ['step'], { env })).status, api.state]).toEqual([0, expected])
  }
})

test("it keeps a team's edits, and warns of a missing or ignored tarball", () => {
  const { work } = project({ [CHECK]: '# ours\n', '.gitignore': '*.tgz\n' }, { hooks: false })
  const init = (name = 'github') => work.guard(['init', '--ci', name]).output
  expect(init()).toMatch(/left as it is[^]*tools\/push-guard.tgz, which is missing/)
  expect(work.read(CHECK)).toBe('# ours\n')
  work.write({ 'tools/push-guard.tgz': '' })
  expect(init()).toMatch(/up to date[^]*git add -f tools\/push-guard.tgz/)
  expect(init('jenkins')).toContain('unknown CI system "jenkins"')
})

test('the recipe for other CI systems passes a held test change, and fails on a secret or a missing guard', () => {
  const [, recipe = ''] =
    /## Other CI systems[^]*?```sh\n([^]*?)```/.exec(readFileSync('docs/pull-requests.md', 'utf8')) ?? []
  const { work } = shop({}, { hooks: false })
  const job = () => work.run('sh', ['-ec', recipe], { env: { TARGET: 'main' } }).status
  work.commit('Weaken', WEAKENED)
  expect(job()).not.toBe(0)
  work.linkGuard()
  expect(job()).toBe(0)
  work.commit('Leak', { 'a.js': `export const token = '${KEY}'\n` })
  expect(job()).toBe(1)
})
