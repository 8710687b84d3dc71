import { createHash } from 'node:crypto'
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { type ModelCall, type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf, seededRandom } from '../../../tests/support/plans.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import type { MethodInput } from '../../contract/methods.ts'

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 12)

/** Its reply depends on every word of its prompt but the date and the sentence on the last run's outputs. */
const deterministic = ({ task, prompt }: ModelCall) =>
  `${task}: ${digest(prompt.replaceAll(/^(Today is|The outputs of this job's last run) .*\n\n/gm, ''))}`

async function setUp(script: Script = deterministic, routes = {}) {
  const engine = await testEngine(script, { routes })
  const { call, server, settled } = engine
  /** Runs a project again, and tells which tasks were paid for and which the preview had named. */
  async function again(projectId: string, request: Omit<MethodInput<'projects.again'>, 'projectId'> = {}) {
    const preview = await call('projects.previewAgain', { projectId, ...request })
    const before = server.calls.length
    const project = await settled((await call('projects.again', { projectId, ...request })).id)
    const calls = server.calls.slice(before)
    return { ...project, preview, calls, paid: [...new Set(calls.flatMap(({ task }) => task ?? []))].sort() }
  }
  return { ...engine, again }
}

const EXTRACTION = planOf({
  read: { each: 'docs/*.txt', reuse: true },
  merge: { dependsOn: ['read'], reuse: true },
  report: ['merge'],
})

test('after any change to 30 files, a run pays for those files and what follows, and equals a fresh run', async () => {
  const random = seededRandom(Number(process.env.MUSTER_TEST_SEED ?? 19))
  const { run, again } = await setUp()
  const docs = join(tempFolder(), 'docs')
  const texts = new Map(Array.from({ length: 30 }, (_, at) => [`${at + 1}.txt`, `Invoice ${at}`]))
  writeFiles(docs, Object.fromEntries(texts))
  let last: { id: string } = await run({ plan: EXTRACTION, attachments: [docs] })
  const seen = new Set(Array.from(texts, (entry) => entry.join()))

  for (let round = 0; round < 4; round++) {
    for (let changes = round === 0 ? 1 : 1 + Math.floor(random() * 4); changes > 0; changes--) {
      const name = [...texts.keys()][Math.floor(random() * texts.size)]!
      const kind = round === 0 ? 0 : Math.floor(random() * 5)
      // It is changed, added, removed, saved unchanged, or put back as it first was.
      if (kind === 0) texts.set(name, `Invoice ${random()}`)
      if (kind === 1) texts.set(`new-${round}-${changes}.txt`, `Credit ${random()}`)
      if (kind === 2) texts.delete(name)
      if (kind === 4) texts.set(name, `Invoice ${Number.parseInt(name) - 1}`)
    }
    rmSync(docs, { recursive: true })
    writeFiles(docs, Object.fromEntries(texts))
    const unseen = [...texts].filter((entry) => !seen.has(entry.join())).map(([name]) => `read: docs/${name}`)
    for (const entry of texts) seen.add(entry.join())

    const next = await again(last.id)
    expect(next.paid.filter((task) => task.startsWith('read'))).toEqual(unseen.sort())
    expect(next.paid).toEqual(next.preview.run.toSorted())
    if (unseen.length > 0) expect(next.paid).toEqual(['merge', ...unseen, 'report'])
    const fresh = await run({ plan: EXTRACTION, attachments: [docs] })
    expect([next.status, next.read('report.md')]).toEqual(['done', fresh.read('report.md')])
    last = next
  }
}, 60_000)

