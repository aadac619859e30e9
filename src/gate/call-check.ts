import { hookFilePaths } from '../core/hooks-folder.js'
import type { Finding, RuleName } from '../core/report.js'
import { isInside } from '../host/files.js'
import { hooksAreLive } from '../install/live.js'
import type { GuardHook } from '../project/hook-files.js'
import { isKnown } from '../shell/invocation.js'
import { pathFrom } from '../shell/state.js'
import type { Clone } from './clone.js'
import { Clones } from './clones.js'
import type { GitCall } from './git-call.js'
import { NewRepositories } from './new-repositories.js'
import type { PushPlan } from './push-plan.js'

export interface LineCommit {
  clone: Clone
  branch: string | undefined
  /** Undefined when it can't be read with confidence. */
  message: string | undefined
  hooksRun: boolean
  /** True under `# ok-commit`. */
  exempt: boolean
}

export interface LinePush {
  clone: Clone
  /** Only where the hooks will not run. Its sources are revisions of the repository as it is now. */
  plan?: PushPlan
}

/** Inside .git, or under `--git-dir` or `--work-tree`, git may start hooks away from the root, where a relative core.hooksPath finds none. */
function hookFolder({ gitDir, workTree, folders: [folder = ''] }: GitCall, { repo }: Clone): string | undefined {
  if (!workTree) return gitDir || isInside(repo.commonDir, folder) ? folder : undefined
  const tree = pathFrom(folder, workTree)
  return isInside(tree, folder) ? tree : folder
}

/** On a commit from before the guard only the foothold is left, which a moved clone's new worktree may not reach. */
function leftHookBehind(clone: Clone, hook: GuardHook): boolean {
  if (clone.head === 'HEAD' || !isKnown(clone.head)) return false
  const isIn = (revision: string): boolean =>
    hookFilePaths(clone.folder(), hook).some((path) => clone.lookUp(`${revision}:${path}`) !== undefined)
  return !isIn(clone.head) && isIn('HEAD') && clone.resolve('HEAD') !== undefined
}

/** What the rules have made of one tool call so far. */
export class CallCheck {
  readonly clones: Clones
  readonly newRepositories: NewRepositories
  /** All the text of the call. */
  readonly said: string
  /** True for an agent that turns git's hooks off in its shell. */
  readonly hooksAreOff: boolean
  readonly findings: Finding[] = []
  /** The rules that had something to look at. */
  readonly applied = new Set<RuleName>()
  readonly commits: LineCommit[] = []
  readonly pushes: LinePush[] = []
  pullRequestFrom: string | undefined

  constructor(cwd: string, said: string, hooksAreOff: boolean) {
    this.clones = new Clones(cwd)
    this.newRepositories = new NewRepositories(this.clones)
    this.said = said
    this.hooksAreOff = hooksAreOff
  }

  /** A loop meets the same fault again, which is told once. */
  add(rule: RuleName, findings: readonly Finding[]): void {
    this.applied.add(rule)
    for (const finding of findings) {
      if (!this.findings.some(({ message }) => message === finding.message)) this.findings.push(finding)
    }
  }

  /** For a question that is put to every command, and is no sign that the rule had something to look at. */
  refuse(rule: RuleName, findings: readonly Finding[]): void {
    if (findings.length > 0) this.add(rule, findings)
  }

  hooksRun(clone: Clone, hook: GuardHook, call?: GitCall): boolean {
    const repo = { ...clone.repo, cwd: (call && hookFolder(call, clone)) ?? clone.repo.cwd }
    const config = clone.config(call?.overrides, clone.hookConfig())
    return !this.hooksAreOff && !clone.hooksInDoubt && hooksAreLive(repo, hook, config) && !leftHookBehind(clone, hook)
  }
}
