import { app, Menu, type MenuItemConstructorOptions as Item, type WebContents } from 'electron'
import { type Command, COMMANDS } from '../../contract/commands.ts'
import type { MainWindow } from './main-window.ts'

const separator: Item = { type: 'separator' }
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

/** The native menu: the command table, among what each system expects to find there. */
export function installMenu(window: MainWindow): void {
  const isMac = process.platform === 'darwin'
  const commands = (menu: Command['menu']): Item[] =>
    (COMMANDS as readonly Command[])
      .filter((command) => command.menu === menu)
      .map(({ id, label, keys }) => ({
        id,
        label,
        accelerator: keys?.replace('Mod', 'CommandOrControl'),
        click: () => window.show({ type: 'command', id }),
      }))

  const zoom = roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen')
  const forDevelopers = app.isPackaged ? [] : [separator, ...roles('reload', 'toggleDevTools')]
  const template: (Item | false)[] = [
    isMac && { role: 'appMenu' },
    { label: 'File', submenu: [...commands('File'), separator, ...(isMac ? roles('close') : roles('close', 'quit'))] },
    { role: 'editMenu' },
    commands('Project').length > 0 && { label: 'Project', submenu: commands('Project') },
    { label: 'View', submenu: [...commands('View'), separator, ...zoom, ...forDevelopers] },
    isMac && { role: 'windowMenu' },
    { role: 'help', submenu: [...commands('Help'), ...(isMac ? [] : roles('about'))] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template.filter((item) => item !== false)))
  app.on('web-contents-created', (_, contents) => offerEditMenu(contents))
}

/** Electron has no context menu of its own, not even in a text field. */
function offerEditMenu(contents: WebContents): void {
  contents.on('context-menu', (_, { isEditable, selectionText }) => {
    if (isEditable) Menu.buildFromTemplate(roles('cut', 'copy', 'paste', 'selectAll')).popup()
    else if (selectionText) Menu.buildFromTemplate(roles('copy')).popup()
  })
}