test('a result is reused only while its instructions, the corrections and its model are unchanged', async () => {
  const { run, call, again, server } = await setUp()
  const from = writeFiles(tempFolder(), { 'a.txt': 'A', 'data.txt': 'D' })
  const plan = planOf({
    a: { instructions: 'Read a.txt.', reuse: true },
    data: { instructions: 'Read data.txt.', reuse: true },
    report: { dependsOn: ['a', 'data'], skills: ['web'] },
  })
  const first = await run({ plan, attachments: [join(from, 'a.txt'), join(from, 'data.txt')] })
  const [all, onlyReport] = [['a', 'data', 'report'], ['report']]
  for (const { task, prompt, tools } of server.calls)
    expect([prompt.includes('Today is'), tools.includes('web_fetch')]).toEqual([task === 'report', task === 'report'])

  const second = await again(first.id)
  expect([second.paid, second.tasks.a, second.tasks.report!.reusedAt]).toMatchObject([
    onlyReport,
    { costUsd: 0, reusedAt: first.tasks.a!.finishedAt },
    null,
  ])
  expect((await again(second.id, { fresh: true })).paid).toEqual(all)
  expect((await again(second.id, { model: { ...second.model!, model: 'other' } })).paid).toEqual(all)
  const noted = await again(second.id, { note: 'It was a short week.' })
  expect([noted.paid, noted.preview.reuse]).toEqual([all, []])
  expect(noted.calls.every(({ prompt }) => prompt.includes('It was a short week.'))).toBe(true)
  const next = await again(noted.id)
  expect([next.paid, await call('directions.list', { projectId: next.id })]).toEqual([onlyReport, []])

  await call('tasks.update', { projectId: next.id, key: 'a', instructions: 'Read a.txt with care.' })
  expect((await again(next.id)).paid).toEqual(['a', 'report'])
  await call('outputs.revise', { projectId: second.id, path: 'report.md', request: 'Give euros.' })
  await again(first.id)
  const corrected = await again(second.id)
  expect(corrected.paid).toEqual(all)
  expect(corrected.calls[0]!.prompt).toContain('report.md, in an earlier run: Give euros.')
  expect((await again(corrected.id)).paid).toEqual(onlyReport)
  const forget = (await call('directions.list', { projectId: corrected.id })).map(({ id }) => id)
  expect((await again(corrected.id, { forget })).calls[0]!.prompt).not.toContain('Give euros.')

  const outside = planOf({ a: { reuse: true, skills: ['shell'] } })
  await expect(run({ plan: outside })).rejects.toThrow('has "reuse: true" and the skill "shell"')
})

test('a result depends on what its tools read, searched or missed, and never on the clock', async () => {
  const tools = {
    reads: useTool('files_read', { path: 'inputs/docs/b.txt' }),
    searches: useTool('files_search', { query: 'overdue', path: 'inputs/docs' }),
    misses: useTool('files_read', { path: 'inputs/docs/c.txt' }),
    ticks: useTool('run_js', { code: 'Date.now()' }),
  }
  const { run, again } = await setUp(({ task, turn }) => (turn === 0 && tools[task as keyof typeof tools]) || 'Done.')
  const from = writeFiles(tempFolder(), { 'a.txt': 'A', 'docs/b.txt': 'B' })
  const task = { instructions: 'Start from a.txt.', reuse: true }
  const plan = planOf({ reads: task, searches: task, misses: task, ticks: task })
  const { id } = await run({ plan, attachments: [join(from, 'a.txt'), join(from, 'docs')] })
  expect((await again(id)).paid).toEqual(['ticks'])
  writeFiles(from, { 'docs/c.txt': 'overdue' })
  expect((await again(id)).paid).toEqual(['misses', 'searches', 'ticks'])
  writeFiles(from, { 'docs/b.txt': 'changed' })
  expect((await again(id)).paid).toEqual(['reads', 'searches', 'ticks'])
})

test('a reused result brings its files, reads and calculations, and its citations are checked again', async () => {
  const { run, call, again, settled } = await setUp(({ task, turn }) => {
    if (task === 'report') return turn === 0 ? useTool('files_read', { path: 'work/rows.txt' }) : 'Report.'
    if (turn === 0) return useTool('run_sql', { sql: 'select sum(eur) from "inputs/q.csv"' })
    if (turn === 1 && task === 'rows') return useTool('files_write', { path: 'work/rows.txt', content: 'Rows' })
    return 'It comes to 42.[^1] That was promised (q.csv: "never said this").\n\n[^1]: Calculation 1'
  })
  const from = writeFiles(tempFolder(), { 'q.csv': 'city,eur\nLisbon,40\nPorto,2\n' })
  const plan = planOf({ rows: { reuse: true }, summary: { reuse: true, gate: 'Good?' }, report: ['rows'] })
  const approved = async ({ id, signals }: { id: string; signals: { id: string }[] }) => {
    await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
    await settled(id)
    return call('outputs.receipt', { projectId: id, path: 'summary.md' })
  }
  const first = await run({ plan, attachments: [join(from, 'q.csv')] })
  const before = await approved(first)
  const second = await again(first.id)
  expect([second.paid, second.calls.at(-1)!.results]).toEqual([['report'], ['Rows']])
  await call('projects.delete', { projectId: first.id })
  await call('trash.empty', {})

  const receipt = await approved(second)
  expect(receipt).toMatchObject({ sources: ['inputs/q.csv'], checks: before.checks, costUsd: 0 })
  expect(receipt.tasks[0]!.reusedAt).toBe(first.tasks.summary!.finishedAt)
  expect(receipt.calculations).toMatchObject([{ number: 1, result: expect.stringContaining('42') }])
  expect(receipt.checks.filter(({ passed }) => !passed)).toMatchObject([{ label: expect.stringContaining('q.csv') }])
  writeFileSync(join(second.folder, 'work/rows.txt'), 'Edited by hand')
  expect((await again(second.id)).paid).toEqual(['report', 'rows'])
})

