// Reads the tables in cases/. A table is a run of projects, each followed by changes to it:
//
//   ## project            then its files
//   ## pass: NAME         then edits that have to pass
//   ## hold KIND: NAME    then edits that have to be held, with a finding whose kind contains KIND
//   ## edit: NAME         the same, where a passing old test clears every finding
//   ## weaken KIND: NAME  the same, where it does not
//
// Edits: `@ path` picks a file (the project's first, at the start), `@ a -> b` moves one and `@ a deleted` deletes it.
// `- text` and the `+ text` after it replace the first match, and `* text` every match. `+ text` alone appends, as does
// any unmarked line. Edits above a line `then` belong to the old version.

import { readFileSync } from 'node:fs'

type Files = Record<string, string>

function apply(start: Files, lines: string[], name: string) {
  const files = { ...start }
  let path = Object.keys(files)[0] as string
  for (let at = 0; at < lines.length;) {
    const take = (mark: string) => {
      const taken = []
      while (lines[at] === mark || lines[at]?.startsWith(`${mark} `)) taken.push(lines[at++]?.slice(2))
      return taken.join('\n')
    }
    const [, first, move] = /^@ (\S+)(?: -> (\S+)| deleted)?$/.exec(lines[at] as string) ?? []
    if (first) {
      path = move ?? first
      if (move) files[move] = files[first] as string
      if (move || lines[at]?.endsWith(' deleted')) delete files[first]
      at++
    } else if (/^[-*] /.test(lines[at] as string)) {
      const everywhere = lines[at]?.startsWith('*')
      const [from, to] = [take(everywhere ? '*' : '-'), take('+')]
      if (!files[path]?.includes(from)) throw new Error(`${name}: ${path} has no ${from}`)
      files[path] = (files[path] as string)[everywhere ? 'replaceAll' : 'replace'](from, () => to)
    } else files[path] = `${files[path] ?? ''}${/^\+(?: |$)/.test(lines[at] as string) ? take('+') : lines[at++]}\n`
  }
  return files
}

export function readCases(table: string) {
  const text = readFileSync(new URL(`cases/${table}.txt`, import.meta.url), 'utf8')
  let project: Files = {}
  return text
    .split(/^## /m)
    .slice(1)
    .flatMap((section) => {
      const [title = '', ...lines] = section.trimEnd().split('\n')
      if (title === 'project') {
        project = apply({}, lines, title)
        return []
      }
      const [, verdict, kind = '', name = ''] = /^(pass|hold|edit|weaken) ?(.*?): (.*)/.exec(title) ?? []
      const split = lines.indexOf('then')
      const before = apply(project, lines.slice(0, Math.max(0, split)), name)
      const result = apply(before, lines.slice(split + 1), name)
      const after = { ...Object.fromEntries(Object.keys(before).map((path) => [path, null])), ...result }
      return { verdict, kind, name, before, after }
    })
}
