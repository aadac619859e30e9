import type { Files } from '../../scripts/sandbox/sandbox.js'
import { GUARD } from '../support/project.js'
import { shop, tests } from '../support/shop.js'
import { StandInApi, TOKEN } from './stand-in-api.js'

export const WEAKENED = { 'price.test.js': tests({ apple: 9, pear: 2 }) }
/** Put together here, so that this file holds no key. */
export const KEY = ['ghp', 'r8Kq2LmZ7vXw4TnB9cYd3HsF6jPe1UaG5oWi'].join('_')
export const OTHER_KEY = ['ghp', 'Zt5Nw8QbV2xLk7RmC4yHd9JsE3fPa6UgB1oX'].join('_')

/** A project, its pull request from the branch `topic`, and a runner's shallow checkout of main. */
export async function pullRequest(values: object = {}, onMain: Files = {}) {
  const { box, work, remote } = shop(values, { hooks: false })
  if (Object.keys(onMain).length > 0) {
    work.commit('More', onMain)
    work.publish()
  }
  box.git('clone', '-q', '--depth=1', `file://${remote.path}`, 'runner')
  work.git('switch', '-qc', 'topic')
  const [runner, api] = [box.at('runner'), await new StandInApi().start()]

  /** As from a fork: the repository gets no branch. */
  function update(message?: string, files?: Files) {
    if (message) work.commit(message, files)
    work.git('push', '-qf', 'origin', 'HEAD:refs/pull/7/head')
    return (api.pull.head.sha = work.tip('HEAD') as string)
  }

  function land(files: Files, branch = 'main') {
    work.git('switch', '-q', branch)
    work.commit('Meanwhile', files)
    work.publish()
    work.git('switch', '-q', 'topic')
  }

  function run(name = 'workflow_run', event?: object, env: object = {}) {
    const usual: Record<string, object> = {
      workflow_run: { workflow_run: { display_title: '7', head_sha: api.pull.head.sha, pull_requests: [] } },
      issue_comment: { issue: { number: 7, pull_request: {} } },
    }
    box.write({ 'event.json': JSON.stringify(event ?? usual[name] ?? { pull_request: api.pull }) })
    const job = { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: `${box.path}/event.json`, GITHUB_REPOSITORY: 'acme/shop' }
    return runner.start(process.execPath, [GUARD, 'pr'], {
      env: { ...job, GITHUB_API_URL: api.url, GITHUB_TOKEN: TOKEN, ...env },
    })
  }

  /** The status after a run that has to succeed. */
  async function state(name?: string) {
    const { status, output } = await run(name)
    if (status !== 0) throw new Error(output)
    return api.state
  }
  return { box, work, remote, runner, api, update, land, run, state }
}
