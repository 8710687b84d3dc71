import { app, Menu, type MenuItemConstructorOptions as Item, type WebContents } from 'electron'
import { type Command, COMMANDS } from '../../contract/commands.ts'
import type { MainWindow } from './main-window.ts'

const separator: Item = { type: 'separator' }
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

type Offered = Omit<Command, 'menu'>

export function installMenus(window: MainWindow): void {
  setMenu(window, COMMANDS)
  app.on('window-all-closed', () => setMenu(window, COMMANDS))
  app.on('web-contents-created', (_, contents) => offerEditMenu(contents))
}

/** The command table and the commands of the view that is shown, among what each system expects in a menu. */
export function setMenu(window: MainWindow, offered: readonly Offered[]): void {
  const isMac = process.platform === 'darwin'
  const item = ({ id, label, keys }: Offered): Item => ({
    id,
    label,
    accelerator: keys?.replace('Mod', 'CommandOrControl'),
    enabled: offered.some((command) => command.id === id),
    click: () => window.show({ type: 'command', id }),
  })
  const commands = (menu: Command['menu']): Item[] => COMMANDS.filter((command) => command.menu === menu).map(item)
  const ofView = offered.filter(({ id }) => !COMMANDS.some((command) => command.id === id))

  const zoom = roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen')
  const forDevelopers = app.isPackaged ? [] : [separator, ...roles('reload', 'toggleDevTools')]
  const template: (Item | false)[] = [
    isMac && { role: 'appMenu' },
    { label: 'File', submenu: [...commands('File'), separator, ...(isMac ? roles('close') : roles('close', 'quit'))] },
    { role: 'editMenu' },
    { label: 'View', submenu: [...commands('View'), separator, ...zoom, ...forDevelopers] },
    { label: 'Actions', submenu: ofView.map(item) },
    isMac && { role: 'windowMenu' },
    { role: 'help', submenu: [...commands('Help'), ...(isMac ? [] : roles('about'))] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template.filter((item) => item !== false)))
}

/** Electron has no context menu of its own, not even in a text field. */
function offerEditMenu(contents: WebContents): void {
  contents.on('context-menu', (_, { isEditable, selectionText }) => {
    if (isEditable) Menu.buildFromTemplate(roles('cut', 'copy', 'paste', 'selectAll')).popup()
    else if (selectionText) Menu.buildFromTemplate(roles('copy')).popup()
  })
}
