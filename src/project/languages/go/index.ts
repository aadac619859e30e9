import { posix } from 'node:path'
import type { Language, PushedPaths } from '../language.js'
import type { Vocabulary } from '../vocabulary.js'

const vocabulary: Vocabulary = {
  runnerControls: [/\bos\.Exit\(0\)|^\s*(?:_ = )?m\.Run\(\)\s*$|\bflag\.Set\("test\./],
  assertions: [
    'require.**',
    '{s,suite}.{Equal,True,False,NoError,Error,Nil,NotNil,Len,Contains}',
    '{s,suite}.Require().*',
  ],
  exits: ['{,os.,syscall.,runtime.}{Exit,Goexit}'],
  skips: ['{,t.,tb.,test.,ctx.,context.,s.T().}{Skip,Skipf,SkipNow,skipf,skipNow}', 'recover'],
  mocks: ['{,**.}Setenv'],
  logs: ['t.{Log,Logf}', 'fmt.Print*'],
  outputReaders: [/Output:/],
  assertionImports: ['github.com/stretchr/testify/*'],
  skipLines: [/\.Skip\w*\b/],
}

const isTestFile = (path: string): boolean => path.endsWith('_test.go')

/** `go test ./...` stops at a folder with a go.mod of its own. */
function splitsOffTests(path: string, { before, changes }: PushedPaths): boolean {
  if (!path.endsWith('/go.mod')) return false
  const folders = posix.dirname(path).split('/')
  const above = before.read(folders.map((_, depth) => posix.join(...folders.slice(0, depth), 'go.mod')))
  const stays = (file: string): boolean => !changes.some((change) => change.path === file && !change.after)
  return [...above.keys()].some(stays) && before.list(posix.dirname(path)).some(isTestFile)
}

export const go: Language = {
  name: 'Go',
  dialects: [{ extensions: ['.go'], load: () => import('./syntax.js') }],
  vocabulary,
  loadIdioms: () => import('./idioms.js'),
  collects: (path) => isTestFile(path) && !/(?:^|\/)(?:[_.]|testdata\/|vendor\/)/.test(path),
  splitsOffTests,
  lossByMove(from, to, { moves }) {
    const [source, target] = [posix.dirname(from), posix.dirname(to)]
    const codeGoesAlong = [...moves].some(
      ([path, moved]) => !isTestFile(path) && posix.dirname(path) === source && posix.dirname(moved.path) === target,
    )
    return codeGoesAlong ? undefined : 'moved to another package'
  },
  seesNamesOf: (path, other) => isTestFile(other) && posix.dirname(other) === posix.dirname(path),
  packageOf: (text) => /^package (\w+)/m.exec(text)?.[1],
  builtIns: 'len cap append copy delete make new panic recover true false nil string error'.split(' '),
  folderIsPackage: true,
}
