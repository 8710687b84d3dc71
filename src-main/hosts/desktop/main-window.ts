import { BrowserWindow, nativeTheme } from 'electron'
import type { EngineEvent } from '../../contract/events.ts'
import type { HostEvent } from '../../contract/host.ts'
import { inPackage } from '../paths.ts'
import { icon } from './icons.ts'
import { PAGE_URL } from './shell.ts'
import { lastPlace, rememberPlace } from './window-place.ts'

/** The one window, which can be closed and opened again while the app lives on. */
export class MainWindow {
  #window: BrowserWindow | undefined
  /** What the page must hear once it listens. Undefined while it does. */
  #held: HostEvent[] | undefined = []

  get current(): BrowserWindow | undefined {
    return this.#window
  }

  /** Brings the window to the front, opening it if need be, and tells the page of `event`. */
  show(event?: HostEvent): void {
    if (this.#window) {
      if (this.#window.isMinimized()) this.#window.restore()
      this.#window.show()
    } else this.#window = this.#open()
    if (!event) return
    if (this.#held) this.#held.push(event)
    else this.send([event])
  }

  /** Without a page these are dropped, since a new page starts from a snapshot. */
  send(events: (EngineEvent | HostEvent)[]): void {
    this.#window?.webContents.send('events', events)
  }

  pageSubscribed(): void {
    if (this.#held?.length) this.send(this.#held)
    this.#held = undefined
  }

  #open(): BrowserWindow {
    const { maximized, ...bounds } = lastPlace()
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 900,
      minHeight: 560,
      title: 'Muster',
      icon: icon('icon'),
      show: false,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#141417' : '#ffffff',
      webPreferences: { preload: inPackage('out/preload/index.cjs'), contextIsolation: true, sandbox: true },
    })
    window.once('ready-to-show', () => {
      if (maximized) window.maximize()
      window.show()
    })
    window.on('close', () => rememberPlace(window))
    window.on('closed', () => {
      this.#window = undefined
      this.#held ??= []
    })
    window.webContents.on('did-navigate', () => (this.#held ??= []))
    // The work goes on in this process, so a page that died only has to load again.
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason === 'crashed' || reason === 'oom' || reason === 'killed') window.reload()
    })
    window.loadURL(PAGE_URL).catch(console.error)
    return window
  }
}
