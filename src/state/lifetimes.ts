export interface Lifetime {
  /** After this long a record no longer counts, and is deleted at the next write beside it. */
  days: number
  /** The most that are kept; the oldest go first. */
  most: number
}

/** By folder of the state. docs/contributing/architecture.md repeats the days. */
export const LIFETIMES: Readonly<Record<string, Lifetime>> = {
  ahead: { days: 1, most: 100 },
  answers: { days: 30, most: 500 },
  approvals: { days: 180, most: 20_000 },
  exemptions: { days: 180, most: 1000 },
  holds: { days: 14, most: 50 },
  output: { days: 7, most: 10 },
  passes: { days: 14, most: 300 },
  results: { days: 14, most: 40 },
  reviews: { days: 90, most: 90 },
  turns: { days: 2, most: 200 },
}