test("a replaced file takes the old one's place in the brief and in every task", async () => {
  const { run, call, again, home } = await setUp()
  const from = writeFiles(tempFolder(), {
    'sales-w41.csv': 'a\n41',
    'sales-w42.csv': 'a\n42',
    'budget.csv': 'b\n1',
    'other.csv': 'c\n1',
    'notes/one.txt': '1',
    'notes/two.txt': '2',
    'second (final).md': 'two again',
    'later/three.txt': '3',
  })
  const at = (name: string) => join(from, name)
  const plan = planOf({
    sales: { title: 'Read sales-w41.csv', instructions: 'Read inputs/sales-w41.csv, not old-sales-w41.csv.' },
    budget: { instructions: 'Read budget.csv.', reuse: true },
    note: { each: 'notes/*.txt', instructions: 'Sum up the notes in {file}.', reuse: true },
    report: { dependsOn: ['sales', 'budget', 'note'], output: 'sales-w41 report.md' },
  })
  const first = await run({
    brief: 'Use sales-w41.csv.',
    plan,
    attachments: ['sales-w41.csv', 'budget.csv', 'notes'].map(at),
  })
  const second = await again(first.id, {
    attachments: [at('sales-w42.csv')],
    replace: { 'inputs/notes/two.txt': at('second (final).md') },
  })
  expect(second.paid).toEqual(['Read sales-w42.csv', 'note: notes/second (final).md', 'report'])
  expect(second).toMatchObject({ brief: 'Use sales-w42.csv.', outputs: [{ path: 'sales-w42 report.md' }] })
  const { instructions } = await call('tasks.get', { projectId: second.id, key: 'sales' })
  expect(instructions).toBe('Read inputs/sales-w42.csv, not old-sales-w41.csv.')
  expect(existsSync(join(second.folder, 'inputs/sales-w41.csv'))).toBe(false)
  expect((await again(second.id)).paid).toEqual(['Read sales-w42.csv', 'report'])
  const runs = await call('series.runs', { projectId: first.id })
  expect(runs.map(({ reusedTasks, changes }) => [reusedTasks, changes])).toMatchObject([
    [3, [{ path: 'sales-w42 report.md' }]],
    [2, [{ path: 'sales-w42 report.md', change: 'changed' }]],
    [0, []],
  ])

  const third = await again(first.id, { replace: { notes: at('later') }, remove: ['budget.csv'] })
  expect(third.calls.find(({ task }) => task?.startsWith('note'))!.prompt).toContain(
    'the notes in inputs/later/three.txt',
  )
  expect(readdirSync(join(third.folder, 'inputs'))).toEqual(['last-run', 'later', 'sales-w41.csv'])
  const { inputs } = await call('projects.previewAgain', { projectId: first.id, attachments: [at('other.csv')] })
  expect(inputs.at(-1)).toMatchObject({ change: 'added', mayReplace: ['inputs/budget.csv', 'inputs/sales-w41.csv'] })
  await expect(again(first.id, { remove: ['none.csv'] })).rejects.toThrow('has no input none.csv')
  await expect(again(first.id, { replace: { notes: at('none') } })).rejects.toThrow('There is no file')
  expect(readdirSync(join(home, 'workspace/projects'))).toHaveLength(4)
  const { problem } = await call('projects.previewAgain', { projectId: first.id, remove: ['notes'] })
  expect(problem).toContain('matches no attached file')

  writeFiles(from, { 'later/budget.csv': 'b\n2' })
  const twins = await again(
    (await run({ plan: planOf({ a: [] }), attachments: [at('budget.csv'), at('later/budget.csv')] })).id,
  )
  expect([twins.read('inputs/budget.csv'), twins.read('inputs/budget (2).csv')]).toEqual(['b\n1', 'b\n2'])
})

