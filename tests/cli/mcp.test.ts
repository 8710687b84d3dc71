import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { testEngine } from '../support/engine.ts'
import { modelEnv, PASSED } from '../support/model-server.ts'
import { BUILT_MUSTER, isolatedEnv } from '../support/muster-process.ts'
import { planOf } from '../support/plans.ts'

test('an MCP client starts a project, follows it and reads its output, and the user alone answers it', async () => {
  const plan = JSON.stringify(planOf({ write: { gate: 'Is it good?', output: 'note.docx' } }))
  const user = await testEngine(({ kind }) => (kind === 'plan' ? plan : kind === 'review' ? PASSED : 'Otters float.'), {
    runs: 'none',
  })
  const env = isolatedEnv({ MUSTER_HOME: user.home, ...modelEnv(user.server.url) })
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BUILT_MUSTER, 'mcp'], env }))
  onTestFinished(() => client.close())
  const use = async (name: string, input: Record<string, unknown>): Promise<string> => {
    const { content, isError }: any = await client.callTool({ name, arguments: input })
    if (isError) throw new Error(content[0].text)
    return content[0].text
  }

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'start_project',
    'follow_project',
    'list_projects',
    'read_output',
    'read_receipt',
  ])
  await expect(use('start_project', { brief: 'Go', budgetUsd: 500 })).rejects.toThrow('only they can raise that')
  const { projectId } = JSON.parse(await use('start_project', { brief: 'Write about otters.', budgetUsd: 1 }))
  expect(JSON.parse(await use('follow_project', { projectId }))).toMatchObject({
    hold: 'signal',
    budgetUsd: 1,
    waitsForUser: ['Is it good?'],
  })

  const [signal] = await user.call('signals.list', { projectId })
  await user.call('signals.answer', { signalId: signal!.id, action: 'approve' })
  await expect
    .poll(async () => JSON.parse(await use('follow_project', { projectId })))
    .toMatchObject({ status: 'done', outputs: [{ path: 'note.docx', verdict: 'passed' }] })
  expect(await use('read_output', { projectId, path: 'note.docx' })).toContain('Otters float.')
  expect(JSON.parse(await use('read_receipt', { projectId, path: 'note.docx' })).costUsd).toBeGreaterThan(0)
  await expect(use('read_output', { projectId, path: '../../muster.db' })).rejects.toThrow(/output/)

  const model = { ...(await user.call('settings.get', {})).model!, price: { input: 0, output: 0 } }
  await user.call('projects.update', { projectId, model, localOnly: true })
  await expect(use('read_output', { projectId, path: 'note.docx' })).rejects.toThrow('local only')
  expect(await use('list_projects', {})).toBe('[]')
})
