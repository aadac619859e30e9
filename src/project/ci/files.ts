const WORKFLOW = /^\.github\/(?:workflows\/[^/]+|actions\/.*\/action)\.ya?ml$|^\.gitlab(?:-ci|\/.*)\.ya?ml$/

export function isWorkflow(path: string): boolean {
  return WORKFLOW.test(path)
}
