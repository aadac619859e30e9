// Who has made the call that is being recorded.

const PASSES_ON =
  /^node:(?:fs|net|child_process|internal\/(?:fs|util|child_process))\b|\/node_modules\/(?:graceful-fs|@vitest\/spy)\//
const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//
const OF_A_RUNNER =
  /^(?:vitest|vite-node|unrs-resolver|jest-(?:cli|config|haste-map|message-util|resolve|runner|runtime|snapshot|util|worker)|@(?:jest|vitest)\/.+)$/
/** Runners use these before a test starts. Later they are the test's own. */
const HELPS_A_RUNNER = ['vite', 'rolldown-vite', 'esbuild', 'tinypool', 'tinyglobby', 'fdir', 'fb-watchman']
const MAX_FRAMES = 200
const captureStackTrace = Error.captureStackTrace.bind(Error)

export interface Callers {
  /** The runner itself, as when it finds, loads or caches a module. */
  isRunner: boolean
  /** Jest is between two test files, or runs a transformer, which it loads once for all of them. */
  isForAll: boolean
}

/** Undefined while another stack is being formatted, since V8 then gives only text. */
function filesOnStack(): string[] | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error as { prepareStackTrace?: unknown; stackTraceLimit: number }
  try {
    Object.assign(Error, {
      prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites,
      stackTraceLimit: MAX_FRAMES,
    })
    const holder = { stack: [] as NodeJS.CallSite[] }
    captureStackTrace(holder)
    if (!Array.isArray(holder.stack)) return undefined
    return holder.stack.map((site) => site.getFileName() ?? '').filter((file) => file !== __filename)
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  }
}

export function callers(isInTest: boolean): Callers {
  const files = filesOnStack()?.map((file) => file.replace(/\\/g, '/'))
  // The runner reads source maps for that stack.
  if (!files) return { isRunner: true, isForAll: false }
  const caller = files.find((file) => !PASSES_ON.test(file)) ?? ''
  const name = PACKAGE.exec(caller)?.[1] ?? ''
  const isRunner = OF_A_RUNNER.test(name) || (!isInTest && HELPS_A_RUNNER.includes(name))
  const isTransformer = !isRunner && files.some((file) => file.includes('/@jest/transform/'))
  return { isRunner, isForAll: isTransformer || name === 'jest-runner' }
}
