import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../tests/support/core.ts'
import { testEngine } from '../../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../../tests/support/model-server.ts'
import { planOf } from '../../../../tests/support/plans.ts'

const verdicts = (byPath: Record<string, string>) =>
  JSON.stringify({
    outputs: Object.entries(byPath).map(([path, verdict]) => ({ path, verdict, reasons: [`Why ${path}`] })),
  })

test('changes go back to the leaf concerned, for two rounds at most', async () => {
  const { run, server } = await testEngine(({ kind, prompt }) => {
    if (kind !== 'review') return 'Text'
    return verdicts({ 'a.md': 'changes', ...(prompt.includes('b.md') && { 'b.md': 'Passed' }) })
  })
  expect(await run({ plan: planOf({ a: [], b: [] }), review: true })).toMatchObject({
    status: 'done',
    verdict: 'changes',
    problem: '1 output with changes unresolved.',
    tasks: { a: { attempts: 3 }, b: { attempts: 1 } },
    outputs: [{ verdict: 'changes', reasons: ['Why a.md'] }, { verdict: 'passed' }],
  })
  const reviews = server.calls.filter(({ kind }) => kind === 'review')
  expect(reviews.map(({ prompt }) => prompt.includes('b.md'))).toEqual([true, false, false])
  expect(reviews[0]!.tools).toEqual([
    'task_output',
    'files_list',
    'files_read',
    'files_guide',
    'files_look',
    'files_search',
    'run_js',
    'run_sql',
  ])
  expect(server.calls.findLast(({ task }) => task === 'a')!.prompt).toContain('Why a.md')
})

test.each([
  ['prose', 'Looks great, passed!'],
  ['an unknown verdict', '{"verdict": "not passed"}'],
  ['no verdict', '{"outputs": []}'],
  ['an error', { status: 400, text: 'No' }],
])('a reviewer that gives %s leaves the output unreviewed, until Continue', async (_, reply) => {
  let review: any = reply
  const { run, call, settled } = await testEngine(({ kind }) => (kind === 'review' ? review : 'Text'))
  const project = await run({ plan: planOf({ a: [] }), review: true })
  expect(project).toMatchObject({ status: 'done', verdict: 'unreviewed', outputs: [{ verdict: 'unreviewed' }] })
  review = PASSED
  await call('projects.continue', { projectId: project.id })
  expect(await settled(project.id)).toMatchObject({ verdict: 'passed', tasks: { a: { attempts: 1 } } })
})

test('a failed check sends the leaf back before any reviewer is paid, and no reviewer can pass it', async () => {
  const { run, server } = await testEngine(({ kind }) => (kind === 'review' ? PASSED : 'Too short'))
  const project = await run({ plan: planOf({ a: { checks: { words: [50, 60] } } }), review: true })
  expect(project).toMatchObject({ status: 'done', verdict: 'changes', problem: '1 output failed a check.' })
  expect(server.calls.map(({ kind }) => kind)).toEqual(['task', 'task', 'task', 'review'])
})

