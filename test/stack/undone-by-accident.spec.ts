import { expect, test } from 'vitest'
import { personAllows, shop } from '../support/shop.js'
import { ada, commandsIn, expectWhole, follow, published, sh, stopped } from './support.js'

const PUSH = 'git push --force-with-lease origin topic'
const SQUASH = 'git fetch -q && git reset -q --soft origin/main && git commit -qm "Add an undo button"'
const NOTES = 'one\ntwo\nthree\nfour\nfive\nsix\n'

/** A topic of mine, while Ada goes on with main. */
function behind() {
  const made = shop()
  made.work.commit('Notes', { notes: NOTES, total: 'wrong\n' })
  made.work.publish()
  made.work.git('switch', '-qc', 'topic')
  made.work.commit('Mine', { mine: '1', notes: `zero\n${NOTES}` })
  made.work.publish()
  return { ...made, other: ada(made.work, 'main') }
}

test("a squash onto a newer trunk is held for the colleague's commit, until all that it undid is back", async () => {
  const made = behind()
  const { work, remote, other } = made
  const theirs = other.commit('Mend the total', { total: 'right\n', 'new file': '1' })
  other.commit('Add a note', { notes: `${NOTES}seven\n` })
  other.publish()

  const finding = stopped(made, `${SQUASH} && ${PUSH}`)

  expect(finding).toMatchObject({ level: 'hold', kind: 'commit undone' })
  expect(finding.message).toContain(`${theirs.slice(0, 7)} by ada@example.com: Mend the total`)
  expect(work.guard(['check', '--range', 'origin/main..HEAD', '--only', 'stack']).status).toBe(1)
  await follow(work, `${commandsIn(finding.fix)[0]} && ${PUSH}`)
  expect(remote.git('diff', '--numstat', 'main', 'topic')).toBe('1\t0\tmine\n1\t0\tnotes')
})

test('a merged pull request is named by its own commit, and the advice reaches further back than the hold', async () => {
  const made = behind()
  const { work, remote, other } = made
  sh(other, 'for n in $(seq 35); do echo $n > file$n && git add -A && git commit -qm "Add $n"; done')
  other.git('switch', '-qc', 'fix')
  other.commit('Mend the total', { total: 'right\n' })
  sh(other, 'git switch -q main && git merge -q --no-ff -m Merge fix && git push -q')
  const finding = stopped(made, `${SQUASH} && ${PUSH}`)
  expect(finding.message).toContain('Mend the total')
  await follow(work, `${commandsIn(finding.fix)[0]} && ${PUSH}`)
  expect(remote.git('diff', '--name-only', 'main', 'topic')).toBe('mine\nnotes')
})

test('a merge that throws their side away is held too, and a person can allow it, however long the trunk has been quiet', () => {
  const made = behind()
  made.other.write({ total: 'right\n' })
  sh(made.other, 'GIT_COMMITTER_DATE="2020-01-01 00:00" git commit -qam "Mend the total"')
  made.other.publish()
  expect(stopped(made, `git fetch -q && git merge -q -s ours origin/main && ${PUSH}`).kind).toBe('commit undone')
  personAllows(made.work)
  expect(sh(made.work, PUSH).status).toBe(0)
})

test.each([
  ['git revert', 'git revert --no-edit origin/main'],
  ['a revert in other words', 'git rm -q added && git commit -qm "fix: roll back the new file"'],
  ['a move of their new file', 'git mv added moved && git commit -qm Move'],
  ['undoing my own commit', 'git rm -q added && git -c user.email=ada@example.com commit -qm Tidy'],
])('%s lands', (_, line) => {
  const { work, remote, other } = behind()
  other.commit('Add a file', { added: 'theirs\n' })
  other.publish()
  expect(sh(work, `git fetch -q && git rebase -q origin/main && ${line} && ${PUSH}`)).toMatchObject({ status: 0 })
  expect(remote.tip('topic')).toBe(work.tip('topic'))
})

/** The bottom layer's commit, published with a file too many. */
function withDump() {
  const made = published()
  const add = 'git switch -q db && echo 1 > schema && echo 1 > dump && git add -A && git commit -qm "Add the schema"'
  expect(sh(made.work, `${add} && gh stack rebase --upstack && gh stack push`).status).toBe(0)
  return made
}

test.each([
  ['--no-edit', 'git rebase -q db api'],
  ['-m Reworded', 'git rebase -q db api'],
  ['--no-edit', 'git switch -q api && git merge -q --no-edit db'],
])('a file that was amended out of a layer (%s) may not come back by %s', async (flags, restack) => {
  const made = withDump()
  const amend = `git rm -q dump && git commit -q --amend ${flags}`

  const finding = stopped(made, `${amend} && ${restack} && git rebase -q --onto api origin/api ui && gh stack push`)

  expect(finding).toMatchObject({ level: 'block', ref: 'refs/heads/api' })
  expect(finding.details).toEqual([expect.stringContaining('Add the schema')])
  await follow(made.work, commandsIn(finding.fix)[0])
  expectWhole(made)
  expect(made.remote.git('ls-tree', '--name-only', 'ui', 'dump', 'schema')).toBe('schema')
})

test('a commit that is moved up to the next layer lands', () => {
  const made = withDump()
  expect(sh(made.work, 'git reset -q --hard HEAD~1 && gh stack push')).toMatchObject({ status: 0 })
  expectWhole(made)
})
