// A push as the rules get it: the facts, and the settings that each ref is judged under.

import type { Finding } from '../core/report.js'
import type { Rule } from '../core/rule.js'
import type { Oid } from '../git/types.js'
import type { Push, SentRef } from '../push/types.js'
import type { SettingTable, ValuesOf } from '../settings/setting.js'

export interface JudgedRef<Values> extends SentRef {
  /** The stricter of its base's and its tip's settings. */
  settings: Values
  /** What is wrong with the settings it brings: invalid ones, and each way in which it loosens the guard. */
  settingsFindings: Finding[]
  /** It brings the guard to the project, and so may bring any settings. */
  adoptsGuard?: boolean
}

export interface JudgedPush<Values> extends Push {
  sent: JudgedRef<Values>[]
  rewound: JudgedRef<Values>[]
  republished?: JudgedRef<Values>[]
  /** The settings of any other commits, read in one git call. Invalid ones count as the defaults. */
  settingsAt: (commits: readonly Oid[]) => Values[]
  defaults: Values
}

/** A rule with its own table of settings. `Values` may take in those of another rule. */
export type PushRule<Table extends SettingTable, Values = ValuesOf<Table>> = Rule<JudgedPush<Values>, Table>
