import { ipcMain } from 'electron'
import { describeIssues, MusterError, type Reply, toErrorShape } from '../../contract/errors.ts'
import { hostMethods } from '../../contract/host.ts'
import type { Engine } from '../../engine.ts'
import { hostHandlers } from './host-methods.ts'
import type { MainWindow } from './main-window.ts'
import { isFromPage } from './shell.ts'

const isHostMethod = (name: string): name is keyof typeof hostMethods => Object.hasOwn(hostMethods, name)

/** The other end of the preload's bridge. */
export function connectPage(engine: Engine, window: MainWindow, log: (error: unknown) => void): void {
  engine.subscribe((events) => window.send(events))
  ipcMain.on('subscribed', (event) => {
    if (isFromPage(event)) window.pageSubscribed()
  })
  ipcMain.handle('call', async (event, name: unknown, input: unknown): Promise<Reply> => {
    try {
      if (event.sender !== window.current?.webContents || !isFromPage(event) || typeof name !== 'string') {
        throw new MusterError('forbidden', "Only Muster's own window may call it.")
      }
      if (!isHostMethod(name)) return await engine.reply(name, input)
      const parsed = hostMethods[name].input.safeParse(input)
      if (!parsed.success) throw new MusterError('invalid', describeIssues(parsed.error))
      return { ok: true, value: await hostHandlers(engine.call, window, window.current)[name](parsed.data as never) }
    } catch (error) {
      log(error)
      return { ok: false, error: toErrorShape(error) }
    }
  })
}