test('many outputs are reviewed in batches, each once', async () => {
  const { run, server } = await testEngine(({ kind }) => (kind === 'review' ? PASSED : 'Text'))
  const plan = planOf(Object.fromEntries(Array.from({ length: 14 }, (_, at) => [`t${at}`, []])))
  expect((await run({ plan, review: true })).verdict).toBe('passed')
  const reviews = server.calls.filter(({ kind }) => kind === 'review')
  expect(reviews.map(({ prompt }) => prompt.match(/^# Output/gm)!.length)).toEqual([12, 2])
})

test('a receipt tells what was read, what was not, and who was paid', async () => {
  const folder = tempFolder()
  const attachments = ['read.txt', 'unread.txt'].map((name) => join(folder, name))
  // Too long to stand in a prompt, where they would count as read.
  for (const path of attachments) writeFileSync(path, 'Facts. '.repeat(15_000))
  const { run, call } = await testEngine(({ task, turn }) =>
    task === 'a' && turn === 0 ? useTool('files_read', { path: 'inputs/read.txt' }) : 'Text',
  )
  const { projectId, tasks } = await run({ plan: planOf({ a: [], b: ['a'], other: [] }), attachments })
  const receipt = await call('outputs.receipt', { projectId, path: 'b.md' })
  expect(receipt).toMatchObject({
    sources: ['inputs/read.txt'],
    unread: ['inputs/unread.txt'],
    tasks: [{ key: 'a', models: ['scripted'] }, { key: 'b' }],
  })
  expect(receipt.costUsd).toBeCloseTo(tasks.a!.costUsd! + tasks.b!.costUsd!, 9)
})

test('Ask for changes edits the file in place, never saves a claim as the document, and asks about edits of yours', async () => {
  const text = '# One\n\nThe first part, at some length.\n\n# Two\n\nThe second part.'
  const revision = [
    'Done!',
    useTool('files_read', { path: 'a.md' }),
    useTool('files_edit', { path: 'a.md', old: 'second', new: 'better' }),
    'Changed part two.',
  ]
  const { run, call, settled } = await testEngine(({ kind, prompt, turn }) =>
    kind === 'review' ? PASSED : prompt.includes('Improve two') ? revision[turn]! : text,
  )
  const { projectId, folder } = await run({ plan: planOf({ a: [] }), review: true })
  writeFileSync(join(folder, 'a.md'), `${text} Mine.`)
  const request = { projectId, path: 'a.md', request: 'Improve two' }
  await expect(call('outputs.revise', request)).rejects.toThrow('You have edited a.md')
  await call('outputs.revise', { ...request, confirmed: true })
  const project = await settled(projectId)
  expect(project.read('a.md')).toBe(`${text.replace('second', 'better')} Mine.`)
  expect(project.outputs).toMatchObject([{ path: 'a.md', note: 'Changed part two.', verdict: 'passed' }])
})

test.each([
  ['its reply', { output: 'report.md' }, []],
  ['the file that the plan names', { output: 'report.md' }, ['report.md']],
  ['the file that they suit', {}, ['findings.md']],
])("a leaf's checks are on %s, not on the files beside it", async (_, named, own) => {
  const write = (path: string, content: string) => ({ name: 'files_write', input: { path, content } })
  const calls = [write('data.csv', 'a,b\n1,2\n'), ...own.map((path) => write(path, '# Sources'))]
  const { run } = await testEngine(({ kind, turn }) => (kind === 'review' ? PASSED : turn ? '# Sources' : { calls }))
  const project = await run({ plan: planOf({ a: { ...named, checks: { headings: ['Sources'] } } }), review: true })
  expect(project).toMatchObject({ verdict: 'passed', tasks: { a: { attempts: 1 } } })
  const checked = project.outputs.filter(({ checks }) => checks.some(({ kind }) => kind === 'rule'))
  expect(checked.map(({ path }) => path)).toEqual([own[0] ?? 'report.md'])
})

test('a reviewer that missed the form is asked again with the schema in place of its tools', async () => {
  const { run } = await testEngine(({ kind, body, tools }) =>
    kind === 'review' && body.response_format && tools.length === 0 ? PASSED : 'Fine by me.',
  )
  expect(await run({ plan: planOf({ a: [] }), review: true })).toMatchObject({ verdict: 'passed' })
})

test('changes to a file beside the reply leave the reply, and your edits of it, as they are', async () => {
  const { run, call, settled } = await testEngine(({ prompt, turn }) => {
    const changing = prompt.includes('Add a row')
    if (turn === 0) return useTool('files_write', { path: 'data.csv', content: changing ? 'a\n1\n2\n' : 'a\n1\n' })
    return changing ? 'Added.' : 'The report, which is much longer than a note.'
  })
  const { projectId, folder } = await run({ plan: planOf({ a: { output: 'report.md' } }) })
  writeFileSync(join(folder, 'report.md'), 'Mine')
  await call('outputs.revise', { projectId, path: 'data.csv', request: 'Add a row' })
  const project = await settled(projectId)
  expect(project).toMatchObject({ problem: null, outputs: [{ path: 'data.csv' }, { path: 'report.md' }] })
  expect([project.read('data.csv'), project.read('report.md')]).toEqual(['a\n1\n2\n', 'Mine'])
  expect((await call('tasks.replies', { projectId })).a).toContain('The report')
})

test('with review off no reviewer is called, and the checks by code still hold', async () => {
  const { run, server } = await testEngine(({ task, prompt }) =>
    task === 'mended' && prompt.includes('The review found') ? '# Sources' : 'Text',
  )
  const checks = { headings: ['Sources'] }
  expect(await run({ plan: planOf({ mended: { checks }, plain: [] }) })).toMatchObject({
    verdict: null,
    problem: null,
    tasks: { mended: { attempts: 2 }, plain: { attempts: 1 } },
  })
  expect(await run({ plan: planOf({ a: { checks } }) })).toMatchObject({ problem: '1 output failed a check.' })
  expect(server.calls.filter(({ kind }) => kind !== 'task')).toEqual([])
})
