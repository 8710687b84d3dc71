import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { hasSandbox, processesWith } from '../../../tests/support/repo.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { testServer, testTools } from '../../../tests/support/tools.ts'
import { addGrant } from '../../signals/grants.ts'
import { toolchainFolders, toolEnvironment } from './environment.ts'
import type { Sandbox } from './sandbox.ts'
import { shell } from './shell.ts'

/** A command that never ends, with a child of its own, both marked so that they can be found. */
const lingering = (mark: string) => `(exec -a ${mark} sleep 500) & touch work/started; wait`

describe.skipIf(!hasSandbox)('in the sandbox', () => {
  test('a command works in the project and reaches nothing else', async () => {
    const { run, env, put, read, root, home, workspace, projectId } = await testTools(
      {},
      { OPENAI_API_KEY: 'sk-secret' },
    )
    const [outside, server] = [tempFolder(), await testServer((_, response) => void response.end('secret'))]
    writeFiles(env.HOME!, { 'diary.txt': 'secret' })
    writeFiles(home, { 'keys/one': 'secret' })
    const otherDisk = writeFiles(tempFolder(), { 'tax.txt': 'secret' })
    symlinkSync(otherDisk, join(env.HOME!, 'Documents'))
    put({ 'inputs/a.txt': 'input' })
    const command = [
      `cat ${env.HOME}/diary.txt ${home}/keys/one ${env.HOME}/Documents/tax.txt ${otherDisk}/tax.txt`,
      'env',
      `echo x > ${outside}/x`,
      'echo x > inputs/a.txt',
      `curl -s -m 20 ${server.url}; curl -s -m 20 --noproxy '' ${server.url}`,
      'cp inputs/a.txt copy.txt && touch ~/cached "$TMPDIR/t" && echo finished',
    ].join('\n')
    const { text } = await run('shell', { command }, { taskKey: 'leaf' })
    expect(text).toMatch(/finished\n\[Exit code 0\.\]$/)
    expect(text).not.toContain('secret')
    expect([readdirSync(outside), server.requests, read('inputs/a.txt')]).toEqual([[], [], 'input'])
    expect(readdirSync(root)).toEqual(['copy.txt', 'inputs', 'work'])
    expect(workspace.writtenBy(projectId, 'leaf')).toEqual(['copy.txt'])

    await run('shell', { command: 'touch top.txt work/ok.txt' }, { writes: 'scratch' })
    expect([existsSync(join(root, 'top.txt')), read('work/ok.txt')]).toEqual([false, ''])
  })

  test('one remembered approval opens named folders, read only, and named hosts', async () => {
    const { run, approval, env, store, projectId, home } = await testTools()
    const server = await testServer((_, response) => void response.end('served'))
    const kit = writeFiles(join(env.HOME!, 'kit'), { tool: 'toolchain' })
    const wanted = { command: 'true', folders: ['~/kit'], hosts: [server.url] }
    const request = (await approval('shell', wanted))!
    expect(request).toMatchObject({
      always: true,
      question: `Run this command in the sandbox, reading ~/kit and reaching 127.0.0.1:${server.port}?`,
    })
    for (const folder of ['~', '/', home])
      await expect(approval('shell', { command: 'true', folders: [folder] })).rejects.toMatchObject({
        code: 'forbidden',
      })

    store.write(() => addGrant(store, projectId, request.grant!))
    expect(await approval('shell', { command: 'ls' })).toMatchObject({
      always: false,
      grant: { key: request.grant!.key },
    })
    const { text } = await run('shell', { command: `cat ${kit}/tool; curl -s -m 20 ${server.url}; touch ${kit}/new` })
    expect(text).toContain('toolchainserved')
    expect(readdirSync(kit)).toEqual(['tool'])
  })

  test('scripts can write to /dev/stderr, and both streams keep their order', async () => {
    const { run } = await testTools()
    await run('shell', { command: 'echo "echo from the cache" > ~/.bashrc' })
    const command = 'echo 1; echo 2 > /dev/stderr; echo 3 > /dev/stdout; echo 4 >&2; exit 5'
    expect((await run('shell', { command })).text).toBe('1\n2\n3\n4\n[Exit code 5.]')
  })

  test('a command that hangs or floods is stopped', async () => {
    const { run } = await testTools()
    expect(await run('shell', { command: 'sleep 500', seconds: 1 })).toEqual({
      text: expect.stringContaining('stopped after 1 second'),
      failed: true,
    })
    const { text } = await run('shell', { command: 'yes flood' })
    expect(text).toMatch(/^flood\n[^]*characters left out[^]*flooded its output/)
    expect(text.length).toBeLessThanOrEqual(10_000)
  })

  test.each(['stop', 'quit'])('%s leaves no process behind', async (how) => {
    const { run, toolbox, root, projectId } = await testTools()
    const stopper = new AbortController()
    const result = run('shell', { command: lingering(`mark-${projectId}`) }, { abort: stopper.signal })
    await expect.poll(() => existsSync(join(root, 'work/started'))).toBe(true)
    expect(processesWith(`mark-${projectId}`)).not.toEqual([])
    if (how === 'stop') stopper.abort()
    else await toolbox.feature.close?.()
    expect((await result).failed).toBe(true)
    await expect.poll(() => processesWith(`mark-${projectId}`)).toEqual([])
  })
})

