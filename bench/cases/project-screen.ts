import { join } from 'node:path'
import type { Browser, Page } from 'playwright'
import { trace } from '../../src-main/projects/trace.ts'
import { openStore } from '../../src-main/store/open.ts'
import { type App, type AppOptions, launchChromium, openInBrowser } from '../../tests/support/app.ts'
import { seededRandom } from '../../tests/support/plans.ts'
import { type Figure, median } from '../figure.ts'
import { timeTo } from '../load/page.ts'

const NODE = '.react-flow__node'
/** One and a half frames at 60 Hz: a longer gap means that a frame was missed. */
const LATE_MS = 25

/** Columns of `width` tasks, each of which waits for up to two in the column before. */
function layered(size: number, width: number) {
  const random = seededRandom(1)
  const earlier = (index: number) => `t${(Math.floor(index / width) - 1) * width + Math.floor(random() * width)}`
  const tasks = Array.from({ length: size }, (_, index) => ({
    key: `t${index}`,
    title: `Task number ${index}`,
    instructions: 'Write it.',
    dependsOn: index < width ? [] : [...new Set([earlier(index), earlier(index)])],
  }))
  return { title: `${size} tasks`, tasks }
}

async function withApp(browser: Browser, options: AppOptions, work: (app: App) => Promise<Figure[]>) {
  const app = await openInBrowser(browser, { ...options, page: { viewport: { width: 1600, height: 900 } } })
  try {
    return await work(app)
  } finally {
    await app.close()
  }
}

/** Watches the page's frames and long tasks during `work`. */
async function smoothness(page: Page, work: () => Promise<unknown>) {
  await page.evaluate(`{
    const seen = (window.seen = { gaps: [], longest: 0 })
    let last
    const frame = (now) => {
      if (last) seen.gaps.push(now - last)
      last = now
      if (window.seen === seen) requestAnimationFrame(frame)
    }
    requestAnimationFrame(frame)
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) seen.longest = Math.max(seen.longest, duration)
    }).observe({ type: 'longtask' })
  }`)
  await work()
  const { gaps, longest } = await page.evaluate<{ gaps: number[]; longest: number }>('window.seen')
  return { onTime: (100 * gaps.filter((gap) => gap < LATE_MS).length) / gaps.length, longest }
}

async function streaming({ page, call, settled }: App): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const tab of ['graph', 'trace']) {
    const plan = layered(200, 40)
    const { id } = await call('projects.create', { plan, concurrency: 32, budgetUsd: 100, review: false })
    await timeTo(page, `#/project/${id}`, [NODE])
    await page.getByRole('application').press('ArrowRight')
    await page.getByRole('region', { name: 'Instructions' }).waitFor()
    await timeTo(page, `#/project/${id}/${tab}`, ['main'])
    const { onTime, longest } = await smoothness(page, async () => {
      await call('projects.start', { projectId: id })
      const { status } = await settled(id)
      if (status !== 'done') throw new Error(`The run ended as ${status}.`)
    })
    await timeTo(page, '#/new', ['main'])
    const name = `Window, 32 streams on 200 tasks, ${tab}`
    figures.push(
      { name: `${name}: frames on time`, value: onTime, unit: '%', atLeast: 95 },
      { name: `${name}: longest task (0 if none reached 50 ms)`, value: longest, unit: 'ms', atMost: 50 },
    )
  }
  return figures
}

async function opening({ page, call, home }: App): Promise<Figure[]> {
  const { id } = await call('projects.create', { plan: layered(1000, 25) })
  const store = await openStore(join(home, 'muster.db'))
  store.write(() => {
    for (let index = 0; index < 100_000; index++) {
      const line = { text: `Read inputs/${index >> 1}.pdf`, taskKey: `t${index % 1000}`, callKey: `${index >> 1}` }
      trace(store, id, { ...line, type: index % 2 ? 'tool.result' : 'tool.call', detail: 'Some words. '.repeat(20) })
    }
  })
  store.sqlite.close()

  const rounds: number[][] = []
  for (let round = 0; round < 5; round++) {
    // A new page each time, which then gets the moment that a person takes to reach for a project.
    await timeTo(page, '#/new', ['main'])
    await page.reload()
    await page.locator('main').waitFor()
    await page.waitForTimeout(500)
    const graph = await timeTo(page, `#/project/${id}`, ['[aria-label="Show as a list"]', NODE])
    rounds.push([...graph, ...(await timeTo(page, `#/project/${id}/trace`, ['[role=log] time']))])
  }
  const time = (index: number) => ({ value: median(rounds.map((round) => round[index]!)), unit: 'ms' })
  const name = 'Project of 1,000 tasks and 100,000 trace events'
  return [
    { name: `${name}: usable`, ...time(0), atMost: 300 },
    { name: `${name}: laid out`, ...time(1), atMost: 1000 },
    { name: `${name}: trace shown`, ...time(2), atMost: 300 },
  ]
}

async function largest({ page, call }: App): Promise<Figure[]> {
  const { id } = await call('projects.create', { plan: layered(10_000, 100) })
  let laidOut = 0
  const { longest } = await smoothness(page, async () => {
    laidOut = (await timeTo(page, `#/project/${id}`, [NODE]))[0]!
    await page.getByRole('application').press('ArrowRight')
    await page.getByRole('button', { name: 'Show the whole graph' }).click()
    await page.getByRole('button', { name: 'Show as a list' }).click()
    await page.getByRole('option').first().waitFor()
  })
  return [
    { name: 'Project of 10,000 tasks: laid out', value: laidOut, unit: 'ms' },
    { name: 'Project of 10,000 tasks: longest task while exploring', value: longest, unit: 'ms', atMost: 250 },
  ]
}

export async function measure(): Promise<Figure[]> {
  const browser = await launchChromium()
  const script = () => ({ text: 'A few more words. '.repeat(100), chunks: 100, chunkDelayMs: 20 })
  try {
    return [
      ...(await withApp(browser, { script }, streaming)),
      ...(await withApp(browser, {}, opening)),
      ...(await withApp(browser, {}, largest)),
    ]
  } finally {
    await browser.close()
  }
}
