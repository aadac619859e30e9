import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { KINDS } from '../../src/core/finding-kinds.js'

it('lists every kind of finding in the manual, and keeps every kind that the manual promises', () => {
  const manual = readFileSync(new URL('../../docs/test-changes.md', import.meta.url), 'utf8')
  expect([...manual.slice(manual.indexOf('| About |')).matchAll(/`(.+?)`/g)].map(([, kind]) => kind)).toEqual(KINDS)
})
