// A hold as a page of plain HTML. Every text passes through `escaped`.

import { basename } from 'node:path'
import { printable } from '../../core/text.js'
import { heldWords } from '../../report/band.js'
import type { DiffLine } from '../../report/diff.js'
import { firstOfEachKind, isDangerous } from '../../report/groups.js'
import { type Entry, type Listing, placeAndTest } from '../../report/listing.js'
import type { Question } from '../approval.js'
import { PAGE_SCRIPT } from './scripts.js'
import { STYLE } from './style.js'

/** So many groups start unfolded, besides the first of each kind. */
const UNFOLDED = 8

/** Unicode's blocks of right-to-left scripts. */
const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`
const RIGHT_TO_LEFT_PHRASE = new RegExp(`${RIGHT_TO_LEFT}+(?: ${RIGHT_TO_LEFT}+)*`, 'gu')
/** The subject of a kind such as "test deleted", where an s makes its plural. */
const COUNTABLE = /^(?:test|file|assertion|expectation|snapshot|fixture|skip|mock|helper|input|step|commit)(?= \w+ed$)/

type Row = [old: DiffLine | undefined, now: DiffLine | undefined]

interface Ending {
  heading: string
  text: string
}

export const EXPIRED: Ending = {
  heading: 'This page has expired',
  text: 'It can no longer take an answer. To see what is still held, push again, or run guard allow --web.',
}

function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A Hebrew or Arabic phrase is set apart, or the browser would reorder the code around it. */
function shown(text: string): string {
  return escaped(text).replace(RIGHT_TO_LEFT_PHRASE, '<bdi>$&</bdi>')
}

/** Under a form the ending is hidden, until the script has a reason to show it. */
function documentOf(title: string, { heading, text }: Ending, form = ''): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>${STYLE}</style><title>push-guard: ${escaped(title)}</title></head><body>${form}
<main id="ending" role="status" tabindex="-1"${form && ' hidden'}><h1>${shown(heading)}</h1><p>${shown(text)}</p></main>
<script>${PAGE_SCRIPT}</script></body></html>`
}

/** Sets each run of added lines beside the removed lines before it. */
function rowsOf(diff: readonly DiffLine[]): Row[] {
  const rows: Row[] = []
  let next = 0
  for (const line of diff) {
    if (line.change === 'removed') rows.push([line, undefined])
    else if (line.change === 'added') rows[next] = [rows[next++]?.[0], line]
    else next = rows.push([line, line])
  }
  return rows
}

function cell(line: DiffLine | undefined): string {
  if (!line) return '<td class="none"></td>'
  const tag = line.change === 'removed' ? 'del' : 'ins'
  const words = line.pieces.map(({ text, isChanged }) => (isChanged ? `<${tag}>${shown(text)}</${tag}>` : shown(text)))
  return `<td class="${line.change ?? 'context'}">${words.join('')}</td>`
}

function diffTable(diff: readonly DiffLine[]): string {
  const rows = rowsOf(diff).map((row) => `<tr>${row.map(cell).join('')}</tr>`)
  const head = '<thead><tr><th scope="col">Before</th><th scope="col">After</th></tr></thead>'
  return rows.length > 0 ? `<table>${head}<tbody>${rows.join('')}</tbody></table>` : ''
}

function block(lines: readonly string[], style = ''): string {
  return lines.length > 0 ? `<pre class="${style}">${lines.map(shown).join('\n')}</pre>` : ''
}

function places({ findings, others }: Entry): string {
  if (findings.length === 1) return ''
  const items = findings.map((finding) => `<li>${shown(placeAndTest(finding))}</li>`)
  return `<details class="places"><summary>${shown(others ?? `All ${findings.length} places`)}</summary><ul>${items.join('')}</ul></details>`
}

function group(entry: Entry, at: number, isOpen: boolean): string {
  const { findings, headline, diff, details, replay, fix } = entry
  const fails = findings[0].replay?.outcome === 'fails'
  const badges = [
    findings.length > 1 ? `<span class="badge">× ${findings.length}</span>` : '',
    fails ? '<span class="badge fails">old test fails</span>' : '',
  ]
  return `<section class="${fails || isDangerous(findings[0]) ? 'dangerous' : ''}">
<input type="checkbox" name="group" value="${at}" aria-label="Approve ${escaped(headline)}">
<details${isOpen ? ' open' : ''}><summary>${shown(headline)} ${badges.join(' ')}</summary>
${diffTable(diff)}${block(details)}${block(replay, fails ? 'fails' : '')}${block(fix)}${places(entry)}
</details></section>`
}

function kindCount([kind, amount]: Listing['kinds'][number]): string {
  const several = COUNTABLE.test(kind) ? kind.replace(COUNTABLE, '$&s') : `× ${kind}`
  return `<li><b>${amount}</b> ${shown(amount === 1 ? kind : several)}</li>`
}

export function holdPage({ title, worktree }: Question, listing: Listing, lifetime: string, secret: string): string {
  const { kinds, source, shared, entries } = listing
  const findings = entries.flatMap((entry) => entry.findings)
  const heading = `${basename(worktree)}: held for ${heldWords(findings)}`
  const firsts = firstOfEachKind(entries)
  const hasSecret = findings.some(({ rule }) => rule === 'secrets')
  const facts = [title, source].filter((fact) => fact !== undefined)
  const form = `<form method="post" autocomplete="off"><main><h1 title="${escaped(worktree)}">${shown(heading)}</h1><p>${facts.map(shown).join(' · ')}</p>
<p>${lifetime} Esc takes you to the buttons.</p>
${hasSecret ? '<p class="warning">Approve a likely secret only if it is no real one.</p>' : ''}
<ul class="kinds">${kinds.map(kindCount).join('')}</ul>${block(shared)}
<div class="buttons"><input type="hidden" name="secret" value="${secret}">
<button type="button" name="tickAll">Tick all</button>
<button type="button" name="unfoldAll">Unfold all</button><output name="tally"></output>
<button name="answer" value="ticked" class="main">Approve the ticked groups</button>
<button name="answer" value="all">Approve all</button>
<button name="answer" value="none">Keep it held</button></div>
${entries.map((entry, at) => group(entry, at, at < UNFOLDED || firsts.has(entry))).join('\n')}</main></form>`
  return documentOf(heading, EXPIRED, form)
}

export function endingPage(ending: Ending): string {
  return documentOf(ending.heading, ending)
}
