// Generated values given to secret-like names, in whatever syntax.

import { anyOf, oneOf, wordsIn } from '../../core/patterns.js'
import { isBasicSecret } from './logins.js'
import { NAME_MARKER, type Role, roleAtEnd, roleWithin } from './names.js'
import { isOtherData, isPlaceholder, isDefaultPassword } from './placeholders.js'
import { looksRandom } from './randomness.js'
import { type Match, matchAt } from './types.js'

const CODE_EXTENSIONS = wordsIn(
  'vue svelte py pyi rb go rs java kt kts scala swift cs php c cc cpp h hpp m dart ex exs lua map',
)
const CODE_FILE = new RegExp(String.raw`\.${oneOf([/[cm]?[jt]sx?/, ...CODE_EXTENSIONS])}$`, 'i')
const SETTINGS_FILE = anyOf([/(?:^|[/.])env(?:\.[^/]*)?$/, /\.(?:ini|cfg|cnf|conf|properties|ya?ml)$/], 'i')

const NAME_END = new RegExp(String.raw`(?:${NAME_MARKER.source})[\w-]{0,60}(?:\.(?:value|prod|dev)\b)?`, 'gi')
/** In a settings file a dot is part of a name, as in `db.password.replica`. */
const SETTING_END = new RegExp(String.raw`(?:${NAME_MARKER.source})[\w-]{0,60}(?:\.[\w-]{1,60}){0,3}`, 'gi')
const QUOTE = String.raw`\\?["'\x60]`
const OPERATOR = oneOf(['=>', ':=', '?=', /={1,3}/, /:-?/, /\|\|=?/, /\?\?=?/, '?:', '<-', /or\b/])
const RARE_OPERATOR = oneOf([/:{2,3}=/, '+=', '.=', '&&=', /!==?/, '<<-', /(?:->|to)(?= ["'])/])
const STRING_ON_NEXT_LINE = String.raw`(?:\(?\r?\n\+?[ \t]{0,60}(?=["'\x60]))`
const TERRAFORM_FIELD = String.raw`(?:(?:type|description|sensitive) *=.{1,120}\n[\s+]{0,20})`
const VALUE_FIELD = String.raw`"?(?:[Vv]alue|default|content)"? *[:=] *`
/** Spaces, or a line's end with its comment, and then a diff's sign and the indent. */
const GAP = String.raw`[ \t]{0,60}(?:(?:(?:#|//)[^\r\n]{0,120})?\r?\n\+?[ \t]{0,60}){0,3}`
const NEXT_ARGUMENT = String.raw`${QUOTE},(?:${GAP}(?:default|fallback|value)\w{0,6} ?[=:])?`
const OTHERWISE = oneOf(['||', '??', '?:', /or\b/, /\.(?:unwrap_or|unwrap_or_else|orElse|getOrElse)\((?:\|_?\|)?/])
const FALLBACK = String.raw`(?:${QUOTE},?${GAP}[\])]{1,2})?${GAP}${OTHERWISE}`
/** What may stand between a name and its value. */
const LINKS = [
  // XML attributes, Kubernetes and ECS variables, property lists and Terraform variables give the value a name of its own.
  String.raw`(?:${QUOTE})?[\s,{+]{1,60}${TERRAFORM_FIELD}{0,3}${VALUE_FIELD}`,
  String.raw`</\w+>\s{0,60}<(?:string|value)>`,
  // A declared type, or an array's brackets.
  String.raw`(?:\??: *[\w&'.<>[\]|? ]{1,30}?| (?:string|As String)|\[\d*\]) *=(?!=)\s{0,60}`,
  // A block of YAML.
  String.raw`: *[|>][+-]?\r?\n\+?[ \t]{1,60}`,
  // An assignment, a key of a map, or a default.
  String.raw`(?:${QUOTE})?[\])]{0,2}[ \t]{0,60}${OPERATOR}[ \t]{0,60}${STRING_ON_NEXT_LINE}?`,
  // The next argument of a call, a call's only argument, and an element's text.
  String.raw`${QUOTE}, *(?:default ?= ?)?(?=${QUOTE})|\((?=["'])|["']?>\s{0,60}(?:<!\[CDATA\[)?`,
  String.raw`(?<spaced>[ \t]{1,60})`,
  // Make's, PHP's, R's and Kotlin's own operators, and a comparison. They come last, since an approval is bound to the value as it was read.
  String.raw`(?:${QUOTE})?[\])]{0,2}[ \t]{0,60}${RARE_OPERATOR}[ \t]{0,60}`,
  // The same calls and defaults, as a formatter wraps them.
  String.raw`(?<wrapped>${NEXT_ARGUMENT}|\(|${FALLBACK})${GAP}(?=[bruLN@]?${QUOTE})`,
]
/** What may open a value before its text starts. */
const WRAPPER = oneOf([
  /(?:\[\]byte|Buffer\.from|String::from|SecretStr|ConvertTo-SecureString)[( ]/,
  /\[ ?/, // a list
  /\{(?=["'`])/, // JSX
  /[bruLN@](?=["'])/, // a string's prefix
])
const SCHEME = '(?:[Tt]oken )?'
const QUOTED_TEXT = String.raw`(?:(?!\\?\k<quote>)[^\n]){4,4000}`
const QUOTED = String.raw`\\?(?<quote>["'\x60])\k<quote>{0,2}${SCHEME}(?<quoted>${QUOTED_TEXT})\\?\k<quote>`
const WORD = String.raw`[^\s"'\x60]`
const NEXT_NAME = /[,;&|][\w.-]{1,60}[=:]/

function assignmentOf(bare: string): RegExp {
  return new RegExp(`(?:${LINKS.join('|')})${WRAPPER}?(?:${QUOTED}|${SCHEME}(?<bare>${bare}{6,4000}))`, 'dy')
}

/** A password may hold any sign, so an unquoted value goes on to the next space. Approvals are bound to that reading. */
const ASSIGNED = assignmentOf(WORD)
/** But `a=1,token=2,b=3` may be a list, in which a value ends at the next name. */
const LISTED = assignmentOf(`(?:(?!${NEXT_NAME.source})${WORD})`)
/** After so many secret-like names with no space between them, the text is read only as a list, which is far quicker. */
const MAX_UNSPACED_NAMES = 16

/** What follows the colon of a declaration, as in `password: string`. */
const TYPE_NAME =
  /^&?(?:str|string|text|number|int|bool|boolean|bytes|buffer|any|unknown|secretstr|securestring)[?!]?$/i

/** The part of unquoted text that is a literal value, if any is. */
function literalOf(bare: string, wholeLine: boolean, path: string): string | undefined {
  if (wholeLine && SETTINGS_FILE.test(path) && !/;\w+=|^[\w.]+\(.*\)$/.test(bare)) return bare
  const value = bare.replace(/(?:&[\w-]+=|&amp;|;|<\/|\]\]>|\\[nr]).*$/, '').replace(/[,.)}\]\\]+$/, '')
  if (TYPE_NAME.test(value)) return undefined
  // In code, a bare value is a literal only inside a string or a comment, as in a URL's query.
  if (CODE_FILE.test(path)) return /^[\w+/=%!#@-]{12,}$/.test(value) && /\d/.test(value) ? value : undefined
  return /^[\w$.:>!&*-]*[([{<]|^[a-z_$]\w{0,15}(?:\??\.[A-Za-z_$]\w*)+$/.test(value) ? undefined : value
}

const NOT_GENERATED = anyOf([
  /[^!-~]/, // text with spaces or in another script is a message
  /^a1b2c3|abc123|1q2w3e/, // runs along the keyboard
  /^eyJ[\w-]*(?:\.|$)/, // a JSON Web Token is judged by the rule for tokens
])
const PGP_FINGERPRINT = /^(?:[\dA-F]{16}|[\dA-F]{40})$/
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i

/** A name in snake or kebab case, whose abbreviations (`gss_krb5_ctx`) would pass for random. */
function isCompoundName(value: string): boolean {
  const parts = value.split(/[_.:-]/)
  return (
    !(/[a-z]/.test(value) && /[A-Z]/.test(value)) &&
    parts.every((part) => /^\w{1,12}$/.test(part)) &&
    parts.filter((part) => /^[A-Za-z]{3,}$/.test(part) && /[g-z]/i.test(part)).length >= 2
  )
}

function isLikely(value: string, role: Role, name: string): boolean {
  if (NOT_GENERATED.test(value) || isDefaultPassword(value) || !/[A-Za-z]/.test(value)) return false
  if (isCompoundName(value) || (/sign/i.test(name) && PGP_FINGERPRINT.test(value))) return false
  // Docker and npm keep a login there. In a changelog, `auth:` is a scope, and a commit's id may follow.
  if (/auth$/i.test(name) && (isBasicSecret(value) === false || /^[\da-f]{40}$/.test(value))) return false
  const decoded = /^[A-Za-z\d+/]{12,}={0,2}$/.test(value) ? Buffer.from(value, 'base64').toString('latin1') : '\0'
  if (/^[ -~]+\n?$/.test(decoded) && (isPlaceholder(decoded) || isDefaultPassword(decoded.trim()))) return false
  if (role === 'password') return looksRandom(value, 10)
  if (role === 'secret') return looksRandom(value, 16)
  const isIdentifier = /^[\da-f]+$/i.test(value) || /[^\w+/=-]/.test(value)
  return looksRandom(value, 24) && !UUID.test(value) && (!isIdentifier || name === name.toUpperCase())
}

/** The match for a value that was `found` right after `nameEnd`, the last part of a name. */
function matchOf(found: RegExpExecArray, nameEnd: string, path: string): Match | undefined {
  const [text, index] = [found.input, found.index - nameEnd.length]
  const { spaced, wrapped, quoted, bare = '' } = found.groups ?? {}
  const lead = text.slice(Math.max(0, index - 60), index)
  let nameStart = lead.length
  while (/[\w./-]/.test(lead.charAt(nameStart - 1))) nameStart--
  const name = lead.slice(nameStart) + nameEnd
  const endRole = roleAtEnd(name)
  const role = endRole ?? roleWithin(name)
  if (!role) return undefined
  const [start, end] = found.indices?.groups?.[quoted ? 'quoted' : 'bare'] ?? [0, 0]
  const wholeLine =
    !quoted && /(?:^|\n)[ \t+-]*(?:export )?$/.test(lead.slice(0, nameStart)) && !text.charAt(end).trim()
  const value = quoted ?? literalOf(bare, wholeLine, path)
  if (!value || isPlaceholder(value) || isOtherData(value)) return undefined
  // In a sentence, any word may follow "token" or "password".
  const inProse = spaced !== undefined && !quoted
  const likely = isLikely(value, role, name) && !(inProse && role !== 'password' && /^[A-Z]?[a-z]+$/.test(name))
  const chosen =
    role === 'password'
      ? (quoted ?? wholeLine) || /\d/.test(value)
      : /^(?=.*\d)\S{8,}$/.test(value) || /^\S{12,}$/.test(quoted ?? '')
  const isPossible = likely || looksRandom(value, 12) || (chosen && !spaced && !wrapped && endRole && role !== 'weak')
  if (!isPossible) return undefined
  return matchAt(start, value, `value of ${name.replace(/^(?:.*\/)?[.-]*/, '').slice(-40)}`, likely)
}

export function findAssignments(text: string, path: string): Match[] {
  const matches: Match[] = []
  let [previous, unspacedNames] = [0, 0]
  for (const { 0: nameEnd, index } of text.matchAll(SETTINGS_FILE.test(path) ? SETTING_END : NAME_END)) {
    unspacedNames = /[\s"'`]/.test(text.slice(previous, index)) ? 1 : unspacedNames + 1
    previous = index
    for (const pattern of unspacedNames > MAX_UNSPACED_NAMES ? [LISTED] : [ASSIGNED, LISTED]) {
      pattern.lastIndex = index + nameEnd.length
      const found = pattern.exec(text)
      const match = found && matchOf(found, nameEnd, path)
      if (match) matches.push(match)
      if (match?.likely || !NEXT_NAME.test(found?.groups?.['bare'] ?? '')) break
    }
  }
  return matches
}
