// Where `guard init --ci github` puts its workflows.

export const START_WORKFLOW = '.github/workflows/push-guard-start.yml'
export const CHECK_WORKFLOW = '.github/workflows/push-guard.yml'
export const TESTS_WORKFLOW = '.github/workflows/push-guard-tests.yml'
