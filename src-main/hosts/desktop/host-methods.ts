import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { copyFile, realpath, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { app, type BrowserWindow, dialog, shell } from 'electron'
import writeFileAtomic from 'write-file-atomic'
import { archiveName } from '../../contract/data.ts'
import { MusterError } from '../../contract/errors.ts'
import type { hostMethods } from '../../contract/host.ts'
import type { Handlers } from '../../contract/method.ts'
import type { Call } from '../../contract/methods.ts'
import { icon } from './icons.ts'
import type { MainWindow } from './main-window.ts'
import { setMenu } from './menu.ts'
import { isSafeToOpen } from './open-rules.ts'

/** A name that every system takes, and that cannot name another folder. */
const fileName = (name: string): string => name.replace(/[\p{Cc}<>:"/\\|?*]|^\.+/gu, '-')

/** What is dragged out or pasted has to be a file first, and must outlive the gesture. */
const draggedFolder = (): string => join(app.getPath('userData'), 'dragged')

export const clearDraggedFiles = (): void => rmSync(draggedFolder(), { recursive: true, force: true })

function asFile(name: string, content: string | Uint8Array): string {
  mkdirSync(draggedFolder(), { recursive: true })
  const file = join(mkdtempSync(join(draggedFolder(), 'drag-')), fileName(name))
  writeFileSync(file, content)
  return file
}

export function hostHandlers(call: Call, main: MainWindow, window: BrowserWindow): Handlers<typeof hostMethods> {
  const drag = (file: string): void => window.webContents.startDrag({ file, icon: icon('file') })

  async function saveAs(name: string, write: (target: string) => Promise<void>): Promise<void> {
    const defaultPath = join(app.getPath('downloads'), fileName(name))
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath,
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    if (!canceled) await write(filePath)
  }

  return {
    'host.offer': ({ commands }) => setMenu(main, commands),
    async 'host.pick'({ kind }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: kind === 'folder' ? ['openDirectory'] : ['openFile', 'multiSelections'],
      })
      return filePaths
    },
    async 'host.open'(file) {
      // A link is judged by what it leads to.
      const path = await realpath(await call('files.locate', file))
      if (!isSafeToOpen(path, (await stat(path)).mode)) return shell.showItemInFolder(path)
      const failure = await shell.openPath(path)
      if (failure) throw new MusterError('unavailable', `${file.path} could not be opened (${failure}).`, 'Export it.')
    },
    'host.reveal': async (file) => shell.showItemInFolder(await call('files.locate', file)),
    async 'host.export'(file) {
      const path = await call('files.locate', file)
      await saveAs(basename(path), (target) => copyFile(path, target))
    },
    async 'host.exportProject'({ projectId }) {
      const { title } = await call('projects.get', { projectId })
      await saveAs(archiveName(title), (path) => call('projects.export', { projectId, path, replace: true }))
    },
    'host.dragOut': async (file) => drag(await call('files.locate', file)),
    'host.saveText': ({ name, text }) => saveAs(name, (target) => writeFileAtomic(target, text)),
    'host.dragText': ({ name, text }) => drag(asFile(name, text)),
    'host.stash': ({ name, bytes }) => asFile(name, bytes),
  }
}
