import { mkdirSync, writeFileSync } from 'node:fs'
import { fingerprint } from '../state/store.js'
import type { Subject } from './job.js'

/** Saves a command's output with its secrets masked. Says where, or that it could not be saved. */
export async function saveOutput({ job, suite, files }: Subject, output: string, suffix = ''): Promise<string> {
  const { store, secrets } = job.context
  const ofSuite = suite.isNamed || suite.name !== 'test' ? `-${fingerprint(suite.name).slice(0, 4)}` : ''
  const path = store.path(`output/${files.tree.slice(0, 12)}${ofSuite}${suffix}.log`)
  const [masked = ''] = await secrets.mask([output])
  try {
    mkdirSync(store.path('output'), { recursive: true })
    store.prune('output')
    writeFileSync(path, masked, { mode: 0o600 })
    return `Full output: ${path}`
  } catch {
    return `The full output could not be saved in ${store.path()}.`
  }
}