test("a person's new hand-in keeps the plain name", async () => {
  const { run, call, again, settled } = await setUp()
  const handIn = async ({ id, signals }: { id: string; signals: { id: string }[] }, text: string) => {
    const files = [join(writeFiles(tempFolder(), { 'figures.csv': text }), 'figures.csv')]
    await call('signals.answer', { signalId: signals[0]!.id, action: 'done', files })
    return settled(id)
  }
  const plan = planOf({ figures: { assignee: 'me' }, read: { dependsOn: ['figures'] } })
  const first = await handIn(await run({ plan }), 'old')
  const second = await handIn(await again(first.id), 'new')
  expect([readdirSync(join(second.folder, 'inputs')), second.read('inputs/figures.csv')]).toEqual([
    ['figures.csv', 'last-run'],
    'new',
  ])

  await call('tasks.update', { projectId: second.id, key: 'figures', status: 'pending' })
  await call('projects.continue', { projectId: second.id })
  const mended = await handIn(await settled(second.id), 'mended')
  expect([mended.read('inputs/figures.csv'), mended.read('work/handed-in/figures-1/figures.csv')]).toEqual([
    'mended',
    'new',
  ])
  expect(mended.tasks.read!.stale || mended.tasks.read!.attempts > 1).toBe(true)
  expect(readdirSync(join((await again(second.id)).folder, 'inputs'))).toEqual(['last-run'])
})

test('the reuse of one copy of an `each` task is set for all, and an imported run is in no series', async () => {
  const { run, call, again } = await setUp()
  const docs = join(writeFiles(tempFolder(), { 'docs/a.txt': 'A', 'docs/b.txt': 'B' }), 'docs')
  const first = await run({ plan: EXTRACTION, attachments: [docs] })
  await call('tasks.update', { projectId: first.id, key: 'read:docs/a.txt', reuse: false })
  const second = await again(first.id)
  expect(second.paid).toEqual(['read: docs/a.txt', 'read: docs/b.txt', 'report'])
  const path = join(tempFolder(), 'second.muster')
  await call('projects.export', { projectId: second.id, path })
  const imported = await call('projects.import', { path })
  expect([imported.seriesId, (await again(imported.id)).tasks.merge!.reusedAt]).toEqual([
    null,
    second.tasks.merge!.reusedAt,
  ])
})

test('the planner marks extraction for reuse, unless the task needs the web', async () => {
  const plan = planOf({ a: { reuse: true }, b: { reuse: true, skills: ['web'] }, c: ['a', 'b'] })
  const { run, server } = await setUp(({ kind }) => (kind === 'plan' ? JSON.stringify(plan) : 'Done.'))
  const { tasks } = await run({ brief: 'Report.', attachments: [writeFiles(tempFolder(), { 'a.txt': 'A' })] })
  expect(server.calls[0]!.system).toContain('"reuse": true')
  expect(Object.values(tasks).map(({ reuse }) => reuse)).toEqual([true, false, false])
})

test('earlier work is found by a brief that asks for it again, and by the text of its outputs', async () => {
  const { run, call } = await setUp(({ task }) => (task === 'sales' ? '# Sales\n\nZürich grew by **12%**.' : 'Paid.'))
  const from = writeFiles(tempFolder(), { 'export-2031-03.csv': 'a\n1' })
  const attachments = [join(from, 'export-2031-03.csv')]
  const sales = await run({ title: 'Weekly sales', plan: planOf({ sales: { output: 'q.docx' } }), attachments })
  const invoices = await run({ title: 'Invoices', brief: 'Total them.', plan: planOf({ total: [] }) })
  const meant = async (brief: string, files: string[] = []) =>
    (await call('projects.meant', { brief, attachments: files }))?.title
  expect([
    await meant("Same again with this week's file"),
    await meant("Same again with this week's file", ['/new/export-2031-04.csv']),
    await meant('Do the sales report again'),
    await meant('Total them.'),
    await meant('Write a poem about sales'),
    await meant('Explain again why the sky is blue'),
  ]).toEqual(['Invoices', 'Weekly sales', 'Weekly sales', 'Invoices', undefined, undefined])

  const search = (query: string) => call('outputs.search', { query })
  expect(await search('ZÜRICH 12%')).toMatchObject([{ projectId: sales.id, excerpt: 'Zürich grew by 12%.' }])
  writeFileSync(join(invoices.folder, 'total.md'), 'Unpaid in Zürich.')
  expect((await search('zürich')).map(({ path }) => path)).toEqual(['total.md', 'q.docx'])
  await call('projects.delete', { projectId: sales.id })
  expect(await search('grew')).toEqual([])
})

