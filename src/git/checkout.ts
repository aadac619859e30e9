// A checkout outside the repository that git does not know of: it borrows the objects and shares nothing else.

import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { GuardError } from '../core/error.js'
import { shortId } from '../core/text.js'
import { UNTIED } from './environment.js'
import { objectFolders } from './object-folders.js'
import { listRefs, resolveCommit } from './refs.js'
import { findRepo, type GitConfig, readConfig } from './repo.js'
import { askGit, askGitMeanwhile, fields, git, runGit } from './run.js'
import { branchRef, type Oid, type Place, type Repo } from './types.js'

const COPIED_SETTINGS =
  /^(?:user\.(?:name|email)|remote\.[\w-]+\.url|core\.(?:autocrlf|eol|filemode|ignorecase|longpaths|symlinks))$/
const PLAIN_CHECKOUT = [
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'core.checkStat=default',
  'core.trustCtime=true',
  'core.untrackedCache=false',
  'core.fsmonitor=false',
  // On Windows, the checkout's path is longer than the working tree's.
  'core.longpaths=true',
  'core.hooksPath=/dev/null',
  // From git 2.54 on, a hook may also stand in the settings.
  'hook.post-index-change.enabled=false',
  'hook.post-checkout.enabled=false',
  'index.sparse=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting])

/** Git could not write the files, as when a filter's program is missing. */
export class CheckoutFailed extends GuardError {}

/** The commit that a checkout is at, and the branch that it is on. */
interface Head {
  head: Oid
  branch?: string
}

function configEntry(key: string, value: string): string {
  const [section, ...rest] = key.split('.')
  const name = rest.pop()
  return `[${[section, ...rest.map((part) => `"${part}"`)].join(' ')}]\n${name} = ${JSON.stringify(value)}\n`
}

/** A token may stand in the place of the user's name, so only SSH keeps that. */
function withoutCredentials(value: string): string {
  return value.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@')
}

/** Made anew each time, so that no commit, setting or hook of one run is there for the next. */
function makeGitFolder(repo: Repo, config: GitConfig, { head, branch }: Head, folder: string): void {
  rmSync(folder, { recursive: true, force: true })
  for (const part of ['objects/info', 'refs']) mkdirSync(join(folder, part), { recursive: true })
  const settings = [...config]
    .filter(([key]) => COPIED_SETTINGS.test(key))
    .map(([key, values]) => configEntry(key, withoutCredentials(values.at(-1) ?? '')))
  const format = head.length === 64 ? '[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n' : ''
  const own = branch && branchRef(branch)
  // Git can't have both a branch `a` and a branch `a/b`.
  const clashes = (ref: string): boolean => !!own && (`${ref}/`.startsWith(`${own}/`) || own.startsWith(`${ref}/`))
  const others = [...listRefs(repo, 'refs/heads', 'refs/remotes', 'refs/tags')].filter(([ref]) => !clashes(ref))
  const refs = [...others, ...(own ? [[own, head]] : [])].map(([ref, id]) => `${id} ${ref}\n`)
  writeFileSync(join(folder, 'HEAD'), own ? `ref: ${own}\n` : `${head}\n`)
  writeFileSync(join(folder, 'config'), format + settings.join(''))
  writeFileSync(join(folder, 'packed-refs'), refs.join(''))
  writeFileSync(join(folder, 'objects/info/alternates'), `${objectFolders(repo).join('\n')}\n`)
  if (existsSync(join(repo.commonDir, 'shallow')))
    copyFileSync(join(repo.commonDir, 'shallow'), join(folder, 'shallow'))
}

/** A checkout's folder, and one outside it for the indexes, where a suite's own git commands can't change them. */
export interface CheckoutPlace {
  root: string
  indexes: string
}

function indexOf({ root, indexes }: CheckoutPlace): string {
  return join(indexes, `index-${createHash('sha256').update(root).digest('hex').slice(0, 12)}`)
}

/** The real repository works on the files, since it has the filters (Git LFS) and can fetch what a partial clone lacks. */
function asWorkTree(repo: Repo, place: CheckoutPlace): Place {
  const { root } = place
  return { cwd: root, env: { ...repo.env, GIT_DIR: repo.gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: indexOf(place) } }
}

function gitIn(repo: Repo, place: CheckoutPlace, args: readonly string[], input?: string): string {
  const { root } = place
  const { status, stdout, stderr } = runGit(asWorkTree(repo, place), [...PLAIN_CHECKOUT, ...args], { input })
  if (status === 0) return stdout.toString()
  throw new CheckoutFailed(
    `the commit could not be checked out in ${root}: ${stderr.trim().split('\n').at(-1)}`,
    'Mend that, and push again. To run the suite in your working tree instead, set testIn to "place".',
  )
}

/** Git trusts an entry only if it is older than the index, so the copy keeps the index's time. */
function showIndex(place: CheckoutPlace): void {
  const [own, shown] = [indexOf(place), join(place.root, '.git/index')]
  const { atime, mtime } = statSync(own)
  copyFileSync(own, shown)
  utimesSync(shown, atime, mtime)
}

function submoduleRepo(repo: Repo, root: string, path: string): Repo | undefined {
  if (existsSync(join(repo.cwd, path, '.git'))) return findRepo({ cwd: join(repo.cwd, path), env: UNTIED })
  const entries = askGit(repo, ['config', '-z', '--file', join(root, '.gitmodules'), '--list']) ?? ''
  const entry = fields(entries, '\0').find((line) => line.endsWith(`.path\n${path}`))
  const name = entry?.slice('submodule.'.length, -`.path\n${path}`.length) ?? path
  const gitDir = [repo.gitDir, repo.commonDir].map((folder) => join(folder, 'modules', name)).find(existsSync)
  // Its own working folder may be gone, and git would refuse to start there.
  const env = { ...UNTIED, GIT_DIR: gitDir, GIT_WORK_TREE: gitDir }
  return gitDir === undefined ? undefined : { cwd: gitDir, env, gitDir, commonDir: gitDir, bare: true }
}

/**
 * Brings the tracked files of a checkout to `tree`, as a repository whose HEAD is `head`. Returns the paths of the
 * submodules that were filled in; one that this clone never fetched stays empty, as it is in the working tree.
 * `outdated` are the only files that differ, where that is known. It spares a large repository a look at all the others.
 */
export function checkOut(
  repo: Repo,
  config: GitConfig,
  { tree, outdated, ...head }: Head & { tree: Oid; outdated?: readonly string[] },
  place: CheckoutPlace,
): string[] {
  const { root } = place
  makeGitFolder(repo, config, head, join(root, '.git'))
  if (!outdated) gitIn(repo, place, ['read-tree', '--reset', '-u', tree])
  restorePaths(repo, place, tree, outdated ?? [])
  if (!existsSync(join(root, '.gitmodules'))) return []
  const links = git(repo, ['ls-tree', '-r', '-z', '--full-tree', tree]).matchAll(
    /(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g,
  )
  return [...links].flatMap(([, id = '', path = '']) => {
    const inner = submoduleRepo(repo, root, path)
    if (!inner) return []
    const commit = resolveCommit(inner, id)
    if (!commit) {
      throw new GuardError(`the submodule ${path} does not have commit ${shortId(id)}`, `Run git fetch in ${path}.`)
    }
    const nested = checkOut(
      inner,
      readConfig(inner),
      { head: commit, tree: commit },
      { ...place, root: join(root, path) },
    )
    return [path, ...nested.map((below) => `${path}/${below}`)]
  })
}

/** Puts `paths` of a checkout back to what they are in `tree`, and removes those that it does not have. */
export function restorePaths(repo: Repo, place: CheckoutPlace, tree: Oid, paths: readonly string[]): void {
  const flags = ['--staged', '--worktree', '--pathspec-from-file=-', '--pathspec-file-nul']
  if (paths.length > 0) gitIn(repo, place, ['restore', `--source=${tree}`, ...flags], paths.join('\0'))
  showIndex(place)
}

/** The tracked files of a checkout that were touched since git wrote them. Undefined when git can't list them. */
export async function touchedIn(repo: Repo, place: CheckoutPlace): Promise<string[] | undefined> {
  const args = [...PLAIN_CHECKOUT, 'diff-files', '-z', '--name-only', '--ignore-submodules=all']
  const listed = await askGitMeanwhile(asWorkTree(repo, place), args)
  return listed === undefined ? undefined : fields(listed, '\0')
}

/** All that is not tracked in a checkout or in its submodule `folder`, ignored or not. A folder stands for its content. */
export function untrackedIn(repo: Repo, place: CheckoutPlace, folder: string): string[] {
  const inner = { ...place, root: join(place.root, folder) }
  if (!existsSync(indexOf(inner))) throw new CheckoutFailed(`the index of ${inner.root} is gone`, 'Push again.')
  const listed = gitIn(repo, inner, ['ls-files', '-z', '--others', '--directory'])
  return fields(listed, '\0').map((path) => posix.join(folder, path.replace(/\/$/, '')))
}
