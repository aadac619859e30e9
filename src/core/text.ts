// Small pieces of wording. No imports here: the Claude Code mod loads this file as it is.

const CONTROL = /[\u0000-\u0008\u000a-\u001f\u007f-\u009f\u2028\u2029]/
/** Characters of no width, but for the joiners and selectors that emoji and some scripts are written with. */
const INVISIBLE = /(?!(?<=[^\0-\x7f])[\p{Join_Control}\p{Variation_Selector}])\p{Default_Ignorable_Code_Point}/u
const UNPRINTABLE = new RegExp(`${CONTROL.source}|${INVISIBLE.source}`, 'gu')

export function spelledOut(character: string): string {
  const code = (character.codePointAt(0) as number).toString(16).padStart(4, '0')
  if (character === '\n') return '\\n'
  return code.length > 4 ? `\\u{${code}}` : `\\u${code}`
}

/** Users' text as one harmless line: control and invisible characters are spelled out, so they can't redraw a screen or hide. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, spelledOut)
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`
}

/** A word of a command that we print for someone to paste into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

export function shortId(id: string): string {
  return id.slice(0, 7)
}

export function shortRef(ref: string): string {
  return ref.replace(/^refs\/(?:heads|tags)\//, '')
}

/** An ISO time as the reader's clock showed it, to the minute. */
export function localTime(iso: string): string {
  const time = new Date(iso)
  const two = (part: number): string => String(part).padStart(2, '0')
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())} ${two(time.getHours())}:${two(time.getMinutes())}`
}
