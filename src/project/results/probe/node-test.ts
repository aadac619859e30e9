// `node --test` starts a process for each file, which hands its events back through V8's serializer.
// Asking for one more reporter instead would turn the default one off, and clash with the project's own.

import { DefaultSerializer, deserialize } from 'node:v8'
import type { ReportedTest } from '../types.js'
import { REQUEST } from './recorder/log.js'
import { recordNodeTest } from './recorder/node-test.js'
import { errorText, mainScript, quietly, startReport } from './report.js'

interface Event {
  type?: string
  data: {
    name: string
    nesting: number
    skip?: unknown
    todo?: unknown
    details?: { type?: string; error?: Buffer }
  }
}

type Thrown = { failureType?: string; cause?: unknown }

/** The first byte says how the rest holds what was thrown: as an error's properties, as a value, or as text. */
function decode(bytes: Buffer | undefined): unknown {
  if (!Buffer.isBuffer(bytes)) return bytes
  const rest = bytes.subarray(1)
  if (bytes[0] !== 0) return bytes[0] === 1 ? deserialize(rest) : rest.toString()
  const { name, message, failureType, cause } = deserialize(rest).properties as Record<
    string,
    PropertyDescriptor | undefined
  >
  return { name: name?.value, message: message?.value, failureType: failureType?.value, cause: decode(cause?.value) }
}

function resultOf({ type, data }: Event, thrown: Thrown): Pick<ReportedTest, 'outcome' | 'error'> | undefined {
  const isSuite = data.details?.type === 'suite'
  if (data.skip !== undefined || data.todo !== undefined) return isSuite ? undefined : { outcome: 'skipped' }
  if (type === 'test:pass') return isSuite ? undefined : { outcome: 'passed' }
  if (thrown.failureType === 'subtestsFailed') return isSuite ? undefined : { outcome: 'failed' }
  return { outcome: 'failed', error: errorText(thrown.cause ?? thrown) }
}

export function watchNodeTest(): void {
  if (process.env['NODE_TEST_CONTEXT'] !== 'child-v8') return
  const file = mainScript()
  const finish = startReport('node:test', String(process.ppid))
  if (REQUEST && !recordNodeTest(file)) {
    finish(() => ({ tests: [] }))
    process.exit(0)
  }
  const tests: ReportedTest[] = []
  const groups: string[] = []
  let crash: unknown = 'test failed'

  const note = (event: Event): void => {
    if (event.type === 'test:start') groups.splice(event.data.nesting, Infinity, event.data.name)
    if (event.type !== 'test:pass' && event.type !== 'test:fail') return
    const result = resultOf(event, Object(quietly(() => decode(event.data.details?.error))) as Thrown)
    if (result)
      tests.push({ file, name: [...groups.slice(0, event.data.nesting), event.data.name].join(' > '), ...result })
  }
  const serializer: { writeValue: (this: unknown, value: unknown) => boolean } = DefaultSerializer.prototype
  const { writeValue } = serializer
  serializer.writeValue = function (value) {
    quietly(() => note(value as Event))
    return writeValue.call(this, value)
  }

  process.on('uncaughtExceptionMonitor', (thrown) => (crash = thrown))
  process.on('exit', (status) =>
    finish(() => {
      // As Node has it, the file is itself a test where it has none, or fails although none of them does.
      const whole = { file, name: file, isWholeFile: true }
      if (status !== 0 && !tests.some(({ error }) => error !== undefined))
        return { tests: [...tests, { ...whole, outcome: 'failed', error: errorText(crash) }] }
      return { tests: tests.length > 0 ? tests : [{ ...whole, outcome: 'passed' }] }
    }),
  )
}
