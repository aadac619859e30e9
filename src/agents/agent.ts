// All that the guard knows of one coding agent. The Claude Code mod loads this folder, so it imports no package and no Node module.

export type KeyPath = readonly (string | number)[]

/** Most agents run the command anyway once a hook times out, so the limit is far above any suite's. */
export const HOOK_SECONDS = 3600

/** When an agent starts the guard: for a new session, at the start and the end of a turn, and before a tool call. */
export type TurnMoment = 'session' | 'start' | 'end'
export type Moment = TurnMoment | 'tool'

/** The gate's word on a tool call. `text` is the refusal, or notes for the model. */
export interface CallVerdict {
  allow: boolean
  text: string
}

/** What `guard turn --json` prints. */
export interface TurnAnswer {
  version: 1
  /** For the model, once in a session: how to run the tests. */
  advice?: string
  /** For the person: how the turn's work stands. */
  line?: string
  /** For the model, which is to go on. */
  sendBack?: string
}

export interface Reply {
  exitCode: number
  stdout?: unknown
  stderr?: string
}

interface JsonSettings {
  /** Keys that the file needs besides the guard's entries. */
  required?: Record<string, unknown>
  /** Whether the agent reads comments in the file. */
  comments?: boolean
}

/** One of the guard's hooks, as it stands in the agent's settings. */
export interface InstalledHook {
  event: string
  /** Its place in the event's list, and in its group there. */
  place: [group: number, hook: number]
  matcher: unknown
  hook: Record<string, unknown>
}

/** What `guard doctor` lends an agent that has settings of its own to read. */
export interface Machine {
  env: Readonly<Record<string, string | undefined>>
  home: string
  /** The working tree, then the main one. */
  roots: string[]
  join: (...parts: string[]) => string
  readToml: (path: string) => unknown
  sha256: (text: string) => string
}

/** The agent runs commands that its settings list under `hooks`. */
export interface HookSetup extends JsonSettings {
  kind: 'hooks'
  /** Without `session`, the advice goes with the session's first turn. */
  events: { tool: string; start: string; end: string; session?: string }
  entry(command: string, moment: Moment): object
  /** HOOK_SECONDS in the agent's unit. */
  timeout: number
  /** The tools that the entry has to see, the shell first. */
  tools: readonly string[]
  /** The variable that holds the project's root, where the agent may start its hooks in another repository. */
  rootVariable?: string
  /** A setting, with the value that turns all hooks off. */
  offSwitch?: [KeyPath, unknown]
  /** A list of hooks that are turned off by name. */
  disabledList?: KeyPath
  /** Where the settings turn on the guard's plugin, which makes the entries needless. */
  pluginList?: KeyPath
  /** Other agents load this file too, beside their own. */
  isShared?: boolean
  /** Why the agent would skip one of these hooks, and what to do. */
  whySkipped?(hooks: readonly InstalledHook[], machine: Machine): { text: string; fix: string } | undefined
}

/** The agent loads this package from a path that its settings list. */
export interface ExtensionSetup extends JsonSettings {
  kind: 'extension'
  list: KeyPath
  /** The way from where the agent resolves paths to the repository's root. */
  base: string
  /** A file in the home folder that names this package once the user has installed it for all projects. */
  installed: string
}

/** The agent loads a whole file of the guard's. */
export interface PluginSetup {
  kind: 'plugin'
  /** `aliasFor` gives the git alias that starts the guard. */
  text(aliasFor: (moment: Moment) => string): string
}

export interface Agent {
  /** As in `--agent NAME`. */
  name: string
  title: string
  /** Variables that it sets in its shell. */
  markers: readonly string[]
  /** Others that it sets, and that no suite gets. They are parted by spaces, and a * stands for any letters. */
  variables?: string
  /** The folders that it adds to the PATH. No suite gets those either, so that a pass serves the person too. */
  ownPrograms?: RegExp
  /** What `guard init --agent` writes, from the repository's root. */
  file: string
  setup: HookSetup | ExtensionSetup | PluginSetup
  /** What the person still has to do after that. */
  next: string
  /** Files of a project or a user, and the text with which each would switch the guard off. */
  switches?: Readonly<Record<string, RegExp>>
  /** Its program, where a command of that can remove the guard. */
  program?: string
  /** It can type into a running program, and no hook is shown a command that way. */
  typesUnseen?: boolean
  turnsGitHooksOff?: boolean
  /** The guard does not follow its turns. */
  hasNoTurnEnd?: boolean
  /** With `asDecision`, a refusal is JSON and exit 0: PowerShell loses other exit codes, and Copilot CLI drops stderr. */
  answer(verdict: CallVerdict, asDecision: boolean): Reply
  /** The JSON values to print at a moment of a turn, each on a line. By default, the answer itself. */
  answerTurn?(answer: TurnAnswer, moment: TurnMoment): unknown[]
}

export function valueIn(value: unknown, path: KeyPath): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value)
}
