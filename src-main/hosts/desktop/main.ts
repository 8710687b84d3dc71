import { join, resolve } from 'node:path'
import { app, dialog, nativeTheme, Notification, shell } from 'electron'
import { explain, toErrorShape } from '../../contract/errors.ts'
import type { Topic } from '../../contract/events.ts'
import { type Engine, openEngine } from '../../engine.ts'
import { logCrashes, logError } from '../../store/log.ts'
import { dataFolder } from '../paths.ts'
import { clearDraggedFiles } from './host-methods.ts'
import { connectPage } from './ipc.ts'
import { setStartAtLogin, startedAtLogin } from './login.ts'
import { MainWindow } from './main-window.ts'
import { installMenus } from './menu.ts'
import { type Desktop, Notifier } from './notifier.ts'
import { renderPage } from './page-reader.ts'
import { Presence } from './presence.ts'
import { prepareShell, startShell } from './shell.ts'

/** The same as `appId` in electron-builder.yml. Windows shows no notification without it. */
const APP_ID = 'app.muster.desktop'
/** Calls in flight are paid for, so they get this long to finish. Quitting again cuts it short. */
const QUIT_GRACE_MS = 30_000

// A start at login has none of the shell's variables.
const home = app.commandLine.getSwitchValue('home') || dataFolder(process.env)
logCrashes(home)
const log = (error: unknown): void => logError(home, 'desktop', error)
// Chromium's own files, and the lock that makes one instance per data folder.
app.setPath('userData', join(home, 'window'))

if (app.requestSingleInstanceLock()) {
  prepareShell()
  const window = new MainWindow()
  const started = app.whenReady().then(() => start(window))
  started.catch(explainFailure)

  const bringUp = (paths: string[]): void => {
    const event = paths.length > 0 ? ({ type: 'open.files', paths } as const) : undefined
    started.then(() => window.show(event)).catch(() => {})
  }
  started.then(
    (presence) => (startedAtLogin() ? presence.enterTray() : bringUp(presetFiles(process.argv, process.cwd()))),
    () => {},
  )
  app.on('second-instance', (_, argv, folder) => bringUp(presetFiles(argv, folder)))
  app.on('activate', () => bringUp([]))
  app.on('open-file', (event, path) => {
    event.preventDefault()
    bringUp([path])
  })
} else app.quit()

function presetFiles(argv: string[], folder: string): string[] {
  return argv.filter((word) => /^[^-].*\.json$/i.test(word)).map((path) => resolve(folder, path))
}

async function start(window: MainWindow): Promise<Presence> {
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  startShell()
  clearDraggedFiles()
  const engine = await openEngine({ home, env: process.env, runs: 'all', renderPage })
  const { call } = engine
  pauseOnQuit(engine)
  connectPage(engine, window, log)
  installMenus(window)

  let startsAtLogin = false
  let hasRoutines = false
  const presence = new Presence(window, () => startsAtLogin || hasRoutines)
  engine.onBusy((busy) => presence.setBusy(busy))
  const desktop: Desktop = {
    platform: process.platform,
    notice: (options) => new Notification(options),
    open: (event) => window.show(event),
    isInFront: () => window.current?.isFocused() ?? false,
    call,
  }
  const notifier = new Notifier(desktop, await call('signals.list', {}))
  engine.subscribe(
    (events) => {
      for (const event of events) if (event.type === 'project.updated') notifier.projectChanged(event.project)
    },
    ['project.updated'],
  )

  await follow(engine, 'signals', async () => {
    const open = await call('signals.list', {})
    notifier.update(open)
    presence.setWaiting(open.length)
  })
  await follow(engine, 'routines', async () => {
    const routines = await call('routines.list', {})
    notifier.routinesChanged(routines)
    hasRoutines = routines.some(({ paused }) => !paused)
  })
  await follow(engine, 'settings', async () => {
    const { theme, startAtLogin } = await call('settings.get', {})
    nativeTheme.themeSource = theme
    if (startAtLogin === startsAtLogin) return
    // It is also set at each start, because the app may have moved.
    startsAtLogin = startAtLogin
    await setStartAtLogin(startAtLogin, home).catch(log)
  })
  return presence
}

/** Runs `load` now, and again whenever the topic changes. */
function follow(engine: Engine, topic: Topic, load: () => Promise<void>): Promise<void> {
  engine.subscribe(
    (events) => {
      if (events.some((event) => event.type === 'changed' && event.topic === topic)) load().catch(log)
    },
    ['changed'],
  )
  return load()
}

function pauseOnQuit(engine: Engine): void {
  let state: 'running' | 'pausing' | 'paused' = 'running'
  app.on('will-quit', (event) => {
    if (state === 'paused') return
    event.preventDefault()
    const graceMs = state === 'running' ? QUIT_GRACE_MS : 0
    state = 'pausing'
    // A new launch must not be handed to an app that is on its way out.
    app.releaseSingleInstanceLock()
    void engine
      .close({ graceMs })
      .catch(log)
      .then(() => {
        state = 'paused'
        // Electron ignores a quit that is asked for while it still handles this one.
        setImmediate(() => app.quit())
      })
  })
}

async function explainFailure(error: unknown): Promise<void> {
  log(error)
  console.error(explain(error))
  const { message, next = '' } = toErrorShape(error)
  const { response } = await dialog.showMessageBox({
    type: 'error',
    title: 'Muster',
    message: 'Muster cannot start.',
    detail: `${message}\n\n${next}`.trim(),
    buttons: ['Quit', 'Show the data folder'],
  })
  if (response === 1) await shell.openPath(home)
  app.exit(1)
}
