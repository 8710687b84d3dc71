import { launchChromium, openInBrowser } from '../../tests/support/app.ts'
import { type Figure, median, timed } from '../figure.ts'
import { timeTo } from '../load/page.ts'

const PROJECTS = 1000
const SIGNALS = 500
const DRAFT = `## Findings\n\n${'- A finding with **a figure** in it.\n'.repeat(40)}`

export async function measure(): Promise<Figure[]> {
  const browser = await launchChromium()
  const { page, call, run, close } = await openInBrowser(browser, { script: () => DRAFT })
  try {
    const url = page.url()
    await page.goto('about:blank')
    for (let number = 0; number < PROJECTS; number++) {
      const plan = { title: `Project ${number}`, tasks: [{ key: 'draft', instructions: 'Write.', gate: 'Good?' }] }
      if (number === SIGNALS - 1) await run({ plan })
      else await call('projects.create', { plan, start: number < SIGNALS })
    }

    const rounds: number[][] = []
    for (let round = 0; round < 5; round++) {
      // A new page each time, so that nothing of Work has been drawn before.
      await page.goto(url)
      await page.getByRole('link', { name: `Work ${PROJECTS}` }).waitFor()
      await page.getByRole('link', { name: `Project ${PROJECTS - 1}` }).waitFor()
      rounds.push(await timeTo(page, '#/work', ['article', 'article .prose li']))
      await page.goto('about:blank')
    }
    const { signals } = await call('work.list', {})
    if (signals.length !== SIGNALS) throw new Error(`${signals.length} Signals are open.`)

    const name = 'Work in the window, 1,000 projects and 500 Signals'
    const time = (index: number) => ({ value: median(rounds.map((round) => round[index]!)), unit: 'ms' })
    return [
      { name: `${name}: open`, ...time(0), atMost: 100 },
      { name: `${name}: with the first output`, ...time(1) },
      { name: `${name}: its list, over HTTP`, value: await timed(() => call('work.list', {})), unit: 'ms' },
    ]
  } finally {
    await close()
    await browser.close()
  }
}
