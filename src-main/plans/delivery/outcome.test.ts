import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { BROKEN_SUM, commitAll, hasSandbox } from '../../../tests/support/repo.ts'
import { renderDocument } from '../../documents/documents.ts'
import { describeExtent, extentOf, joinExtents } from '../../workspace/extent.ts'

/** Too long for a prompt, so that it counts as read only if a tool reads it. */
const LONG = 'Nothing of note happened here.\n'.repeat(8000)

function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = join(tempFolder(), 'docs')
  mkdirSync(folder)
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return folder
}

test('the reviewer is shown the file as it opens', async () => {
  const table = '# Costs\n\n| File | Sum |\n|---|---|\n| __init__.py | 120*60*75 |'
  const { run, server } = await testEngine(({ kind }) => (kind === 'review' ? PASSED : table))
  await run({ plan: planOf({ a: { output: 'a.xlsx' } }), review: true })
  expect(server.calls.at(-1)!.prompt).toMatch(/\[Sheet Costs\][^]*2: __init__\.py \| 120\*60\*75/)
})

test('a verdict belongs to a version', async () => {
  const { run, call, settled } = await testEngine(({ kind }) => (kind === 'review' ? PASSED : 'Text'))
  const { projectId, folder } = await run({ plan: planOf({ a: [] }), review: true })
  writeFileSync(join(folder, 'a.md'), 'Mine')
  expect(await call('projects.list', {})).toMatchObject([{ outcome: 'unreviewed', verdict: 'unreviewed' }])
  expect((await settled(projectId)).outputs).toMatchObject([{ verdict: 'unreviewed', edited: true, checks: [] }])

  const versions = await call('files.versions', { projectId, path: 'a.md' })
  await call('files.restore', { projectId, path: 'a.md', versionId: versions.at(-1)!.id })
  expect(await settled(projectId)).toMatchObject({ outcome: 'passed', outputs: [{ edited: false }] })

  writeFileSync(join(folder, 'a.md'), 'Mine again')
  await call('projects.continue', { projectId })
  const project = await settled(projectId)
  expect([project.outcome, project.read('a.md')]).toEqual(['passed', 'Mine again'])
})

test("a chat agent's change ends the pass", async () => {
  const steps = [useTool('files_read', { path: 'a.md' }), useTool('files_write', { path: 'a.md', content: 'Other' })]
  const { run, call, settled } = await testEngine(({ kind, turn }) =>
    kind === 'review' ? PASSED : (kind === 'chat' && steps[turn]) || 'Text',
  )
  const { projectId } = await run({ plan: planOf({ a: [] }), review: true })
  const [chat] = await call('chats.list', { projectId })
  await call('chats.send', { chatId: chat!.id, text: 'Rewrite it.' })
  const project = await settled(projectId)
  expect([project.read('a.md'), project.outcome, project.outputs[0]!.edited]).toEqual(['Other', 'unreviewed', true])
})

test.skipIf(!hasSandbox).each([
  ['a + b', { outcome: 'passed' }],
  ['a * b', { outcome: 'problems', verdict: 'unverified', problem: 'The tests fail.' }],
])('failing tests send the task back with their output, and it then writes %s', async (mended, ending) => {
  const edit = (old: string, to: string) => useTool('files_edit', { path: 'repo/sum.js', old, new: to })
  const steps = [edit('a - b', 'b - a'), 'Fixed.', edit('b - a', mended)]
  const { run, call, settled, server } = await testEngine(({ kind, turn }) =>
    kind === 'review' ? PASSED : (steps[turn] ?? 'Fixed.'),
  )
  const repo = commitAll(folderOf(BROKEN_SUM))
  const { projectId } = await run({ plan: planOf({ fix: [] }), repo, review: true, start: false })
  await call('repo.setTest', { projectId, command: 'node test.js' })
  await call('projects.start', { projectId })
  expect(await settled(projectId)).toMatchObject({ ...ending, tasks: { fix: { attempts: 1 } } })
  expect(server.calls[2]!.last).toMatch(/^The tests fail[^]*AssertionError/)
  expect(server.calls.find(({ kind }) => kind === 'review')!.prompt).toMatch(
    mended === 'a + b' ? /<test_output>\n1 test passed/ : /<test_output>[^]*AssertionError/,
  )
  const { folder, problem } = await settled(projectId)
  writeFileSync(join(folder, 'fix.md'), 'An edit of the note does not mend the tests.')
  expect((await settled(projectId)).problem).toBe(problem)
})

test.runIf(process.platform === 'linux')('tests that could not be run are a finding, until they are', async () => {
  const broken = tempFolder()
  writeFileSync(join(broken, 'bwrap'), '#!/bin/sh\nexit 1', { mode: 0o755 })
  const mend = useTool('files_edit', { path: 'repo/sum.js', old: 'a - b', new: 'a + b' })
  const { run, call, settled } = await testEngine(
    ({ kind, turn }) => (kind === 'review' ? PASSED : turn ? 'Fixed.' : mend),
    { env: { PATH: `${broken}:${process.env.PATH}` } },
  )
  const repo = commitAll(folderOf(BROKEN_SUM))
  const { projectId } = await run({ plan: planOf({ fix: [] }), repo, review: true, start: false })
  await call('repo.setTest', { projectId, command: 'node test.js' })
  await call('projects.start', { projectId })
  expect(await settled(projectId)).toMatchObject({ outcome: 'problems', problem: 'The tests could not be run.' })
  await call('repo.test', { projectId, withoutSandbox: true })
  expect((await settled(projectId)).outcome).toBe('passed')
})

