import { openRepo } from '../../git/repo.js'
import { removeAgentHooks } from '../../install/agents/setup.js'
import { cleanCheckouts } from '../../install/checkouts.js'
import { openInstallation } from '../../install/installation.js'
import { removeLefthookEntry } from '../../install/lefthook.js'
import { readManifest, removeInstallScript } from '../../install/manifest.js'
import { isServer, removeServerHook } from '../../install/server.js'
import { removeHooks } from '../../install/uninstall.js'
import { workflowsLeft } from '../../install/workflows.js'
import { printLines, readArgs } from '../command.js'

export const help = `Usage: guard uninstall

Undoes guard init: the hook files, the prepare script, agents' hooks and the guard's checkouts go, and earlier hooks run as before.
Your settings, approvals and the log stay. In a bare repository it undoes guard init --server.
`

async function leaveProject(): Promise<string[]> {
  const installation = openInstallation()
  const manifest = readManifest(installation.project)
  const lefthook = removeLefthookEntry(installation.repo)
  const agents = removeAgentHooks(installation.repo)
  const script = manifest && removeInstallScript(installation.project, manifest)
  return [
    ...removeHooks(installation),
    ...lefthook,
    ...(script ? [`Took the guard out of the ${script} script.`] : []),
    ...agents,
    ...(await cleanCheckouts(installation.repo)),
    ...workflowsLeft(installation.repo.cwd),
  ]
}

export async function run(args: string[]): Promise<number> {
  readArgs({ args })
  const repo = openRepo()
  const done = isServer(repo) ? removeServerHook(repo) : await leaveProject()
  printLines(done.length > 0 ? done : ['The guard is not set up here.'])
  return 0
}
