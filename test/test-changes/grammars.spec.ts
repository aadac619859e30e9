import { expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { project } from '../support/project.js'

const LIST_WASM_READS = `const fs = require('node:fs')
const read = fs.readFileSync
fs.readFileSync = (path, ...rest) => {
  if (String(path).endsWith('.wasm')) console.error('read', path)
  return read(path, ...rest)
}`

it('loads a grammar only when a changed test needs it', () => {
  const python = 'def test_price():\n    assert price() == 1\n'
  const { box, work, remote } = project({
    'push-guard.json': '{ "test": "true" }',
    'test_price.py': python,
    'price.test.js': "it('costs 1', () => expect(price()).toBe(1))\n",
  })
  box.write({ 'list-wasm-reads.cjs': LIST_WASM_READS })
  const env = { NODE_OPTIONS: `--require "${box.path}/list-wasm-reads.cjs"` }
  const grammarsFor = (files: Files) => {
    const tip = work.commit('Change', files)
    const { stderr } = work.push(undefined, { env })
    expect(remote.tip('main')).toBe(tip)
    return stderr.match(/(?<=tree-sitter-)\w+(?=\.wasm)/g) ?? []
  }
  expect(grammarsFor({ 'price.js': 'export const price = () => 1\n' })).toEqual([])
  expect(grammarsFor({ 'test_price.py': python.replace(' == ', '==') })).toEqual(['python'])
})
