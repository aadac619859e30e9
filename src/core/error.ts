/** An expected failure: shown as its message and the way to mend it, never as a stack trace. */
export class GuardError extends Error {
  readonly fix: string | undefined

  constructor(message: string, fix?: string) {
    super(message)
    this.fix = fix
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Why a run that nobody asked for is left out. That is no verdict on the tests. */
export class NotWaited extends GuardError {}

/** For `catch`, where an expected failure is reported elsewhere. Any other goes on. */
export function unlessExpected(error: unknown): undefined {
  if (error instanceof GuardError) return undefined
  throw error
}
