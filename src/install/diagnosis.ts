import type { Installation } from './installation.js'

export interface Diagnosis {
  ok: boolean
  text: string
  fix?: string
}

/** What works, but not as the team would wish. */
export interface Caution {
  text: string
  fix: string
}

/** A probe answers with nothing where it does not apply. */
export type Probe = (installation: Installation) => Diagnosis | undefined | Promise<Diagnosis | Diagnosis[] | undefined>

export const good = (text: string): Diagnosis => ({ ok: true, text })
export const bad = (text: string, fix: string): Diagnosis => ({ ok: false, text, fix })
