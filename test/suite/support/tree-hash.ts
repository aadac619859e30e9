import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'

/** Changes with any file, link, mode or time in a working tree, ignored ones included. */
export function hashOf(path: string): string {
  const stats = lstatSync(path)
  const inner = () =>
    readdirSync(path)
      .filter((name) => name !== '.git')
      .map((name) => name + hashOf(join(path, name)))
  const content = stats.isDirectory() ? inner().join() : stats.isFile() ? readFileSync(path) : readlinkSync(path)
  return createHash('sha256')
    .update(content)
    .update(`${stats.mode} ${stats.isFile() && stats.mtimeMs}`)
    .digest('hex')
}
