import { expect, it } from 'vitest'
import { project } from '../support/project.js'
import { check, manifest } from './support/suite.js'

const GO = { 'go.mod': 'module shop\n', 'cart_test.go': 'package shop\n' }
const JAVASCRIPT = { 'package.json': manifest('test ! -e broken') }
const failing = (...names: string[]) => ({
  'go.sh': `printf -- '--- FAIL: %s (0.00s)\\n' ${names.join(' ')}; printf 'FAIL\\tshop\\t0.1s\\n'; exit 1`,
})

/** A Go project. A stand-in for go runs the commit's `go.sh`; test/hosts/ has the real one. */
function goProject(files: Record<string, string>, options = {}) {
  const { box, work } = project({ ...GO, ...files }, { hooks: false, ...options })
  box.write({ 'bin/go': '#!/bin/sh\n[ "$1" = test ] || exit 0\n. ./go.sh\n' })
  box.must('chmod', ['+x', 'bin/go'])
  return { work, checked: () => check(work, { env: { PATH: `${box.path}/bin:${box.env['PATH']}` } }) }
}

it('blocks a failure that the base has too, unless knownFailures allows it', () => {
  const { work, checked } = goProject(failing('TestOld'))
  work.commit('Add', { a: '' })
  expect(checked().verdict).toBe('block')
  work.commit('Allow it', { 'push-guard.json': '{"knownFailures":"allow"}' })
  work.publish()
  work.commit('Break', failing('TestOld', 'TestNew'))
  expect(checked().findings).toMatchObject([{ level: 'block', details: ['shop > TestNew'] }])
})

it.each([
  ['no-such-program', 'error'],
  ['exit 1', 'block'],
])('stops at `%s`, although the base ends alike and another suite is green', (script, verdict) => {
  const { work, checked } = goProject({ ...JAVASCRIPT, 'go.sh': script })
  work.commit('Add', { a: '' })
  expect(checked()).toMatchObject({ verdict, findings: [{ message: expect.stringMatching(/^Go: go test/) }] })
})

it('stops every push whose suite times out', () => {
  const { work, checked } = goProject({ 'go.sh': 'sleep 60', 'push-guard.json': '{"testTimeout":0.5}' })
  expect(['1', '2'].map((a) => (work.commit('Add', { a }), checked().verdict))).toEqual(['error', 'error'])
})

it('judges and remembers each ecosystem by itself', () => {
  const { work, checked } = goProject({ ...JAVASCRIPT, 'go.sh': 'no-such-program' })
  work.commit('Add', { a: '' })
  expect(checked().verdict).toBe('error')
  expect(checked().tests?.summary).toBe('JavaScript: passed before; Go: did not pass')
})
