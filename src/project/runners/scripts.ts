// What the runners of JavaScript have in common.

import type { Reporting, SettingsSource } from './runner.js'

export const SCRIPT = /\.[cm]?[jt]sx?$/
export const NAMED_TEST = /\.(?:test|spec)\.[cm]?[jt]sx?$/

/** Such as `jest.config.ts`, `vitest.unit.config.mjs` or `karma.conf.js`. */
export function configFile(tool: string): SettingsSource {
  return {
    path: new RegExp(
      String.raw`${tool}(?:\.[\w-]+)?\.(?:config|conf|workspace|projects)(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json)`,
    ),
  }
}

export function configNames(tool: string): string[] {
  return ['ts', 'js', 'mts', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`)
}

export const NODE_PROBE: Reporting = { probe: 'node', signs: ['package.json'] }
