// The check tools as plain data. No imports here: the Claude Code mod and the pi extension load this file as it is.
// `guard mcp --call NAME` runs one, with its arguments as JSON on stdin.

export interface Tool {
  name: string
  description: string
  inputSchema: {
    type: 'object'
    properties: Record<string, object>
    required?: readonly string[]
    additionalProperties: false
  }
}

export const TOOL_INSTRUCTIONS =
  "A check is a question that a model answers about every push; a project's checks are files in .acc/checks/. " +
  'An advisory check warns and an active one can block. To make one: try a draft with test_check, save it with ' +
  'add_check, measure it with grade_check, tell the person the result, and then call promote_check.'

const id = { type: 'string', description: "The check's id." }
const range = { type: 'string', description: 'Commits as A..B. The default, "unpushed", is what a push would send.' }
const texts = (description: string): object => ({ type: 'array', items: { type: 'string' }, description })
const spec = {
  anyOf: [{ type: 'object', additionalProperties: true }, { type: 'string' }],
  description:
    'The check, as an object or as TOML text. Fields: id (a-z, 0-9 and -), title, applies_to (globs), inputs (any of ' +
    'diff, message, file_list), question, verdict, and optionally grading {terms, expect_fail}. One of: ' +
    'question {type: "bool", instructions}, worded so that yes means a fault, with verdict {warn_at, block_at} from 0 to 1; ' +
    'question {type: "choice", instructions, labels: {label: description}} with verdict {label: pass|warn|block}; ' +
    'question {type: "score", instructions, levels: [best, …, worst]} with verdict {warn_at, block_at} as level indexes.',
}

function takes(properties: Record<string, object>, ...required: string[]): Tool['inputSchema'] {
  return { type: 'object', properties, ...(required.length > 0 && { required }), additionalProperties: false }
}

export const TOOLS = [
  {
    name: 'list_checks',
    description: "Lists this project's model checks, each with its status, type, author and grade.",
    inputSchema: takes({ status: { type: 'string', enum: ['proposed', 'advisory', 'active'] } }),
  },
  {
    name: 'get_check',
    description: 'Shows the TOML file of one check.',
    inputSchema: takes({ id }, 'id'),
  },
  {
    name: 'run_checks',
    description: 'Reviews commits now with the advisory and active checks, or with the checks named. Pushes nothing.',
    inputSchema: takes({
      ids: texts('Run only these checks, whatever their status.'),
      range,
      include_proposed: { type: 'boolean', description: 'Run the proposed checks too.' },
    }),
  },
  {
    name: 'test_check',
    description: 'Tries a draft of a check on some commits, as if it were active. Saves nothing.',
    inputSchema: takes({ spec, range }, 'spec'),
  },
  {
    name: 'add_check',
    description: 'Saves a new check with the status proposed, so that no push runs it yet.',
    inputSchema: takes({ spec }, 'spec'),
  },
  {
    name: 'update_check',
    description:
      'Replaces a check that an agent wrote; those that people wrote are refused. ' +
      'Its grade goes stale, and an active check becomes advisory.',
    inputSchema: takes({ id, spec }, 'id', 'spec'),
  },
  {
    name: 'grade_check',
    description:
      'Runs a check on about 20 past commits to see whether it would block good work, and saves the grade. ' +
      'Tell the person the result. A grade on chosen commits or ranges does not count for promote_check.',
    inputSchema: takes(
      {
        id,
        sample_size: { type: 'integer', minimum: 1, description: 'How many past commits to sample.' },
        commits: texts('Grade these commits, one by one, in place of a sample.'),
        ranges: texts('Grade these A..B ranges, each as one push, in place of a sample.'),
      },
      'id',
    ),
  },
  {
    name: 'promote_check',
    description:
      "Sets a check's status. Active, the default, needs a passing grade on sampled history for the check as it is now. " +
      'Tell the person what changed.',
    inputSchema: takes({ id, to: { type: 'string', enum: ['advisory', 'active'] } }, 'id'),
  },
] as const satisfies readonly Tool[]

/** Only the server has it. The mod and the extension tell their agent to run `guard test`. */
const RUN_TESTS = {
  name: 'run_tests',
  description:
    "Runs the project's tests on the working tree, and looks for weakened tests and secrets, as a push would. " +
    'It changes no file, and a pass is remembered for the push.',
  inputSchema: takes({ all: { type: 'boolean', description: 'Leave no test out.' } }),
} as const

export const SERVER_TOOLS = [RUN_TESTS, ...TOOLS] as const satisfies readonly Tool[]

export type ToolName = (typeof SERVER_TOOLS)[number]['name']
