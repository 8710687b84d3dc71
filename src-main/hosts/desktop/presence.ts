import { app, Menu, powerSaveBlocker, Tray } from 'electron'
import { count } from '../../contract/format.ts'
import { icon } from './icons.ts'
import type { MainWindow } from './main-window.ts'

/** How Muster shows outside its window: the badge, the tray icon, and a computer that stays awake. */
export class Presence {
  readonly #window: MainWindow
  #tray: Tray | undefined
  #blocker: number | undefined
  #waiting = 0

  /** `stays` tells whether Muster goes to the tray when its window closes, even though nothing runs. */
  constructor(window: MainWindow, stays: () => boolean) {
    this.#window = window
    app.on('window-all-closed', () => {
      // The hidden window that reads web pages also closes while Muster is in the tray.
      if (this.#tray) return
      if (stays() || this.#blocker !== undefined) this.enterTray()
      else if (process.platform !== 'darwin') app.quit()
    })
    app.on('browser-window-created', (_, created) => {
      created.once('show', () => {
        this.#tray?.destroy()
        this.#tray = undefined
        this.#draw()
      })
    })
  }

  setBusy(busy: boolean): void {
    if (busy) this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker)
      this.#blocker = undefined
    }
    this.#draw()
  }

  setWaiting(signals: number): void {
    this.#waiting = signals
    this.#draw()
  }

  enterTray(): void {
    this.#tray = new Tray(icon('tray'))
    this.#tray.on('click', () => this.#window.show())
    this.#draw()
  }

  #draw(): void {
    const waiting = this.#waiting > 0 ? `${count(this.#waiting, 'thing')} waiting for you` : ''
    if (process.platform === 'win32') this.#window.current?.setOverlayIcon(waiting ? icon('waiting') : null, waiting)
    else app.setBadgeCount(this.#waiting)

    if (!this.#tray) return
    const status = waiting || (this.#blocker === undefined ? 'Nothing is running' : 'Working')
    this.#tray.setImage(icon(waiting ? 'tray-waiting' : 'tray'))
    this.#tray.setToolTip(`Muster: ${status}`)
    this.#tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status, enabled: waiting !== '', click: () => this.#window.show({ type: 'command', id: 'work' }) },
        { type: 'separator' },
        { label: 'Open Muster', click: () => this.#window.show() },
        { label: this.#blocker === undefined ? 'Quit' : 'Pause and quit', click: () => app.quit() },
      ]),
    )
  }
}
