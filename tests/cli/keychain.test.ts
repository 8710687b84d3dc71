import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { testCli } from '../support/cli.ts'
import { tempFolder } from '../support/core.ts'
import { isolatedEnv, startProcess } from '../support/muster-process.ts'
import { onPath } from '../support/programs.ts'
import { writeFiles } from '../support/team-files.ts'

/** A bus that starts no service by itself, so that only the test's own keyring can answer. */
const busConfig = (folder: string) => `<busconfig>
  <listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

async function startKeyring() {
  const HOME = tempFolder()
  writeFiles(HOME, { 'bus.conf': busConfig(HOME) })
  const bus = startProcess(
    ['dbus-daemon', `--config-file=${join(HOME, 'bus.conf')}`, '--nofork', '--print-address'],
    {},
  )
  onTestFinished(bus.kill)
  const env = {
    HOME,
    XDG_DATA_HOME: HOME,
    XDG_RUNTIME_DIR: HOME,
    MUSTER_KEYS: undefined,
    DBUS_SESSION_BUS_ADDRESS: await bus.prints(/^unix:.*(?=\n)/),
  }
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env: isolatedEnv(env),
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  onTestFinished(() => void keyring.kill())
  keyring.stdin.end('a password')
  return env
}

test.runIf(onPath('gnome-keyring-daemon') && onPath('dbus-daemon'))(
  'a key lives in the real keychain, and in no file',
  async () => {
    const { start, server, env } = await testCli()
    const desktop = await startKeyring()
    const call = async (name: string, input: object = {}) =>
      (await start(['call', name, JSON.stringify(input)], desktop).ended).json()
    await expect.poll(async () => (await call('connections.list')).keyStorage, { timeout: 20_000 }).toBe('keychain')

    const { id } = await call('connections.save', { kind: 'compatible', baseUrl: server.url, apiKey: 'sk-in-keychain' })
    const files = readdirSync(env.MUSTER_HOME!, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    )
    expect(
      files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('sk-in-keychain')),
    ).toEqual([])

    const model = { connectionId: id, model: 'gpt-4o-mini' }
    await call('projects.create', {
      model,
      plan: { tasks: [{ key: 'a', instructions: 'Go.' }] },
      start: true,
      review: false,
    })
    expect(server.calls.at(-1)!.headers.authorization).toBe('Bearer sk-in-keychain')
  },
)
