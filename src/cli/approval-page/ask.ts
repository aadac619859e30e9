import { GuardError, messageOf } from '../../core/error.js'
import { count, localTime } from '../../core/text.js'
import { agentIn } from '../../host/agent.js'
import { openInBrowser } from '../../host/browser.js'
import { listingOf } from '../../report/listing.js'
import { showsRefs } from '../../report/render.js'
import type { Approvals, Question, Tally } from '../approval.js'
import { endingPage, EXPIRED, holdPage } from './page.js'
import { servePage } from './server.js'

const WAIT_MINUTES = 10

function resultPage({ isPushWaiting }: Question, { approved, left }: Tally): string {
  const nothingHere = left === 0 ? 'This hold was approved elsewhere' : 'Nothing was approved'
  const goOn = isPushWaiting ? 'The push goes on, and its result shows where you started it.' : 'Push again.'
  const next = left === 0 ? goOn : `The push stays held for ${count(left, 'finding')}.`
  return endingPage({
    heading: approved > 0 ? `You approved ${count(approved, 'finding')}` : nothingHere,
    text: `${next} You can close this tab.`,
  })
}

function failurePage(error: unknown): string {
  const fix = error instanceof GuardError ? error.fix : undefined
  const sentences = [`The push stays held, because ${messageOf(error)}.`, fix, 'Then push again.']
  return endingPage({ heading: 'Your approval was not stored', text: sentences.filter(Boolean).join(' ') })
}

/** Shows a hold in the browser, and records the groups that the person approves there. */
export async function askOnPage(question: Question, approvals: Approvals): Promise<void> {
  if (agentIn(process.env)) throw new GuardError('only a person can approve a hold, and an agent is running this')
  const listing = listingOf(question.findings, { showRef: showsRefs(question) })
  const waitMs = WAIT_MINUTES * 60_000
  const closesAt = localTime(new Date(Date.now() + waitMs).toISOString()).slice(-5)
  const lifetime = `This page expires after ${WAIT_MINUTES} minutes, at ${closesAt}.`
  const expired = endingPage(EXPIRED)
  let failure: unknown

  function take(form: URLSearchParams): string | undefined {
    const [answer, ticked] = [form.get('answer'), new Set(form.getAll('group'))]
    const chosen = listing.entries.filter((_, at) => answer === 'all' || (answer === 'ticked' && ticked.has(`${at}`)))
    if (chosen.length === 0 && answer !== 'none') return undefined
    try {
      approvals.record(chosen.flatMap(({ findings }) => findings))
      return resultPage(question, approvals.tally())
    } catch (error) {
      failure = error
      return failurePage(error)
    }
  }

  const page = await servePage({ question: (secret) => holdPage(question, listing, lifetime, secret), take, expired })
  function giveUp(why: string): void {
    process.stderr.write(`${why}\n`)
    page.end(expired)
  }
  // The address is never printed: whoever reads this output must not be able to answer.
  process.stderr.write(`Opening the hold in your browser, and waiting up to ${WAIT_MINUTES} minutes for your answer.\n`)
  openInBrowser(page.address, (opener) => {
    if (!page.wasOpened())
      giveUp(`No browser could be opened with ${opener}. Set BROWSER to yours, or answer in a terminal.`)
  })
  const timer = setTimeout(giveUp, waitMs, `No answer came in ${WAIT_MINUTES} minutes.`)
  void approvals.allGiven.then(() => page.end(resultPage(question, approvals.tally())))
  await page.closed
  clearTimeout(timer)
  if (failure) throw failure
}
