import type { Language } from '../../../project/languages/language.js'
import type { PlainPairing } from '../normalise/index.js'
import type { PushedTests } from '../push.js'
import type { Edits } from './edits.js'
import type { ParsedFiles } from './parsed-files.js'

export type LaterStages = (language: Language) => Promise<{ plain: PlainPairing; edits: Edits }>

/** What only an old test without an equal needs. A push that adds or moves tests never loads it. */
export function laterStages(push: PushedTests, files: ParsedFiles): LaterStages {
  const loaded = new Map<Language, ReturnType<LaterStages>>()
  const load: LaterStages = async (language) => {
    const { PlainPairing } = await import('../normalise/index.js')
    const { Edits } = await import('./edits.js')
    const { idioms } = await language.loadIdioms()
    return { plain: new PlainPairing(push, files, language, idioms), edits: new Edits(files, idioms) }
  }
  return (language) => {
    const stages = loaded.get(language) ?? load(language)
    loaded.set(language, stages)
    return stages
  }
}
