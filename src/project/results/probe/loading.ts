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