test.runIf(process.platform === 'linux')(
  'without a sandbox, a command always asks, says why, and runs only then',
  async () => {
    const broken = writeFiles(tempFolder(), { bwrap: '#!/bin/sh\necho "no namespaces" >&2; exit 1' })
    chmodSync(join(broken, 'bwrap'), 0o755)
    const { run, approval, projectId } = await testTools(
      {},
      { PATH: `${broken}:${process.env.PATH}`, OPENAI_API_KEY: 'sk-secret' },
    )
    const input = { command: `(exec -a mark-${projectId} sleep 500) & echo "ran $OPENAI_API_KEY"` }
    expect((await run('shell', input)).text).toContain('The sandbox does not work here')
    expect(await approval('shell', input, { callKey: 'asked' })).toEqual({
      always: true,
      question: expect.stringContaining('without a sandbox'),
    })
    expect((await run('shell', input, { callKey: 'asked' })).text).toBe('ran\n[Exit code 0. It ran without a sandbox.]')
    await expect.poll(() => processesWith(`mark-${projectId}`)).toEqual([])
  },
)

test.skipIf(process.platform === 'win32')(
  "the login shell's PATH names the toolchains, and no more of the home folder",
  async () => {
    const entries = [
      '.nvm/versions/node/v24/bin',
      '.local/bin',
      '.cargo/bin',
      '.pyenv/shims',
      'code/app/bin',
      'code/app/shims',
      'code/app/.venv/bin',
    ]
    const HOME = writeFiles(tempFolder(), {
      '.bash_profile': `echo Welcome; PATH=${entries.map((entry) => `~/${entry}`).join(':')}:~:/usr/bin:/bin`,
      ...Object.fromEntries(
        [
          ...entries,
          '.nvm/versions/node/v24/lib',
          '.local/lib',
          '.local/include/node',
          '.rustup',
          'code/app/lib',
          'code/app/.venv/pyvenv.cfg',
        ].map((entry) => [`${entry}/x`, '']),
      ),
    })
    const { PATH } = await toolEnvironment({ HOME, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' })
    expect(toolchainFolders(PATH, HOME).map((folder) => folder.slice(HOME.length + 1))).toEqual([
      '.nvm/versions/node/v24',
      '.local/bin',
      '.cargo/bin',
      '.rustup',
      '.pyenv',
      'code/app/bin',
      'code/app/shims',
      'code/app/.venv',
    ])
  },
)

test('the tool tells the truth about each system, and on macOS a local port is asked for', async () => {
  const { services, approval } = await testTools()
  const real = process.platform
  const pretend = (value: string) => void Object.defineProperty(process, 'platform', { value })
  onTestFinished(() => pretend(real))
  const sandbox = { problem: async () => undefined, toolchains: async () => [] } as unknown as Sandbox
  const on = (platform: string) => (pretend(platform), shell(services, sandbox))

  expect(on('win32').description).toMatch(/cmd\.exe[^]*no sandbox/)
  expect(on('win32').description).not.toContain('sandboxed')
  const input = { command: 'npm test', ports: true }
  expect(on('linux').input.parse(input)).toEqual({ command: 'npm test' })
  const mac = on('darwin')
  expect(await approval(mac, mac.input.parse(input) as object)).toMatchObject({
    always: true,
    question: expect.stringContaining('opening ports'),
    grant: { key: 'shell:{"folders":[],"hosts":[],"ports":true}' },
  })
})
