// The built app in a browser or in Electron, on a new data folder and a scripted model. It needs no test runner.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron, type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright'
import { type Reply, unwrap } from '../../src-main/contract/errors.ts'
import type { Call, MethodInput } from '../../src-main/contract/methods.ts'
import { UNDER_WAY } from '../../src-main/contract/projects.ts'
import { inPackage } from '../../src-main/hosts/paths.ts'
import type { Display } from './display.ts'
import { modelEnv, PASSED, type Script, startModelServer } from './model-server.ts'
import { type Env, isolatedEnv, SERVED_URL, startMuster } from './muster-process.ts'
import { findChromium, findElectron } from './programs.ts'

export interface AppOptions {
  script?: Script
  /** More GET routes for the model server. */
  routes?: Record<string, unknown>
  /** False leaves Muster without a model, as on a first run. */
  connected?: boolean
  /** A data folder that outlives the app, to open it again. */
  home?: string
  env?: Env
}

export type App = Awaited<ReturnType<typeof openInBrowser>>
export type DesktopApp = Awaited<ReturnType<typeof openInElectron>>

const agreeable: Script = ({ kind }) => (kind === 'review' ? PASSED : 'Done.')
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-sync']

export const launchChromium = () => chromium.launch({ executablePath: findChromium(), args: OFFLINE })

export async function openInBrowser(browser: Browser, options: AppOptions & { page?: BrowserContextOptions } = {}) {
  const world = await prepare(options)
  const host = startMuster(['serve', '--port', '0'], world.env)
  const url = await host.prints(SERVED_URL)
  const context = await browser.newContext({ viewport: { width: 1320, height: 860 }, ...options.page })
  const page = await context.newPage()
  const faults = watchFaults(page)
  await page.goto(url)

  const { origin, searchParams } = new URL(url)
  const headers = { authorization: `Bearer ${searchParams.get('token')}` }
  const methods = withCalls(async (name, input) => {
    const response = await fetch(`${origin}/api/call/${name}`, { method: 'POST', headers, body: JSON.stringify(input) })
    return (await response.json()) as Reply
  })
  async function close() {
    await context.close()
    await host.kill()
    await world.close()
  }
  return { ...world, ...methods, page, faults, close }
}

export async function openInElectron(display: Display, options: AppOptions & { args?: string[] } = {}) {
  const world = await prepare({ ...options, env: { ...display.env, ...options.env } })
  const electron = await _electron.launch({
    executablePath: findElectron(),
    args: [inPackage('.'), ...(options.args ?? [])],
    env: isolatedEnv(world.env),
    colorScheme: null,
  })
  const child = electron.process()
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve))
  const page = await electron.firstWindow()
  const faults = watchFaults(page)
  await page.waitForURL('muster://app/**')

  const methods = withCalls((name, input) =>
    electron.windows()[0]!.evaluate(([name, input]) => (globalThis as any).muster.call(name, input), [name, input]),
  )
  async function close() {
    // First, so that quitting has no call in flight to wait for.
    await world.server.close()
    await electron.close().catch(() => {})
    await exited
    await world.close()
  }
  return { ...world, ...methods, page, faults, electron, exited, close }
}

async function prepare({ script = agreeable, routes, connected = true, home: kept, env }: AppOptions) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')))
  const home = kept ?? join(scratch, 'home')
  const server = await startModelServer(script, routes)
  const fullEnv: Env = { MUSTER_HOME: home, ...(connected && modelEnv(server.url)), ...env }
  return {
    home,
    /** An empty folder for the test's own files. */
    scratch,
    server,
    env: fullEnv,
    /** Runs the command line on the same data folder. */
    muster: (...args: string[]) => startMuster(args, fullEnv).ended,
    async close() {
      await server.close()
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

function withCalls(send: (name: string, input: unknown) => Promise<Reply>) {
  const call = (async (name, input) => unwrap(await send(name, input))) as Call

  /** Waits until the project has ended or is on hold. */
  async function settled(projectId: string) {
    for (; ; await sleep(25)) {
      const project = await call('projects.get', { projectId })
      if (project.hold || !UNDER_WAY.includes(project.status)) return project
    }
  }

  /** Creates a project and runs it as far as it goes, without review unless asked. */
  async function run(input: MethodInput<'projects.create'>) {
    return settled((await call('projects.create', { start: true, review: false, ...input })).id)
  }
  return { call, settled, run }
}

/** Errors that the page throws and does not catch. */
function watchFaults(page: Page) {
  const faults: string[] = []
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message))
  return faults
}
