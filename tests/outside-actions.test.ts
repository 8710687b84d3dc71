import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from './support/core.ts'
import { testEngine } from './support/engine.ts'
import { modelEnv, type Script, startModelServer, useTool } from './support/model-server.ts'
import { startMuster } from './support/muster-process.ts'
import { hasSandbox, processesWith } from './support/repo.ts'
import { writeFiles } from './support/team-files.ts'
import { toolEnv } from './support/tools.ts'

const planWith = (...skills: string[]) => ({ title: 'Tools', tasks: [{ key: 'work', instructions: 'Do it.', skills }] })
const reference = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
})

test('an agent uses the reference MCP servers through approvals, and a remembered one survives a restart', async () => {
  const shared = writeFiles(tempFolder(), { 'note.txt': 'from the disk' })
  const steps = [
    useTool('mcp__everything__echo', { message: 'one' }),
    useTool('mcp__disk__write_file', { path: join(shared, 'new.txt'), content: 'x' }),
    useTool('mcp__disk__read_text_file', { path: join(shared, 'note.txt') }),
    useTool('mcp__everything__echo', { message: 'two' }),
    useTool('ask_user', { question: 'Anything else?' }),
  ]
  const script: Script = ({ turn, results }) => steps[turn] ?? results.join('\n')
  const first = await testEngine(script, { env: toolEnv() })
  const mcpServers = { everything: reference('everything'), disk: reference('filesystem', shared) }
  expect(await first.call('mcp.add', { json: JSON.stringify({ mcpServers }) })).toMatchObject([
    { problem: null },
    { problem: null },
  ])
  await first.call('mcp.trust', { name: 'disk', tool: 'read_text_file', trusted: true })

  const { projectId, signals } = await first.run({ plan: planWith('mcp:everything', 'mcp:disk') })
  expect(signals).toMatchObject([{ kind: 'approval', detail: { call: { input: { message: 'one' } } } }])
  await first.call('signals.answer', { signalId: signals[0]!.id, action: 'approve', remember: true })
  const [write] = (await first.settled(projectId)).signals
  await first.engine.close()

  // The project remembers the first server's address, so that one goes on answering.
  const { call, settled } = await testEngine(script, {
    home: first.home,
    env: { ...toolEnv(), ...modelEnv(first.server.url) },
  })
  await call('signals.answer', { signalId: write!.id, action: 'reject' })
  const [question] = (await settled(projectId)).signals
  expect(question).toMatchObject({ kind: 'question', question: 'Anything else?' })
  await call('signals.answer', { signalId: question!.id, action: 'done', note: 'No, thanks' })

  const { status, outputs, read } = await settled(projectId)
  expect(status).toBe('done')
  expect(read(outputs[0]!.path)).toMatch(/Echo: one\n.*denied.*\nfrom the disk\nEcho: two\nNo, thanks/)
  expect(existsSync(join(shared, 'new.txt'))).toBe(false)
})

test.skipIf(!hasSandbox)(
  'a kill in the middle of a command ends it, and Continue asks before repeating it',
  async () => {
    const home = tempFolder()
    const mark = `mark${home.replaceAll(/\W/g, '-')}`
    const command = `(exec -a ${mark} sleep 500) & echo ran >> work/log; wait`
    const server = await startModelServer(({ turn, last }) => (turn === 0 ? useTool('shell', { command }) : last))
    onTestFinished(() => server.close())
    const muster = (...args: string[]) =>
      startMuster([...args, '--json'], { ...toolEnv(), ...modelEnv(server.url), MUSTER_HOME: home })
    const plan = join(writeFiles(tempFolder(), { 'plan.json': JSON.stringify(planWith('shell')) }), 'plan.json')

    const { id, folder, signals } = (await muster('run', '--plan', plan, '--no-review').ended).json()
    await muster('answer', signals[0].id, 'approve').ended
    const running = muster('continue', id)
    await expect.poll(() => existsSync(join(folder, 'work/log'))).toBe(true)
    await running.kill()
    await expect.poll(() => processesWith(mark)).toEqual([])

    const continued = (await muster('continue', id).ended).json()
    expect(continued.signals).toMatchObject([{ kind: 'approval', question: expect.stringContaining('Run it again?') }])
    expect(readFileSync(join(folder, 'work/log'), 'utf8')).toBe('ran\n')
  },
)
