// An image build often copies only the manifests before it installs, and then lacks the guard's tarball.

import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { printable } from '../core/text.js'
import { listedFiles } from '../git/configure.js'
import { readText } from '../host/text-file.js'
import { globMatcher } from '../settings/globs.js'
import type { Caution } from './diagnosis.js'
import type { Installation } from './installation.js'
import { ownTarball } from './own-tarball.js'

interface Instruction {
  line: number
  name: string
  text: string
}

/** Files that a COPY, an ADD or a bind mount takes from the build's context. */
interface Copy {
  line: number
  sources: string[]
  target: string
}

const DOCKERFILE = /(?:^|[/.])(?:docker|container)file(?:[.-][\w-]+)?(?<!\.dockerignore|\.md)$/i
// Yarn also installs when it is given nothing but options.
const INSTALL =
  /\b(?:(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+)*(?:ci|i|install|clean-install)\b|yarn(?:\s+[^a-z\s&;]\S*)*\s*(?=$|[&;]))[^&;]*/g
// With a lockfile, these fetch no dev dependency. Yarn 1 fetches them all.
const LEAVES_DEV_OUT = /^(?!yarn).*\s(?:--omit[= ]dev|--only[= ]prod|--prod|-P\b)/
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb']

function instructionsIn(text: string): Instruction[] {
  const found: Instruction[] = []
  let goesOn = false
  for (const [index, line] of text.split('\n').entries()) {
    const words = line.trim().replace(/\\$/, '')
    if (words === '' || words.startsWith('#')) continue
    const last = found.at(-1)
    const [name = ''] = words.split(/\s/)
    if (last && goesOn) last.text += ` ${words}`
    else found.push({ line: index + 1, name: name.toUpperCase(), text: words.slice(name.length).trim() })
    goesOn = line.trim().endsWith('\\')
  }
  return found
}

function copiesOf({ line, name, text }: Instruction): Copy[] {
  const mounts = [...text.matchAll(/--mount=(\S+)/g)].flatMap(([, options = '']) => {
    const {
      type = 'bind',
      from,
      src = '.',
      source = src,
      target = '.',
    } = Object.fromEntries(options.split(',').map((option) => option.split('='))) as Record<string, string | undefined>
    return type === 'bind' && !from ? [{ line, sources: [source], target }] : []
  })
  if ((name !== 'COPY' && name !== 'ADD') || text.includes('--from=')) return mounts
  const paths = text.split(/[\s,]+/).filter((word) => !word.startsWith('--'))
  const bare = paths.map((path) => path.replace(/^\[?"|"\]?$|^[[\]]$/g, '')).filter(Boolean)
  return [{ line, sources: bare.slice(0, -1), target: bare.at(-1) ?? '.' }]
}

/** Whether a pattern of Docker's names a path, or a folder above it. */
function covers(pattern: string, path: string): boolean {
  const glob = posix.join('.', pattern).replace(/\/$/, '')
  return glob === '.' || globMatcher([glob, `${glob}/**`])(path)
}

/** A Dockerfile does not name its context. It is the nearest folder, going up, that has the manifests which it copies. */
function contextOf(root: string, file: string, instructions: readonly Instruction[]): string {
  const sources = instructions.flatMap(copiesOf).flatMap((copy) => copy.sources)
  const manifests = sources
    .filter((source) => covers(posix.basename(source), 'package.json'))
    .map((source) => posix.join(source === '.' ? source : posix.dirname(source), 'package.json'))
  let folder = posix.dirname(file)
  while (folder !== '.' && !manifests.every((path) => existsSync(join(root, folder, path))))
    folder = posix.dirname(folder)
  return folder
}

function needsDevPackages(commands: string, copies: readonly Copy[]): boolean {
  const names = copies.flatMap(({ sources }) => sources.map((source) => posix.basename(source)))
  const isLocked = LOCKFILES.some((lockfile) => names.some((name) => covers(name, lockfile)))
  const installs = (commands.match(INSTALL) ?? []).filter((command) => !/\s(?:-g|--global)\b/.test(command))
  return installs.some((command) => !isLocked || !LEAVES_DEV_OUT.test(command))
}

/** For each install that needs the tarball, what its stage has copied by then. */
function copiesBeforeInstalls(instructions: readonly Instruction[]): Copy[][] {
  const stages = new Map<string | undefined, Copy[]>()
  let copies: Copy[] = []
  return instructions.flatMap((instruction) => {
    if (instruction.name === 'FROM') {
      const [base, , name = ''] = instruction.text
        .toLowerCase()
        .replace(/--\S+\s+/g, '')
        .split(/\s+/)
      copies = [...(stages.get(base) ?? [])]
      stages.set(name, copies)
    }
    if (instruction.name !== 'RUN') {
      copies.push(...copiesOf(instruction))
      return []
    }
    const present = [...copies, ...copiesOf(instruction)]
    return needsDevPackages(instruction.text, present) ? [present] : []
  })
}

function isLeftOut(ignoreFile: string, path: string): boolean {
  const patterns = ignoreFile.split('\n').map((line) => line.trim())
  const last = patterns.findLast((line) => line && !line.startsWith('#') && covers(line.replace(/^!/, ''), path))
  return last !== undefined && !last.startsWith('!')
}

function cautionsFor(file: string, { repo, folder }: Installation, tarballFromRoot: string): Caution[] {
  const instructions = instructionsIn(readText(join(repo.cwd, file)) ?? '')
  const context = contextOf(repo.cwd, file, instructions)
  const manifest = posix.relative(context, posix.join(folder, 'package.json'))
  const tarball = posix.relative(context, tarballFromRoot)
  if (manifest.startsWith('../')) return []
  const brings = (path: string) => (copy: Copy) => copy.sources.some((source) => covers(source, path))
  const installs = copiesBeforeInstalls(instructions).filter((copies) => copies.some(brings(manifest)))
  const lacking = new Set(
    installs.flatMap((copies) => (copies.some(brings(tarball)) ? [] : (copies.find(brings(manifest)) ?? []))),
  )
  const cautions = [...lacking].map(({ line, target }) => {
    const destination = posix.join(target.replace(/package\.json$/, ''), posix.relative(folder, tarballFromRoot))
    const paths = /\s/.test(tarball) ? JSON.stringify([tarball, destination]) : `${tarball} ${destination}`
    return {
      text: printable(`${file} installs the packages without ${tarball}, so the image does not build`),
      fix: printable(`Add this above its line ${line}: COPY ${paths}`),
    }
  })
  const ignoreFile = [`${file}.dockerignore`, posix.join(context, '.dockerignore')].find((path) =>
    existsSync(join(repo.cwd, path)),
  )
  if (ignoreFile && installs.length > 0 && isLeftOut(readText(join(repo.cwd, ignoreFile)) ?? '', tarball)) {
    cautions.push({
      text: printable(`${ignoreFile} leaves out ${tarball}, so the image of ${file} does not build`),
      fix: printable(`Add this as its last line: !${tarball}`),
    })
  }
  return cautions
}

export function imagesLackTarball(installation: Installation): Caution[] {
  const tarball = ownTarball(installation)
  if (!tarball || tarball.startsWith('../')) return []
  return listedFiles(installation.repo, ':(icase)*erfile*')
    .filter((file) => DOCKERFILE.test(file))
    .flatMap((file) => cautionsFor(file, installation, tarball))
}
