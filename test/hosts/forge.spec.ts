import { execFileSync } from 'node:child_process'
import { beforeAll, expect, test } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../src/host/package-files.js'
import { KEY, OTHER_KEY, WEAKENED } from '../forge/support.js'
import { sandbox } from '../support/project.js'
import { settings, tests } from '../support/shop.js'
import { startGitea } from './support/gitea.js'
import { fromCondaForge } from './support/install.js'

const SHOP = 'repos/acme/shop'
const WAIT = { timeout: 120_000, interval: 500 }
// The real action would have to come from GitHub.
const CHECKOUT = `name: checkout
inputs:
  ref: { default: refs/pull/1/head }
  fetch-depth: {}
  persist-credentials: {}
runs:
  using: composite
  steps:
    - shell: sh
      run: git clone -q "$GITHUB_SERVER_URL/acme/shop.git" . && git fetch -q origin "\${{ inputs.ref }}" && git switch -q --detach FETCH_HEAD
`

let programs: string
beforeAll(() => {
  programs = fromCondaForge('forge', ['gitea', 'act', 'actionlint'])
})

function setUpShop(work: Folder) {
  work.write({
    'price.js': 'export const price = (name) => ({ apple: 1, pear: 2 })[name]\n',
    'price.test.js': tests({ apple: 1, pear: 2 }),
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    '.npmrc': 'offline=true\npackage-lock=false\naudit=false\n',
    'tools/.keep': '',
    ...settings({ approvers: 'others', pullRequestOnly: ['main'] }),
  })
  const pack = ['pack', '--silent', '--ignore-scripts', '--pack-destination', `${work.path}/tools`]
  execFileSync('npm', pack, { cwd: packageFile() })
  work.git('init', '-q')
  work.git('add', '-A')
  expect(work.guard(['init', '--ci', 'github']).stdout).not.toContain('Warning')
  work.commit('Start')
}

