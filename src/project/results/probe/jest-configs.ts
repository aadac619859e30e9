// Jest's settings, between their being read and their being used.

import { onRequire, withExport } from './loading.js'
import { quietly } from './report.js'

export interface ProjectConfig {
  globalSetup?: string
  globalTeardown?: string
  resolver?: string
  runner: string
  testRunner: string
  testEnvironment: string
  transform: [pattern: string, path: string][]
}

export interface Configs {
  configs: ProjectConfig[]
  globalConfig: Pick<ProjectConfig, 'globalSetup' | 'globalTeardown'> & {
    collectCoverage: boolean
    coverageThreshold?: object
    shard?: unknown
    testSequencer: string
  }
}

export function onJestConfigs(change: (read: Configs) => Configs): void {
  onRequire((exports, request) => {
    if (request !== 'jest-config') return undefined
    const { readConfigs } = exports as { readConfigs: (...args: unknown[]) => Promise<Configs> }
    return withExport(exports, 'readConfigs', async (...args: unknown[]) => {
      const read = await readConfigs(...args)
      return quietly(() => change(read)) ?? read
    })
  })
}
