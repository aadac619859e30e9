// Commands that check or build, and leave the tests alone.

import { PACKAGE_MANAGER_NAMES } from '../../../../core/package-managers.js'
import { wordsIn } from '../../../../core/patterns.js'
import { startsAs } from '../../../../project/runners/call.js'

const PROGRAMS = wordsIn(`
  tsc tsd vue-tsc svelte-check mypy pyright
  eslint oxlint biome standard xo stylelint markdownlint markdownlint-cli2 cspell knip publint
  ruff flake8 pylint rubocop golangci-lint staticcheck shellcheck
  prettier oxfmt black isort gofmt
  rollup esbuild tsup webpack babel
  echo printf mkdir rimraf
`)

/** Each subcommand, with the programs that have it. */
const SUBCOMMANDS: Readonly<Record<string, readonly string[]>> = {
  lint: ['next', 'ng', 'expo', 'deno', 'vue-cli-service'],
  check: ['astro', 'deno'],
  ci: PACKAGE_MANAGER_NAMES,
  install: PACKAGE_MANAGER_NAMES,
}

export function isChore(words: readonly string[]): boolean {
  const [program = '', second = ''] = words
  if (program === 'set') return /^-\w+$/.test(second)
  const isSubcommand = Object.hasOwn(SUBCOMMANDS, second) && SUBCOMMANDS[second]?.includes(program)
  return PROGRAMS.includes(program) || isSubcommand || startsAs(words, 'chores')
}