test('a project whose last task is removed is not plainly done', async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const { projectId } = await run({ plan: planOf({ a: [] }) })
  await call('tasks.remove', { projectId, key: 'a' })
  expect((await settled(projectId)).problem).toBe('No task or output is left.')
})

test('a file that changes while the reviewer reads it has not passed', async () => {
  let folder = ''
  const { run, call, settled } = await testEngine(({ kind }) => {
    if (kind === 'review') writeFileSync(join(folder, 'a.md'), 'Slipped in')
    return kind === 'review' ? PASSED : 'Text'
  })
  const draft = await run({ plan: planOf({ a: [] }), review: true, start: false })
  folder = draft.folder
  await call('projects.start', { projectId: draft.id })
  const { outcome, trace } = await settled(draft.id)
  expect([outcome, trace.some(({ text }) => text.includes('passed review'))]).toEqual(['unreviewed', false])
})

test.each([true, false])('a false citation is a problem everywhere, with review %s', async (review) => {
  const { run } = await testEngine(({ kind }) => (kind === 'review' ? PASSED : 'See https://example.org/invented.'))
  const project = await run({ plan: planOf({ a: [] }), review })
  expect(project).toMatchObject({
    outcome: 'problems',
    verdict: 'unverified',
    problem: '1 output with citations that do not hold.',
    outputs: [{ verdict: 'unverified' }],
  })
  expect(project.trace.at(-1)!.text).toMatch(/^Done, with problems\./)
  expect(JSON.stringify(project.trace)).not.toContain('passed review')
})

test('what the reviewer could not check is a finding, and is not sent back', async () => {
  const review = { outputs: [{ path: 'a.md', verdict: 'Could not check', reasons: ['The source is gone.'] }] }
  const { run } = await testEngine(({ kind }) => (kind === 'review' ? JSON.stringify(review) : 'Text'))
  expect(await run({ plan: planOf({ a: [] }), review: true })).toMatchObject({
    problem: '1 output that the reviewer could not check.',
    tasks: { a: { attempts: 1 } },
    outputs: [{ verdict: 'unverified', reasons: ['The source is gone.'] }],
  })
})

test('the receipt and the reviewer are told how much was read, and what could not be', async () => {
  const pdf = await renderDocument('a.pdf', `${'The market grew again in this quarter. '.repeat(80)}\n\n`.repeat(60))
  const folder = folderOf({ 'long.pdf': pdf.bytes, 'log.txt': `${LONG}needle`, 'bad.pdf': 'x', 'odd\\name.txt': 'x' })
  symlinkSync(join(folder, 'log.txt'), join(folder, 'link.txt'))
  const calls = [
    { name: 'files_read', input: { path: 'inputs/docs/long.pdf' } },
    { name: 'files_search', input: { query: 'needle' } },
  ]
  const { run, call, server } = await testEngine(({ kind, turn }) =>
    kind === 'review' ? PASSED : turn ? 'Text' : { calls },
  )
  const { projectId, problem } = await run({ plan: planOf({ a: [] }), attachments: [folder], review: true })
  const receipt = await call('outputs.receipt', { projectId, path: 'a.md' })
  expect(receipt.extents).toEqual({
    'inputs/docs/long.pdf': { text: expect.stringMatching(/^pages 1-\d of \d\d$/), whole: false },
    'inputs/docs/log.txt': { text: 'searched', whole: false },
  })
  const missed = ['bad.pdf', 'link.txt', 'odd?name.txt'].map((name) => `inputs/docs/${name}`)
  expect([receipt.unread, receipt.unreadable.map(({ path }) => path)]).toEqual([[], missed])
  expect(problem).toBe('1 output made without an attachment.')
  for (const told of ['log.txt (searched)', 'long.pdf (pages 1-', ...missed])
    expect(server.calls.at(-1)!.prompt).toContain(told)
})

test('an output that was made without reading any attachment is a finding', async () => {
  const { run } = await testEngine(() => 'Text')
  const { outcome, outputs } = await run({ plan: planOf({ a: [] }), attachments: [folderOf({ 'log.txt': LONG })] })
  expect([outcome, outputs[0]!.checks.at(-1)!.label]).toEqual(['problems', 'Made without reading any attachment'])
})

test('the receipt counts the results that a task has read', async () => {
  const keys = ['a', 'b', 'c', 'd']
  const { run, call } = await testEngine(({ task, turn }) => {
    if (task !== 'sum') return task === 'a' ? 'Short' : task + LONG
    return turn ? 'Summed' : useTool('task_output', { task: 'c', offset: LONG.length - 100 })
  })
  const { projectId } = await run({ plan: planOf({ ...Object.fromEntries(keys.map((key) => [key, []])), sum: keys }) })
  expect((await call('outputs.receipt', { projectId, path: 'sum.md' })).skippedResults).toEqual([
    '"sum" read 2 of 4 results to the end.',
  ])
})

test('pages that were read apart are named apart, with the scans among them', () => {
  const parts = Array.from({ length: 80 }, (_, at) => ({ kind: 'page', name: `${at + 1}`, start: at * 10 }))
  Object.assign(parts[5]!, { recognised: true })
  const read = (...stretches) =>
    describeExtent(stretches.map((one) => extentOf({ text: ' '.repeat(800), parts } as any, one)).reduce(joinExtents))
      .text
  expect(read([0, 45], [45, 80], [200, 210])).toBe('pages 1-8, 21 of 80; page 6 is a scan')
  expect(read([400, 800], [0, 400])).toBe('all 80 pages; page 6 is a scan')
})
