import { readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Temporal } from 'temporal-polyfill'
import { expect, onTestFinished, test } from 'vitest'
import { type Reply, unwrap } from '../src-main/contract/errors.ts'
import type { Call } from '../src-main/contract/methods.ts'
import { tempFolder } from './support/core.ts'
import { modelEnv, startModelServer } from './support/model-server.ts'
import { BUILT_MUSTER, SERVED_URL, startProcess } from './support/muster-process.ts'

const ZONE = 'Europe/Berlin'
const MINUTE = 60_000
// On Sundays at 2:30, which the clocks skip on 30 March 2031 and repeat on 26 October.
const SUNDAYS = Array.from({ length: 52 }, (_, weeks) => Temporal.PlainDateTime.from('2031-01-05T02:30').add({ weeks }))

test('a year of a weekly routine, with sleep, kills, two processes and both clock changes, runs each week once', async () => {
  const [home, out, clock] = [tempFolder(), tempFolder(), join(tempFolder(), 'clock')]
  function setClock(at: number) {
    writeFileSync(`${clock}.next`, String(at - Date.now()))
    renameSync(`${clock}.next`, clock)
  }
  let onCall: (() => Promise<unknown>) | undefined
  const server = await startModelServer(async () => {
    const strike = onCall
    onCall = undefined
    await strike?.()
    return { text: 'A report.', usage: { input: 100_000, output: 0 } }
  })
  onTestFinished(() => server.close())

  async function serve() {
    const preload = ['--import', new URL('support/shifted-clock.ts', import.meta.url).href]
    const env = { MUSTER_HOME: home, TZ: ZONE, CLOCK_FILE: clock, ...modelEnv(server.url) }
    const host = startProcess([process.execPath, ...preload, BUILT_MUSTER, 'serve', '--port', '0'], env)
    onTestFinished(host.kill)
    const { origin, searchParams } = new URL(await host.prints(SERVED_URL))
    const headers = { authorization: `Bearer ${searchParams.get('token')}` }
    const call = (async (name, input) => {
      const reply = await fetch(`${origin}/api/call/${name}`, { method: 'POST', headers, body: JSON.stringify(input) })
      return unwrap((await reply.json()) as Reply)
    }) as Call
    return { call, kill: host.kill }
  }
  setClock(Date.parse('2031-01-01T12:00Z'))
  let hosts = await Promise.all([serve(), serve()])
  async function killAndRestart() {
    await Promise.all(hosts.map((host) => host.kill()))
    hosts = await Promise.all([serve(), serve()])
  }
  /** Both look at once, as well as by their own timers. One that is being killed gives no answer. */
  const look = () => Promise.allSettled(hosts.map((host) => host.call('routines.runDue', {})))
  const routine = async () => (await hosts[0].call('routines.list', {}))[0]!

  const plan = { title: 'Weekly', tasks: [{ key: 'a', instructions: 'Report.', output: 'report.md' }] }
  const { id: projectId } = await hosts[0].call('projects.create', { plan, review: false, start: false })
  const budgets = { budgetUsd: 0.4, monthlyBudgetUsd: 0.7 }
  await hosts[0].call('routines.add', { projectId, schedule: 'every Sunday at 2:30', out, ...budgets })

  const days: string[] = []
  for (const [week, sunday] of SUNDAYS.entries()) {
    const dueAt = sunday.toZonedDateTime(ZONE).epochMilliseconds
    const before = await routine()
    expect(before.next[0]).toBe(dueAt)
    setClock(dueAt - 10 * MINUTE)
    await look()
    expect((await routine()).lastRun?.id).toBe(before.lastRun?.id)

    // Every fifth week the computer sleeps through the time, and wakes on Tuesday.
    const late = week % 5 === 3 ? 2 : 0
    days.push(sunday.add({ days: late }).toPlainDate().toString())
    const restarted = Promise.withResolvers<void>()
    const killedInCall = week === 12 || week === 30
    if (killedInCall) onCall = () => killAndRestart().then(restarted.resolve)
    setClock(dueAt + late * 1440 * MINUTE)
    const looking = look()
    if (killedInCall) await restarted.promise
    // This kill lands while the run is being made or has just begun.
    if (week === 42) await sleep(10).then(killAndRestart)
    await looking

    const told = async () => (await look(), await routine())
    await expect
      .poll(async () => (await told()).news)
      .toSatisfy((news) => news?.kind === 'ready' && news.id !== before.news?.id)
    expect((await routine()).spentThisMonthUsd).toBeLessThanOrEqual(budgets.monthlyBudgetUsd)
    // The repeated hour must bring no second run.
    if (week === 42) setClock(dueAt + 61 * MINUTE)
    await look()
  }

  const runs = (await hosts[1].call('projects.list', {})).filter(({ id }) => id !== projectId)
  expect(runs.map(({ status }) => status)).toEqual(Array(52).fill('done'))
  const copies = (readdirSync(out, { recursive: true }) as string[]).filter((path) => path.endsWith('.md')).sort()
  expect(copies.map((path) => path.slice(0, 10))).toEqual(days)
  // Only a call that a kill cut off is made twice.
  expect(server.calls.length).toBeLessThanOrEqual(52 + 3)
}, 180_000)
