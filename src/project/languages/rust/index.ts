import { posix } from 'node:path'
import type { Kind } from '../../../core/finding-kinds.js'
import type { Language, PushedPaths } from '../language.js'
import type { Vocabulary } from '../vocabulary.js'

const vocabulary: Vocabulary = {
  assertions: ['{panic,unreachable}!**'],
  exits: ['{process,std.process}.{exit,abort}'],
  mocks: ['{,**.}set_var'],
  logs: ['println!', 'eprintln!', 'dbg!'],
  expectedFailures: ['should_panic**'],
  tableMethods: ['iter', 'into_iter', 'enumerate'],
  indexFiles: ['mod'],
  importRoots: ['crate', 'super'],
  skipLines: [/#\[ignore/],
}

/** The assertions of the examples in doc comments that `cargo test` runs. */
function docAssertions(text: string): string[] {
  const comments = [...text.matchAll(/^[ \t]*\/\/[/!] ?(.*)/gm)].map(([, line]) => line).join('\n')
  const examples = [...comments.matchAll(/^```(.*)\n([^]*?)^```/gm)].filter(([, tags = '']) =>
    /^(?:rust|edition\d+|[\s,])*$/.test(tags),
  )
  return examples.flatMap(([, , code = '']) => code.replace(/^\s*\/\/.*/gm, '').match(/\bassert\w*!\([^;]*/g) ?? [])
}

/** A new file of a crate is compiled only if a module names it. */
function lossByMove(_from: string, to: string, { after, changes }: PushedPaths): Kind | undefined {
  if (!/(?:^|\/)src\//.test(to) || changes.some(({ path, before }) => path === to && before)) return undefined
  const name = posix.basename(to.replace(/\/mod\.rs$/, ''), '.rs')
  const folders = [posix.dirname(to), posix.dirname(posix.dirname(to))]
  const parents = after.read(
    folders.flatMap((dir) => [`${dir}.rs`, `${dir}/lib.rs`, `${dir}/main.rs`, `${dir}/mod.rs`]),
  )
  const isDeclared = [...parents.values()].some((text) => text.includes(`mod ${name};`))
  return isDeclared ? undefined : "moved out of the runner's reach"
}

export const rust: Language = {
  name: 'Rust',
  dialects: [{ extensions: ['.rs'], load: () => import('./syntax.js') }],
  vocabulary,
  loadIdioms: () => import('./idioms.js'),
  collects: (path) => /(?:^|\/)(?:src\/.*|tests\/[^/]+|tests\/[^/]+\/main)\.rs$/.test(path),
  inlineTests: {
    marker: /#\[(?:\w+::)*(?:test|rstest)\b|#\[cfg\((?:all\()?test\b/,
    isProductFile: (path) => !/(?:^|\/)tests?(?:\/|\.rs$)/.test(path),
  },
  docTests: { assertionsIn: docAssertions },
  lossByMove,
  foreignImports: /^(?:std|core|alloc)\b/,
  newFileActsThrough: 'nothing',
  sharesSetUp: () => false,
}