test("a local-only project's content reaches no project that may use a hosted model", async () => {
  const { run, call, again } = await setUp(deterministic, {
    '/props': { default_generation_settings: { n_ctx: 32_000 } },
  })
  const plan = planOf({ read: { reuse: true } })
  const secret = await run({ plan, localOnly: true })
  const [output, open] = [join(secret.folder, 'read.md'), await run({ plan: planOf({ other: [] }) })]
  for (const path of [output, secret.folder, join(secret.folder, '..')]) {
    await expect(run({ plan, attachments: [path] })).rejects.toThrow('is local only')
    await expect(call('files.attach', { projectId: open.id, paths: [path] })).rejects.toThrow('is local only')
    await expect(again(open.id, { add: [path] })).rejects.toThrow('is local only')
  }
  const heirs = [await run({ plan, attachments: [output], localOnly: true }), await again(secret.id)]
  for (const { id } of [...heirs, await call('projects.duplicate', { projectId: heirs[0]!.id })])
    await expect(call('projects.update', { projectId: id, localOnly: false })).rejects.toThrow('stays local only')

  const from = writeFiles(tempFolder(), { 'a.txt': 'A' })
  const first = await run({ plan, attachments: [from] })
  const second = await again(first.id, { note: 'Private' })
  await call('projects.update', { projectId: second.id, localOnly: true })
  expect((await again(first.id, { note: 'Private' })).paid).toEqual(['read'])
})

test('a search that found nothing in the files of an earlier task runs again when they change', async () => {
  const { run, again } = await setUp(({ task, turn, prompt, results }) => {
    if (task === 'copy') {
      const content = prompt.includes('overdue') ? 'It is overdue.' : 'It is paid.'
      return turn === 0 ? useTool('files_write', { path: 'work/state.txt', content }) : 'The state is in its file.'
    }
    if (task === 'relay') return 'Passed on.'
    return turn === 0 ? useTool('files_search', { query: 'overdue', path: 'work' }) : `Found: ${results[0]}`
  })
  const from = writeFiles(tempFolder(), { 'a.txt': 'paid' })
  const plan = planOf({ copy: [], relay: ['copy'], find: { dependsOn: ['relay'], reuse: true } })
  const first = await run({ plan, attachments: [join(from, 'a.txt')] })
  const same = await again(first.id)
  expect(same.paid).toEqual(['copy', 'relay'])
  writeFiles(from, { 'a.txt': 'overdue' })
  expect((await again(same.id)).read('find.md')).toContain('It is overdue.')
})

test.each([
  ['run_js', { code: 'const today = new Date; today.getFullYear()' }, ['a']],
  ['run_sql', { sql: `SELECT datetime() FROM "inputs/a.csv"` }, ['a']],
  ['run_sql', { sql: `SELECT julianday() - julianday(due) FROM "inputs/a.csv"` }, ['a']],
  ['run_sql', { sql: `SELECT strftime('%Y') FROM "inputs/a.csv"` }, ['a']],
  ['run_sql', { sql: `SELECT strftime('%Y', due) FROM "inputs/a.csv"` }, []],
])('a result that read the clock is not reused: %s %j', async (tool, input, paid) => {
  const { run, again } = await setUp(({ turn }) => (turn === 0 ? useTool(tool, input) : 'Counted.'))
  const from = writeFiles(tempFolder(), { 'a.csv': 'due,sum\n2030-01-01,5\n' })
  const first = await run({ plan: planOf({ a: { reuse: true } }), attachments: [join(from, 'a.csv')] })
  expect((await again(first.id)).paid).toEqual(paid)
})
