// The part of the extension API that pi and omp share. Their own types would need either agent installed.

export interface Context {
  cwd: string
  /** `tui` only in the terminal UI; any process can run a slash command in the other modes. */
  mode: string
  hasUI: boolean
  signal?: AbortSignal
  ui: {
    notify(text: string, level: 'info' | 'warning' | 'error'): void
    confirm(title: string, message: string): Promise<boolean>
    setStatus(key: string, text: string | undefined): void
    setWidget(key: string, lines: string[] | undefined): void
  }
}

export interface ToolEvent {
  toolName: string
  toolCallId: string
  input: Record<string, unknown>
}

export interface TextPart {
  type: 'text'
  text: string
}

export interface ToolDecision {
  block?: boolean
  reason?: string
  /** omp runs the tool with this; pi with the event's own `input`. */
  input?: ToolEvent['input']
}

type Handler<Event, Result> = (event: Event, context: Context) => Result | undefined | Promise<Result | undefined>

export interface Host {
  on(event: 'session_start' | 'session_shutdown', handler: (event: unknown, context: Context) => void): void
  on(event: 'tool_call', handler: Handler<ToolEvent, ToolDecision>): void
  on(event: 'tool_result', handler: Handler<ToolEvent & { content: unknown[] }, { content: unknown[] }>): void
  on(event: 'before_agent_start', handler: Handler<unknown, { message: object }>): void
  on(
    event: 'agent_before_settle',
    handler: Handler<{ entries: unknown[]; outcome: string }, { entries: unknown[]; continue: true }>,
  ): void
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void
  registerTool(tool: {
    name: string
    label: string
    description: string
    parameters: object
    /** Without it omp leaves the tool out of the model's list. */
    loadMode: 'essential'
    execute(
      id: string,
      input: unknown,
      signal: AbortSignal | undefined,
      onUpdate: unknown,
      context: Context,
    ): Promise<{ content: TextPart[]; details: object }>
  }): void
  /** Only omp has this. */
  pi?: { settings: { isConfigured(key: string): boolean; override(key: string, value: unknown): void } }
}
