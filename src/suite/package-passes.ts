// The passes of a workspace's packages. One record holds them all, so that a big workspace does not crowd out other passes.

import type { Package } from '../project/workspaces/workspace.js'
import { conditionsOf } from './conditions.js'
import type { Subject } from './job.js'
import { memoryOf } from './memory.js'
import { stillCounts } from './passes.js'
import type { SuiteRun } from './types.js'

const MAX_REMEMBERED = 5000

interface Pass {
  inputs: string
  at: number
}

export interface PackagePasses {
  has(pkg: Package): boolean
  keep(packages: readonly Package[], run: SuiteRun): void
}

export async function packagePasses(subject: Subject, inputs: ReadonlyMap<Package, string>): Promise<PackagePasses> {
  const { store, now } = subject.job.context
  const memory = memoryOf<Pass[]>(store, 'packages', await conditionsOf(subject))
  const counts = await stillCounts(subject)
  const current = (): Pass[] => (memory.recall() ?? []).filter(counts)
  const known = new Set(current().map((pass) => pass.inputs))
  return {
    has: (pkg) => known.has(inputs.get(pkg) as string),
    keep(packages, { inPlace, startedGit }) {
      // Such a run may have read more than the packages' inputs.
      if (inPlace || startedGit || packages.length === 0) return
      const added = packages.map((pkg) => ({ inputs: inputs.get(pkg) as string, at: now() }))
      memory.keep([...current(), ...added].slice(-MAX_REMEMBERED))
    },
  }
}
