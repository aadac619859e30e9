import type { Node } from '../syntax/node.js'
import type { Claim } from './claims.js'

/** What a language needs to know only once a change has been found, to see whether it is harmless after all. */
export interface Idioms {
  /** Lines of the code under test that declare something. The first group of each is the name. */
  declarations: readonly RegExp[]
  /** Lines that declare a field without which its owner can't be made. */
  requiredFields?: RegExp
  /** The method that is run when its class is called. */
  constructorName?: string
  /** A parameter is written as its type and then its name. */
  typeComesFirst?: boolean
  /** A loop with one variable gives it each row's index, not the row. */
  loopsOverIndexes?: boolean
  /** Every test that is read inside another is run by it. */
  nestsTests?: boolean
  /** What an assertion says, all of it. Undefined where any part is not understood. */
  claimsOf(node: Node): Claim[] | undefined
  /** What follows from a claim about a list or an object for its length and its members. */
  partsOf?(claim: Claim): Claim[]
  /** One spelling for those that mean the same. The node's children already have theirs. */
  respell?(node: Node, facts: Facts): Node | undefined
  /** Deprecated functions of the standard library or the runner, each with its successor, as paths such as `os/ReadFile`. */
  successors?: Readonly<Record<string, string>>
  /** The same for methods. */
  methodSuccessors?: Readonly<Record<string, string>>
  /** The rows of a mark that runs its test once for each, as the values of the test's parameters. */
  rowsOf?(mark: Node, parameters: readonly Node[]): Node[][] | undefined
}

export interface Facts {
  /** The text of the test command, and of the files that it is usually written in. */
  testCommands(): string
}
