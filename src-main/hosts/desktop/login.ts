import { mkdir, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { app } from 'electron'

const HIDDEN = 'hidden'

/** A start at login opens no window. macOS passes no arguments to a login item, and tells it this way instead. */
export const startedAtLogin = (): boolean =>
  app.commandLine.hasSwitch(HIDDEN) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)

export async function setStartAtLogin(isOn: boolean, home: string): Promise<void> {
  // An AppImage runs from another temporary folder each time.
  const path = process.env.APPIMAGE ?? process.execPath
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), `--${HIDDEN}`, `--home=${home}`]
  if (process.platform !== 'linux')
    return app.setLoginItemSettings({ openAtLogin: isOn, path, args: args.map((word) => `"${word}"`) })

  // Electron has no login items on Linux, where desktops read this folder.
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'muster.desktop')
  if (!isOn) return rm(file, { force: true })
  await mkdir(dirname(file), { recursive: true })
  await writeFile(
    file,
    `[Desktop Entry]\nType=Application\nName=Muster\nExec=${[path, ...args].map(quote).join(' ')}\n`,
  )
}

/** A desktop entry escapes a word twice: as an argument, and then as a value. */
function quote(word: string): string {
  const argument = `"${word.replaceAll(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`
  return argument.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')
}
