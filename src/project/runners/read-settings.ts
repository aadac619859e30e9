// Every format of settings as one flat map, from a dotted key in lower case to its values.

import { languageOf } from '../languages/index.js'
import { treeOf } from '../languages/tree-of.js'
import { calleeOf, hasType, type Node, pathOf, print } from '../syntax/node.js'
import { peeled } from '../test-command/simple-commands.js'
import { readShellLines } from '../test-command/syntax.js'
import type { Format } from './runner.js'
import { keyMeans, type SettingsFile } from './settings-files.js'

export type Settings = Map<string, string[]>
type Add = (key: readonly string[], value: string) => void
type Reader = (text: string, add: Add, path: string) => void | Promise<void>

/** Starts a value that is worked out by code, and so is known only as that code. */
export const COMPUTED = '\0'

function addData(value: unknown, key: readonly string[], add: Add): void {
  if (Array.isArray(value)) {
    if (value.length === 0) add(key, '')
    value.forEach((item: unknown, at) =>
      addData(
        item,
        typeof item === 'object' && !Array.isArray(item)
          ? [...key, String((item as { name?: string } | null)?.name ?? at)]
          : key,
        add,
      ),
    )
  } else if (typeof value === 'object' && value)
    for (const [name, inner] of Object.entries(value)) addData(inner, [...key, name], add)
  else add(key, String(value))
}

/** Projects are told apart by name, so that their order is free. The `#` keeps a name from reading as a setting. */
function itemKey(item: Node, at: number, key: readonly string[]): string {
  const name = key.at(-1) === 'projects' && item.kids.find(({ kids }) => kids[0]?.text === 'name')?.kids[1]?.text
  return name ? `#${name.replaceAll('.', '_')}` : String(at)
}

const readScript: Reader = async (text, add, path) => {
  const root = await (languageOf(path)
    ? treeOf(path, text, 'tests')
    : treeOf(`${path}.js`, `module.exports = ${text}`, 'tests'))
  if (!root) throw new SyntaxError(path)
  const values = new Map(root.kids.filter(({ type }) => type === 'declare').map(({ kids }) => [kids[0]?.text, kids[1]]))
  const visit = (node: Node, key: readonly string[]): void => {
    const named = node.type === 'name' ? values.get(node.text) : undefined
    if (named && key.length < 20)
      return visit(named, key.length === 0 || named.type !== 'name' ? key : [...key, node.text])
    if (node.type === 'pair') return visit(node.kids[1] as Node, [...key, node.kids[0]?.text || print(node)])
    if (node.type === 'list' && node.kids.length === 0 && !node.text) return add(key, '')
    const isWrapper = /^(?:define\w+|mergeConfig)$/.test(calleeOf(node))
    if (node.type === 'list' || isWrapper) {
      const items = node.kids.slice(isWrapper ? 1 : 0)
      return items.forEach((item, at) =>
        visit(item, item.text === 'object' && !isWrapper ? [...key, itemKey(item, at, key)] : key),
      )
    }
    const returned =
      node.type === 'function' && key.length === 0 && node.kids[1]?.kids.length === 1
        ? node.kids[1].kids[0]?.kids[0]
        : undefined
    if (returned) return visit(returned, key)
    if (hasType(node, 'str', 'num', 'true', 'false', 'regex')) return add(key, node.text)
    // The runner's own defaults, which are there anyway when the key is not.
    if (/[dD]efaults?\.?(?:[eE]xclude|testPathIgnorePatterns)$/.test(pathOf(node.kids.at(-1) ?? node))) return undefined
    const inputs = [...values]
      .filter(([name]) => print(node).includes(`name:"${name}"`))
      .map(([, value]) => (value ? print(value) : ''))
    add(key.length > 0 ? key : ['test', 'code'], COMPUTED + print(node) + inputs.join())
  }
  for (const step of root.kids) {
    const [target, value] = step.kids
    if (step.type === 'declare' && target?.text.startsWith('exports.') && value)
      visit(value, [target.text.slice('exports.'.length)])
    else if (step.type === 'assign' && /^(?:module\.)?exports$/.test(pathOf(target)) && value) visit(value, [])
    else if (step.type === 'import' && step.text.startsWith('/')) add(['test', 'imports'], COMPUTED + step.text)
    else if (step.type !== 'declare' && step.type !== 'import') add(['test', 'code'], COMPUTED + print(step))
  }
}

