import { execFileSync } from 'node:child_process'
import { type Env, isolatedEnv, startProcess } from './muster-process.ts'
import { onPath } from './programs.ts'

export type Display = Awaited<ReturnType<typeof startDisplay>>

export const canShowWindows = () => process.platform !== 'linux' || Boolean(onPath('Xvfb') ?? process.env.DISPLAY)
export const canSeeNotifications = () => ['Xvfb', 'dbus-daemon', 'dunst'].every((name) => onPath(name))

/** On Linux, a screen, a message bus and a notification server of the tests' own, as far as they are installed. */
export async function startDisplay() {
  const env: Env = {}
  const started: ReturnType<typeof startProcess>[] = []
  function start(command: string[], ready: RegExp) {
    started.unshift(startProcess(command, env))
    return started[0]!.prints(ready)
  }

  if (process.platform === 'linux' && onPath('Xvfb')) {
    env.DISPLAY = `:${await start(['Xvfb', '-displayfd', '1', '-screen', '0', '1600x1000x24'], /^\d+(?=\n)/)}`
    Object.assign(env, { WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: 'x11' })
  }
  if (canSeeNotifications()) {
    // The bus starts dunst at the first notification, and takes it along when it ends.
    const command = ['dbus-daemon', '--session', '--nofork', '--print-address']
    env.DBUS_SESSION_BUS_ADDRESS = await start(command, /^unix:.*(?=\n)/)
  }

  return {
    env,
    /** `dunstctl('count', 'displayed')` counts the notifications, and `dunstctl('action', '0')` clicks the newest. */
    dunstctl: (...args: string[]) => execFileSync('dunstctl', args, { env: isolatedEnv(env), encoding: 'utf8' }).trim(),
    async close() {
      for (const { child, ended } of started) {
        child.kill()
        await ended
      }
    },
  }
}
