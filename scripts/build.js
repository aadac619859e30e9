// Bundles src/ into dist/. Plain JavaScript, because it runs on install, before any TypeScript loader is at hand.
// The bundles are CommonJS: Node starts one such file in about half the time of a graph of ES modules.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

// Small, or needed by every push. Any other package gets a file of its own, read only when its importer is.
const INLINED = [
  'valibot',
  'conventional-commits-parser',
  'fastest-levenshtein',
  'smol-toml',
  'picomatch',
  'unbash',
  'package-manager-detector',
]
// These run all day, so each has a bundle of its own that holds only what it needs.
const HOT = ['commit-msg', 'pre-push', 'gate', 'turn']
// The gate and a turn's hooks seldom need the rules' checks, and load these only then.
const JUDGES = ['gate/judge-plan.js', 'judge/turn/judge-turn.js']

const root = fileURLToPath(new URL('..', import.meta.url))
const dist = join(root, 'dist')
const outputs = new Map([['package.json', '{ "type": "commonjs" }\n']])
const packages = new Set(['node_modules/@vscode/tree-sitter-wasm'])
const vendored = new Map()

async function bundle(name, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    // husky copies a file from beside itself.
    external: ['husky'],
    // Its default entry loads its parts in a way that a bundler can't follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;` },
    logLevel: 'warning',
    ...options,
  })
  outputs.set(name, outputFiles[0].text)
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0]
    if (folder) packages.add(folder)
  }
}

/** Points our imports of a package at its own file, `lib-<package>.js`. */
const separatePackages = {
  name: 'separate-packages',
  setup(plugin) {
    plugin.onResolve({ filter: /^[@\w]/ }, ({ path, importer, namespace }) => {
      const name = /^(?:@[^/]+\/)?[^/]+/.exec(path)[0]
      const isOurs = namespace === 'file' && importer && !importer.slice(root.length).includes('node_modules')
      if (!isOurs || path.startsWith('node:') || name === 'husky' || INLINED.includes(name)) return undefined
      return { path, namespace: 'lib', pluginData: `lib-${name.replace(/^@/, '').replace('/', '-')}.js` }
    })
    plugin.onResolve({ filter: /^\./, namespace: 'lib' }, ({ path }) => ({ path, external: true }))
    plugin.onLoad({ filter: /./, namespace: 'lib' }, ({ path, pluginData: file }) => {
      vendored.set(file, new Set(vendored.get(file)).add(path))
      return { contents: `module.exports = require('./${file}')['${path}']()` }
    })
  },
}

const loader = (path) => `exports['${path}'] = () => require('${path}')`

await Promise.all([
  bundle('cli.js', { entryPoints: ['src/cli/main.ts'], plugins: [separatePackages] }),
  ...HOT.map((name) =>
    bundle(`${name}.js`, {
      entryPoints: [`src/cli/main-${name}.ts`],
      ...(name !== 'gate' && { plugins: [separatePackages] }),
      ...(name !== 'pre-push' && { external: [...JUDGES.map((path) => `./${basename(path)}`), './check.js'] }),
      minify: true,
      supported: { 'dynamic-import': false },
    }),
  ),
  bundle('judges.js', {
    stdin: { contents: JUDGES.map((path) => `export * from './src/${path}'`).join('\n'), resolveDir: root },
    minify: true,
    plugins: [separatePackages],
  }),
  // A project's test runner loads it, on the project's Node.
  bundle('probe.js', { entryPoints: ['src/project/results/probe/main.ts'], target: 'node14', define: {}, banner: {} }),
  bundle('pi.mjs', {
    entryPoints: ['agent/pi/extension.ts'],
    format: 'esm',
    define: {},
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: `import { createRequire as requireFrom } from 'node:module';const require=requireFrom(import.meta.url);`,
    },
  }),
])
await Promise.all(
  [...vendored].map(([file, paths]) =>
    bundle(file, { minify: true, stdin: { contents: [...paths].map(loader).toSorted().join('\n'), resolveDir: root } }),
  ),
)

for (const path of JUDGES) outputs.set(basename(path), `module.exports = require('./judges.js')\n`)

// The bin compiles these itself, so they get the wrapper that Node would have given them.
// It reads them as ASCII, and esbuild leaves other characters in regular expressions.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
for (const file of HOT.map((name) => `${name}.js`)) {
  outputs.set(file, `(function (require, __filename) {${outputs.get(file).replace(/[\u0080-\uffff]/g, escaped)}\n})`)
}

const read = (path) => readFileSync(join(root, path))
outputs.set('probe.py', read('src/project/results/probe/pytest_plugin.py'))
outputs.set('wasm/web-tree-sitter.wasm', read('node_modules/web-tree-sitter/web-tree-sitter.wasm'))
// Each language names its own grammar.
for (const name of new Set(outputs.get('cli.js').match(/(?<![\w-])tree-sitter-\w+\.wasm/g))) {
  outputs.set(`wasm/${name}`, read(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`))
}

const notices = [...packages].toSorted().map((folder) => {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`))
  const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry))
  return `${name} ${version} (${license})\n\n${file ? read(`${folder}/${file}`).toString() : ''}`
})
await bundle('guard.js', {
  entryPoints: ['src/cli/bin.ts'],
  external: ['./cli.js'],
  // A Node that is too old has to get as far as the message that says so.
  target: 'node8',
  define: { NEEDED_NODE: JSON.stringify(JSON.parse(read('package.json')).engines.node.replace('>=', '')) },
  banner: { js: '#!/usr/bin/env node' },
})
outputs.set('THIRD-PARTY-NOTICES.txt', notices.join(`\n${'-'.repeat(72)}\n`))

// Projects that link to this folder may be running it, so each file is replaced whole, and the bin after its parts.
for (const [name, content] of outputs) {
  const path = join(dist, name)
  // npm builds before it packs, and another pack at that moment would list the temporary files.
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) continue
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(`${path}.${process.pid}.tmp`, content, { mode: name === 'guard.js' ? 0o755 : 0o644 })
  renameSync(`${path}.${process.pid}.tmp`, path)
}
for (const name of readdirSync(dist).filter((entry) => !outputs.has(entry) && !entry.endsWith('.tmp'))) {
  if (statSync(join(dist, name), { throwIfNoEntry: false })?.isFile()) rmSync(join(dist, name), { force: true })
}