/** Python's dialect, in which an indented line continues a value. The INI packages on npm drop or refuse such lines. */
const readIni: Reader = (text, add) => {
  let [section, key]: [string[], string[]] = [[], []]
  for (const line of text.split('\n').filter((one) => !/^\s*(?:[#;]|$)/.test(one))) {
    const [, header, name, value = line] = /^\[(.*)\]|^([^\s=:][^=:]*?)\s*[=:](.*)/.exec(line) ?? []
    if (header) section = [header]
    else if (name) key = [...section, name]
    if (!header && value.trim()) add(key, value.trim())
  }
}

const unquote = (text: string): string => text.trim().replace(/^(['"])(.*)\1$/, '$2')

const readYaml: Reader = async (text, add) => {
  const yaml = await import('yaml')
  // This schema leaves each value as it is written.
  addData(yaml.parse(text, { schema: 'failsafe', merge: true, logLevel: 'error' }) || {}, [], add)
}

/** An element under its tag's name, or a piece of text. */
type XmlNode = Record<string, XmlNode[] | string>

function addElements(nodes: readonly XmlNode[], key: readonly string[], add: Add): void {
  for (const [tag, content] of nodes.flatMap((node) => Object.entries(node))) {
    if (typeof content === 'string') {
      add(key, content)
      continue
    }
    // A plugin goes by its name, so that the order of plugins is free.
    const id = tag === 'plugin' ? content.find((child) => child['artifactId'])?.['artifactId'] : undefined
    const name = Array.isArray(id) ? id[0]?.['#text'] : undefined
    addElements(content, [...key, typeof name === 'string' ? name : tag], add)
  }
}

const readXml: Reader = async (text, add) => {
  const { XMLParser } = await import('fast-xml-parser')
  const parser = new XMLParser({
    preserveOrder: true,
    parseTagValue: false,
    processEntities: false,
    ignorePiTags: true,
  })
  addElements(parser.parse(text) as XmlNode[], [], add)
}

/** A build script: each line under the headers of the blocks around it. */
const readBlocks: Reader = (text, add) => {
  const open: string[] = []
  const lines = text
    .replace(/^\s*(?:\/\/|#).*/gm, '')
    .replace(/(?<![$#])\{(?![^{}\n]*\}[^\n]*['"])/g, '{\n')
    .replace(/\}[ \t]*$/gm, '\n}')
  for (const line of lines.split('\n').map((one) => one.trim().replaceAll('"', "'"))) {
    const header = /^(.*?)\s*(?:\{|\bdo(?: \|\w+\|)?)$/.exec(line)?.[1]
    if (header !== undefined) open.push(header.replace(/\W+/g, '_'))
    else if (line === '}' || line === 'end') open.pop()
    else if (line && !/^(?:require|import|desc)\b/.test(line)) {
      const [, name = '', value = ''] = /^([\w.]*)\s*=?\s*(.*)/.exec(line) ?? []
      const key = [...open, name === 'task' ? line.replace(/\W+/g, '_') : name]
      const list = /^(?:FileList|Dir)?\[((?:\s*'[^']*',?)+)\s*\]$/.exec(value)?.[1]
      if (list) for (const item of list.match(/'[^']*'/g) ?? []) add(key, unquote(item))
      else if (value.startsWith('-=')) add([...key, 'without'], value)
      else add(key, /^(?:FileList|Dir)\b/.test(value) ? COMPUTED + value : unquote(value.replace(/^\((.*)\)$/, '$1')))
    }
  }
}

const READERS: Record<Format, Reader> = {
  script: readScript,
  ini: readIni,
  yaml: readYaml,
  xml: readXml,
  blocks: readBlocks,
  json: (text, add, path) =>
    path.endsWith('package.json') ? addData(JSON.parse(text), [], add) : readScript(text, add, path),
  toml: async (text, add) => addData((await import('smol-toml')).parse(text), [], add),
  arguments: (text, add, path) =>
    peeled(readShellLines(text), { file: path }).forEach(({ line }) => add(['addopts'], line)),
}

/** A file's settings about tests; undefined when it can't be read. */
export async function readSettings(
  path: string,
  text: string | undefined,
  { format, about, aboutValue, prefix, tool }: SettingsFile,
): Promise<Settings | undefined> {
  const settings: Settings = new Map()
  const add: Add = (parts, value) => {
    const key = [...(prefix ? [prefix] : []), ...parts].join('.').toLowerCase()
    const isList = format === 'ini' && keyMeans(key, 'lists', tool)
    if ((about?.test(key) ?? true) || aboutValue?.test(`${key}=${value}`))
      settings.set(key, [...(settings.get(key) ?? []), ...(isList ? value.split(/[\s,]+/) : [value])])
  }
  try {
    if (text !== undefined) await READERS[format](text.replaceAll('\r\n', '\n'), add, path)
    return settings
  } catch {
    return undefined
  }
}
