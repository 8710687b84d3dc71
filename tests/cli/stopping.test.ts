import { execFileSync } from 'node:child_process'
import { copyFileSync, existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { tempFolder } from '../support/core.ts'
import { BUILT_MUSTER, startProcess } from '../support/muster-process.ts'

/** A run of two tasks, whose first call is answered only at `reply`. */
async function heldRun() {
  const { promise: replied, resolve: reply } = Promise.withResolvers<string>()
  const { promise: called, resolve: call } = Promise.withResolvers<void>()
  const cli = await testCli(() => (call(), replied))
  const args = [...cli.plan(task('first'), task('second', { dependsOn: ['first'] })), '--json']
  return { ...cli, args, called, reply }
}

test('cancel from another process ends a run with 1', async () => {
  const { start, muster, args, called } = await heldRun()
  const run = start(args)
  await called
  const [{ id }] = (await muster('list', '--json')).json()
  expect(await muster('continue', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('already running') })
  expect((await muster('cancel', id, '--json')).json().status).toBe('cancelled')
  expect((await run.ended).status).toBe(1)
})

// Windows has no way to send Ctrl-C to a child.
describe.runIf(process.platform !== 'win32')('Ctrl-C', () => {
  test('lets the call in flight finish, and it is not paid for again', async () => {
    const { start, muster, server, args, called, reply } = await heldRun()
    const run = start(args)
    await called
    run.child.kill('SIGINT')
    await run.prints(/Pausing/)
    reply('Finished in time.')
    const paused = await run.ended
    expect(paused.status).toBe(3)
    expect(paused.json().hold).toBe('paused')
    expect((await muster('continue', paused.json().id)).status).toBe(0)
    expect(server.calls.map((call) => call.task)).toEqual(['first', 'second'])
  })

  test('a second time stops the call in flight', async () => {
    const { start, args, called } = await heldRun()
    const run = start(args)
    await called
    run.child.kill('SIGINT')
    await run.prints(/Pausing/)
    run.child.kill('SIGINT')
    expect((await run.ended).json().hold).toBe('paused')
  })
})

const oldNode = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'node'))
  .filter(existsSync)
  .find((node) => Number.parseInt(execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' })) < 24)

describe.runIf(oldNode)('started by an older Node', () => {
  async function launched() {
    const held = await heldRun()
    const run = startProcess([oldNode!, BUILT_MUSTER, ...held.args], held.env, { cwd: held.cwd, detached: true })
    onTestFinished(run.kill)
    await held.called
    return { ...held, run }
  }

  test('a Ctrl-C that reaches both processes counts once', async () => {
    const { run, reply } = await launched()
    process.kill(-run.child.pid!, 'SIGINT')
    await run.prints(/Pausing/)
    reply('Finished in time.')
    const { status, json } = await run.ended
    expect(status).toBe(3)
    expect(json().costEstimated).toBe(false)
  })

  test('killing the command kills the run', async () => {
    const { run, muster } = await launched()
    await run.kill()
    await expect.poll(async () => (await muster('list', '--json')).json()[0].status).toBe('failed')
  })

  test('without the node package, it says what it needs', async () => {
    const launcher = join(tempFolder(), 'muster.mjs')
    copyFileSync(BUILT_MUSTER, launcher)
    const { status, stderr } = await startProcess([oldNode!, launcher, 'list'], { NODE_PATH: undefined }).ended
    expect(status).toBe(1)
    expect(stderr).toMatch(/^Muster needs Node 24 or later, and this is Node \d+/)
  })
})
