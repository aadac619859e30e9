// Whether a change to an agent's settings takes the guard out of them. The gate asks this of an edit, and the judge of a push.

import { type Agent, type ExtensionSetup, type HookSetup, type KeyPath, valueIn } from '../../agents/agent.js'
import { AGENTS } from '../../agents/index.js'
import { hookCommand, hooksOf, pluginText } from './hook-command.js'

export interface Registration {
  before: string[]
  after: string[]
}

type Json = Record<string, unknown>

const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g

export function startsGuard(runs: unknown): runs is string {
  return typeof runs === 'string' && /push-guard\.sh\S* cli (?:gate|turn) |node_modules\/push-guard\/?$/.test(runs)
}

/** What an entry runs or loads. */
export function runsOf(entry: unknown): unknown {
  return typeof entry === 'string'
    ? entry
    : ['command', 'bash', 'source'].map((key) => valueIn(entry, [key])).find(Boolean)
}

/** The lists in which the guard has an entry. */
export function listsOf(setup: HookSetup | ExtensionSetup): KeyPath[] {
  return setup.kind === 'hooks' ? hooksOf(setup).map(({ event }) => ['hooks', event]) : [setup.list]
}

/** As the agent reads it: a file that it cannot parse registers nothing. */
function parsed(text: string, comments = false): unknown {
  try {
    return JSON.parse(comments ? text.replace(STRING_OR_COMMENT, '$1') : text)
  } catch {
    return undefined
  }
}

/** One line for each of the guard's hooks, with its group's keys. A time limit above `usual` changes nothing. */
function linesOf(entries: unknown, usual = Infinity): string[] {
  const isAmple = ([key, value]: [string, unknown]): boolean => key.startsWith('timeout') && Number(value) >= usual
  return (Array.isArray(entries) ? entries : []).flatMap((entry: unknown) => {
    if (typeof entry === 'string') return startsGuard(entry) ? [entry] : []
    const { hooks, ...group } = (entry ?? {}) as Json
    return (Array.isArray(hooks) ? (hooks as Json[]) : [{}])
      .map((hook) => Object.entries({ ...group, ...hook }).toSorted(([a], [b]) => a.localeCompare(b)))
      .map((pairs) => Object.fromEntries(pairs.filter((pair) => !isAmple(pair))))
      .flatMap((hook) => (startsGuard(runsOf(hook)) ? [JSON.stringify(hook)] : []))
  })
}

function isSwitchedOff({ offSwitch, disabledList, required = {} }: HookSetup, settings: unknown): boolean {
  if (offSwitch && valueIn(settings, offSwitch[0]) === offSwitch[1]) return true
  if (disabledList && String(valueIn(settings, disabledList)).includes('push-guard')) return true
  return Object.entries(required).some(([name, value]) => valueIn(settings, [name]) !== value)
}

function pluginLines({ pluginList }: HookSetup, settings: unknown): string[] {
  const plugins = Object.entries((pluginList && valueIn(settings, pluginList)) ?? {})
  return plugins.flatMap(([plugin, isOn]) => (plugin.startsWith('push-guard@') && isOn ? [`"${plugin}": true`] : []))
}

function difference(was: readonly string[], is: readonly string[]): Registration {
  return { before: was.filter((line) => !is.includes(line)), after: is.filter((line) => !was.includes(line)) }
}

function lostHooks(agent: Agent, setup: HookSetup, folder: string, texts: string[]): Registration[] {
  const sides = texts.map((text) => parsed(text, setup.comments)).map((all) => (isSwitchedOff(setup, all) ? {} : all))
  return hooksOf(setup).flatMap(({ moment, event }) => {
    const [was = [], is = []] = sides.map((settings) => [
      ...linesOf(valueIn(settings, ['hooks', event]), setup.timeout),
      ...(moment === 'tool' ? pluginLines(setup, settings) : []),
    ])
    // An upgrade brings the entry of the installed version.
    const [current = ''] = linesOf([setup.entry(hookCommand(agent, moment, folder), moment)], setup.timeout)
    const change = difference(was, is)
    return is.includes(current) || change.before.length === 0 ? [] : change
  })
}

/** A formatter may change these, and nothing else. */
export function isSameCode(one: string, other: string): boolean {
  const [a, b] = [one, other].map((text) => text.replace(/[\s'";,()]/g, ''))
  return a === b
}

function lostIn(agent: Agent, folder: string, before: string, after: string): Registration[] {
  const { setup } = agent
  if (setup.kind === 'hooks') return lostHooks(agent, setup, folder, [before, after])
  if (setup.kind === 'extension') {
    const [was = [], is = []] = [before, after].map((text) => linesOf(valueIn(parsed(text), setup.list)))
    return [difference(was, is)].filter((change) => change.before.length > 0)
  }
  const isKept = [before, pluginText(agent, setup, folder)].some((text) => isSameCode(text, after))
  const [was = [], is = []] = [before, after].map((text) => text.split('\n').flatMap((line) => line.trim() || []))
  return isKept || !before.includes('cli gate') ? [] : [difference(was, is)]
}

export function isAgentFile(path: string): boolean {
  return AGENTS.some(({ file }) => file === path)
}

/** What `file`, a path from the repository's root, loses by this change of its text. Undefined when the guard stays as it is. */
export function lostRegistration(
  file: string,
  folder: string,
  before: string,
  after: string,
): Registration | undefined {
  const lost = AGENTS.filter((agent) => agent.file === file).flatMap((agent) => lostIn(agent, folder, before, after))
  if (lost.length === 0) return undefined
  return { before: lost.flatMap((change) => change.before), after: lost.flatMap((change) => change.after) }
}
