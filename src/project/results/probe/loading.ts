import Module from 'node:module'
import { quietly } from './report.js'

type Loader = (request: string, ...more: unknown[]) => unknown

/** Shows `look` what each `require` gives. What it returns, if anything, is given in its place. */
export function onRequire(look: (exports: unknown, request: string) => unknown): void {
  const internals = Module as unknown as { _load: Loader }
  const load = internals._load
  internals._load = function (request, ...more) {
    const exports = load.call(this, request, ...more)
    return quietly(() => look(exports, request)) ?? exports
  }
}

/** A module's exports with one replaced, since Jest's can't be written to. */
export function withExport(exports: unknown, name: string, value: unknown): unknown {
  return Object.create(exports as object, { [name]: { value, enumerable: true } })
}
