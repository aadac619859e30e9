// What runs in the browser. Neither script holds any text of the repository.

/** Keeps the ticks over a reload, sends the answer once, and shows how the question ended. */
export const PAGE_SCRIPT = `
const address = location.pathname
const form = document.querySelector('form')
const ending = document.querySelector('#ending')
const ticks = [...document.querySelectorAll('[name=group]')]
const folds = [...document.querySelectorAll('section > details')]
const saved = JSON.parse(sessionStorage.getItem(address) ?? '{}')

function save(more) {
  sessionStorage.setItem(address, JSON.stringify(Object.assign(saved, more)))
}

function showEnding(isShown) {
  ending.hidden = !isShown
  if (form) form.hidden = isShown
}

function end(html) {
  save({ ending: html })
  const page = new DOMParser().parseFromString(html, 'text/html')
  document.title = page.title
  ending.replaceChildren(...page.querySelector('#ending').childNodes)
  showEnding(true)
  ending.focus()
}

function countTicks() {
  const ticked = ticks.filter((tick) => tick.checked).map((tick) => tick.value)
  save({ ticked })
  form.elements.tally.value = ticked.length + ' of ' + ticks.length + ' ticked'
  form.elements.tickAll.textContent = ticked.length === ticks.length ? 'Untick all' : 'Tick all'
}

function nameFoldButton() {
  form.elements.unfoldAll.textContent = folds.every((fold) => fold.open) ? 'Fold all' : 'Unfold all'
}

function switchAll(elements, state) {
  const isOn = !elements.every((element) => element[state])
  for (const element of elements) element[state] = isOn
}

async function answer(event) {
  event.preventDefault()
  if (event.submitter.value === 'ticked' && saved.ticked.length === 0) {
    form.elements.tally.value = 'Tick at least one group first'
    return
  }
  const body = new URLSearchParams(new FormData(form, event.submitter))
  form.inert = true
  const response = await fetch(address, { method: 'POST', body }).catch(() => undefined)
  form.inert = false
  if (response?.ok) end(await response.text())
  else showEnding(true)
}

function ask() {
  for (const tick of ticks) tick.checked = saved.ticked?.includes(tick.value)
  countTicks()
  form.onchange = countTicks
  form.onsubmit = answer
  form.elements.tickAll.onclick = () => {
    switchAll(ticks, 'checked')
    countTicks()
  }
  form.elements.unfoldAll.onclick = () => switchAll(folds, 'open')
  form.addEventListener('toggle', nameFoldButton, true)
  document.onkeydown = (event) => {
    if (event.key === 'Escape') form.querySelector('button.main').focus()
    // A browser would press the form's first button.
    if (event.key === 'Enter' && ticks.includes(event.target)) event.preventDefault()
  }

  const news = new EventSource(address + '/ending')
  news.onopen = () => saved.ending || showEnding(false)
  news.onerror = () => showEnding(true)
  news.onmessage = ({ data }) => {
    news.close()
    end(JSON.parse(data))
  }
  navigator.serviceWorker?.register(address + '.js', { scope: address })
}

if (saved.ending) end(saved.ending)
else if (form) ask()
`

/** The command ends with the answer, and its server with it. From then on this service worker answers Reload and Back. */
export function workerScript(expiredPage: string, headers: Record<string, string>): string {
  return `
const expired = () => new Response(${JSON.stringify(expiredPage)}, ${JSON.stringify({ headers })})
onfetch = (event) => {
  if (event.request.mode === 'navigate') event.respondWith(fetch(event.request).catch(expired))
}
`
}
