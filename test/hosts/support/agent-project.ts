// A small project with one test, and an agent from npm that a scripted model drives in it.

import { delimiter } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import type { ProjectOptions } from '../../../scripts/sandbox/sandbox.js'
import { project } from '../../support/project.js'
import { fromCondaForge, fromNpm } from './install.js'
import { scriptedModel } from './scripted-model.js'

export const sum = (expression: string) => ({ 'sum.js': `module.exports = (a, b) => ${expression}\n` })
export const sumTest = (expected: number) => ({
  'sum.test.js': `const assert = require('node:assert')
require('node:test')('adds two numbers', () => {
  assert.equal(require('./sum.js')(2, 3), ${expected})
})
`,
})

export const ADDING = {
  'package.json': JSON.stringify({ private: true, scripts: { test: 'node --test' } }),
  ...sum('a + b'),
  ...sumTest(5),
}

/** The folders for PATH: the agent, and the newer Node that it needs. */
export function installAgent(name: string, npmPackage: string) {
  const node = fromCondaForge('node-for-agents', ['nodejs>=22.19'])
  return [fromNpm(name, [npmPackage], { path: node }), node].join(delimiter)
}

export async function agentProject(path: string, options?: ProjectOptions) {
  const made = project(ADDING, options)
  made.box.env.PATH = [path, made.box.env.PATH].join(delimiter)
  const model = await scriptedModel()
  onTestFinished(model.close)
  return {
    ...made,
    model,
    hasLanded: () => made.remote.tip('main') === made.work.tip('HEAD'),
    /** Runs the agent once, with the model making one call before each stop, and returns the last result that it got. */
    drive: async ([program, ...args]: string[], call: object | object[]) => {
      Object.assign(model, { call: [call].flat().at(-1), calls: [call].flat(), result: '' })
      const { status, output } = await made.work.start(program, args)
      expect(status, output).toBe(0)
      model.shown = output
      return model.result
    },
  }
}