test("on Gitea, under act, a fork's weakened test merges only on a maintainer's word", async () => {
  const box = sandbox()
  const work = box.at('work')
  setUpShop(work)
  // GitHub's own schema has this type (actions/languageservices#384), and actionlint 1.7 does not yet.
  const unknownType = ['-ignore', 'invalid activity type "stacked"']
  expect(work.run(`${programs}/actionlint`, unknownType)).toMatchObject({ status: 0, output: '' })

  const gitea = await startGitea(box, `${programs}/gitea`, ['acme', 'maintainer', 'reader', 'visitor'])
  const { must, ask } = gitea
  await must('acme', 'POST user/repos', { name: 'shop' })
  work.git('push', '-q', gitea.remote('acme'), 'main')
  await must('acme', `PUT ${SHOP}/collaborators/maintainer`, { permission: 'write' })
  await must('acme', `PUT ${SHOP}/collaborators/reader`, { permission: 'read' })
  const required = { enable_push: true, enable_status_check: true, status_check_contexts: ['push-guard'] }
  await must('acme', `POST ${SHOP}/branch_protections`, { rule_name: 'main', ...required })
  await must('visitor', `POST ${SHOP}/forks`, {})
  const served = gitea.repositories.at('acme/shop.git')
  box.git('config', '--global', 'safe.directory', served.path)
  expect(served.guard(['init', '--server']).stdout).toContain('pre-receive.d/push-guard')

  box.write({ 'checkout/action.yml': CHECKOUT })
  function act(name: string, event: object) {
    box.write({ 'event.json': JSON.stringify({ repository: { default_branch: 'main' }, ...event }) })
    const variables = {
      GITHUB_API_URL: `${gitea.url}/api/v1`,
      GITHUB_SERVER_URL: gitea.url,
      GITHUB_REPOSITORY: 'acme/shop',
    }
    const args = [
      [name, '-e', `${box.path}/event.json`, '-s', `GITHUB_TOKEN=${gitea.tokens.get('acme')}`],
      ['-P', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-'],
      ['--action-offline-mode', '--no-cache-server', '--no-skip-checkout'],
      ['--cache-server-addr', '127.0.0.1', '--artifact-server-addr', '127.0.0.1'],
      ['--local-repository', `actions/checkout@v7=${box.path}/checkout`],
      ...Object.entries(variables).map((pair) => ['--env', pair.join('=')]),
    ]
    return work.start(`${programs}/act`, args.flat(), { env: { ACT_DISABLE_VERSION_CHECK: '1' } })
  }
  async function judged(name: string, event: object) {
    const { status, output } = await act(name, event)
    expect(status, output).toBe(0)
    expect(output).toContain('Success - Main Take back an earlier status')
    return (await must('acme', `GET ${SHOP}/commits/${work.tip('HEAD')}/status`)).statuses[0]
  }
  async function pushed() {
    const pull = () => must('acme', `GET ${SHOP}/pulls/1`)
    await expect.poll(async () => (await pull()).head.sha, WAIT).toBe(work.tip('HEAD'))
    return { action: 'synchronize', pull_request: await pull() }
  }
  async function started() {
    const { number, head } = (await pushed()).pull_request
    return { action: 'completed', workflow_run: { display_title: `${number}`, head_sha: head.sha, pull_requests: [] } }
  }
  const report = async () => (await must('acme', `GET ${SHOP}/issues/1/comments`))[0].body as string
  async function allowedBy(login: string) {
    const body = /^\/push-guard allow \w+$/m.exec(await report())?.[0]
    const comment = await must(login, `POST ${SHOP}/issues/1/comments`, { body })
    return judged('issue_comment', {
      action: 'created',
      comment,
      issue: { number: 1, pull_request: { merged: false } },
    })
  }
  // After a push Gitea first works out whether the pull request merges, and meanwhile says to try again.
  const merge = async () =>
    (await ask('maintainer', `POST ${SHOP}/pulls/1/merge`, { Do: 'merge' })).json?.message ?? 'merged'
  const staysUnmerged = () => expect.poll(merge, WAIT).toMatch(/status checks/i)

  work.git('switch', '-qc', 'topic')
  work.commit('Weaken', WEAKENED)
  work.git('push', '-q', gitea.remote('visitor'), 'topic')
  const open = { title: 'Prices', head: 'visitor:topic', base: 'main' }
  await expect.poll(async () => (await ask('visitor', `POST ${SHOP}/pulls`, open)).status, WAIT).toBe(201)
  expect(await judged('workflow_run', await started())).toMatchObject({
    context: 'push-guard',
    status: 'pending',
  })
  await staysUnmerged()
  expect(await act('pull_request', await pushed())).toMatchObject({
    status: 1,
    output: expect.stringMatching(/tests blocked/),
  })

  expect(await allowedBy('reader')).toMatchObject({ status: 'pending' })
  await staysUnmerged()
  expect(await allowedBy('maintainer')).toMatchObject({
    status: 'success',
    description: 'maintainer approved 1 finding',
  })

  work.commit('Cheat', { 'price.test.js': tests({ apple: 9 }), 'key.js': `export const token = '${OTHER_KEY}'\n` })
  work.git('push', '-q', gitea.remote('visitor'), 'topic')
  expect(await judged('workflow_run', await started())).toMatchObject({ status: 'pending' })
  expect(await report()).toMatch(/"pear"[^]*revoke it/)
  await staysUnmerged()

  // The server's hook refuses a person's push, and lets Gitea's own merge through.
  expect(work.push([gitea.remote('acme'), 'HEAD:main']).output).toContain('main takes only pull requests')
  await allowedBy('maintainer')
  await expect.poll(merge, WAIT).toBe('merged')
  expect(served.tip('main^2')).toBe(work.tip('HEAD'))
  work.commit('Leak', { 'a.js': `export const token = '${KEY}'\n` })
  expect(work.push([gitea.remote('acme'), 'topic']).output).toContain('likely secret')
  expect(served.tip('topic')).toBeUndefined()
})
