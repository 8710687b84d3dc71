import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser } from 'playwright'
import { type App, launchChromium, openInBrowser } from '../../tests/support/app.ts'
import { type Figure, timed } from '../figure.ts'
import { fan } from '../load/load.ts'
import { timeTo } from '../load/page.ts'

// Each thing that a user does to a project, once, through the web host, the command line and the window.

const SIZES = [10, 500, 5000]

type Step = (name: string, work: () => unknown) => Promise<void>

/** Half the tasks are leaves, each behind two of the others. */
function planOf(size: number) {
  const half = size / 2
  const tasks = fan(size).map((task, at) =>
    at < half ? task : { ...task, dependsOn: [`t${at - half}`, `t${(at * 7 + 1) % half}`].slice(0, 1 + (at % 2)) },
  )
  return { title: `${size} tasks`, tasks }
}

function folderOfFiles(folder: string, count: number): string {
  mkdirSync(folder)
  for (let at = 0; at < count; at++) writeFileSync(join(folder, `note-${at}.txt`), `Note ${at}. `.repeat(100))
  return folder
}

async function beforeTheRun({ call, scratch }: App, size: number, step: Step): Promise<string> {
  let projectId = ''
  const attachments = [folderOfFiles(join(scratch, 'notes'), size / 5)]
  const options = { attachments, concurrency: 8, budgetUsd: 1000, review: false }
  await step('create, with a file for every fifth task', async () => {
    projectId = (await call('projects.create', { plan: planOf(size), ...options })).id
  })
  await step('preview the run', () => call('projects.resume', { projectId }))
  await step('preview the staffing', () => call('crews.staffing', { projectId }))
  await step('add a task', () => call('tasks.add', { projectId, task: { key: 'extra', instructions: 'Do it.' } }))
  await step('change its dependencies', () => call('tasks.update', { projectId, key: 'extra', dependsOn: ['t0'] }))
  await step('change its text', () => call('tasks.update', { projectId, key: 'extra', instructions: 'Do more.' }))
  await step('remove it', () => call('tasks.remove', { projectId, key: 'extra' }))
  await step('start', () => call('projects.start', { projectId }))
  await step('pause', () => call('projects.pause', { projectId }))
  await step('cancel', () => call('projects.cancel', { projectId }))
  await step('continue', () => call('projects.continue', { projectId }))
  return projectId
}

async function afterTheRun({ call, settled }: App, projectId: string, step: Step): Promise<void> {
  const path = (await call('outputs.list', { projectId }))[0]!.path
  const reads = ['projects.get', 'tasks.list', 'plans.get', 'outputs.list', 'files.list', 'spend.get'] as const
  for (const method of reads) await step(method, () => call(method, { projectId }))
  await step('read a receipt', () => call('outputs.receipt', { projectId, path }))
  await step('search outputs', () => call('outputs.search', { query: 'nowhere' }))
  await step('search the trace', () => call('trace.list', { projectId, search: 'nowhere' }))
  await step("one task's trace", () => call('trace.list', { projectId, taskKey: 't1' }))
  await step('edit an output', () => call('tasks.update', { projectId, key: 't0', output: 'Another.' }))
  await step('rerun what changed, to the end', async () => {
    await call('projects.continue', { projectId, stale: true })
    await settled(projectId)
  })
  await step('duplicate', () => call('projects.duplicate', { projectId }))
  await step('delete', () => call('projects.delete', { projectId }))
  await step('restore', () => call('projects.restore', { projectId }))
}

async function measureSize(browser: Browser, size: number, note: (name: string, ms: number) => void): Promise<void> {
  const app = await openInBrowser(browser, { script: () => 'A finding. '.repeat(80) })
  const through =
    (host: string): Step =>
    async (name, work) =>
      note(`${host}: ${name}`, await timed(work, 1))
  try {
    const { page, muster, settled } = app
    const projectId = await beforeTheRun(app, size, through('Web host'))
    const { status } = await settled(projectId)
    if (status !== 'done') throw new Error(`The run ended as ${status}.`)

    for (const command of [['show', projectId], ['trace', projectId], ['resume', projectId], ['work']]) {
      await through('Command line')(command[0]!, async () => {
        const ended = await muster(...command)
        if (ended.status !== 0) throw new Error(ended.stderr)
      })
    }
    const views = { graph: '.react-flow__node', trace: '[role=log] time', outputs: 'main .prose p', team: 'textarea' }
    for (const [tab, shown] of Object.entries(views)) {
      note(`Window: ${tab}`, (await timeTo(page, `#/project/${projectId}/${tab}`, [shown]))[0]!)
    }
    await timeTo(page, '#/new', ['main'])
    await afterTheRun(app, projectId, through('Web host'))
  } finally {
    await app.close()
  }
}

export async function measure(): Promise<Figure[]> {
  const times = new Map<string, number[]>()
  const browser = await launchChromium()
  try {
    for (const size of SIZES) {
      await measureSize(browser, size, (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]))
    }
  } finally {
    await browser.close()
  }
  return [...times].flatMap(([name, each]) =>
    each.map((value, at) => ({ name: `${name}, ${SIZES[at]} tasks`, value, unit: 'ms' })),
  )
}
