import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { PASSED } from '../support/model-server.ts'

const ARTICLE = {
  title: 'Bees',
  tasks: [
    task('research', { role: 'researcher' }),
    task('write', { role: 'writer', dependsOn: ['research'], output: 'bees.md' }),
  ],
}
const NO_MODEL = { OPENAI_BASE_URL: undefined, MUSTER_MODEL: undefined, MUSTER_PRICE: undefined }

test('a brief is planned, run and reviewed, and every reader prints its fixed fields', async () => {
  const { muster } = await testCli(({ kind, task }) =>
    kind === 'plan' ? JSON.stringify(ARTICLE) : kind === 'review' ? PASSED : `Text of ${task}.`,
  )
  const ran = await muster('run', 'Write about bees', '--json')
  const project = ran.json()
  expect(ran.status).toBe(0)
  expect(project).toMatchObject({
    title: 'Bees',
    status: 'done',
    hold: null,
    agents: [{ role: 'researcher' }, { role: 'writer' }],
    tasks: [
      { key: 'research', status: 'done', attempts: 1, output: 'Text of research.' },
      { key: 'write', status: 'done', attempts: 1, output: 'Text of write.' },
    ],
    outputs: ['bees.md'],
    signals: [],
    review: { verdict: 'passed' },
  })
  expect(project.costUsd).toBeGreaterThan(0)
  expect(readFileSync(join(project.folder, 'bees.md'), 'utf8')).toContain('Text of write.')
  expect(ran.stderr).toContain('Done. 2 of 2 tasks finished; 1 output;')

  const [shown, listed, traced, again] = await Promise.all([
    muster('show', project.id.slice(0, 5), '--json'),
    muster('--json', 'list'),
    muster('trace', project.id, '--json'),
    muster('continue', project.id),
  ])
  expect(shown.json()).toEqual(project)
  expect(listed.json()).toMatchObject([{ id: project.id, title: 'Bees', status: 'done' }])
  expect(traced.json().at(-1)).toMatchObject({ seq: expect.any(Number), type: 'done' })
  expect(again.status).toBe(0)
  expect(again.stdout).toContain(join(project.folder, 'bees.md'))
})

test('--fast-model does the fast tasks, and stays with the project until its connection changes', async () => {
  const { muster, plan, server } = await testCli()
  const draft = async () => {
    const tasks = plan(task('read', { model: 'fast' }), task('write', { dependsOn: ['read'] }))
    return (await muster(...tasks, '--fast-model', 'quick', '--fast-price', '0.1,0.2', '--plan-only', '--json')).json()
      .id
  }
  const id = await draft()
  expect((await muster('resume', id)).stdout).toContain('1 task on quick, 1 task on scripted')
  await muster('continue', id)
  const other = await testCli()
  await muster('continue', await draft(), '--base-url', other.server.url)
  const models = [server, other.server].map(({ calls }) => calls.map(({ body }) => body.model))
  expect(models).toEqual([
    ['quick', 'scripted'],
    ['scripted', 'scripted'],
  ])
})

test('a false citation exits with 1, and no line says that the review passed', async () => {
  const { muster } = await testCli(({ kind }) =>
    kind === 'plan' ? JSON.stringify(ARTICLE) : kind === 'review' ? PASSED : 'See https://example.org/invented.',
  )
  const { status, stdout, stderr } = await muster('run', 'Write about bees')
  expect([status, /passed/.test(stdout + stderr)]).toEqual([1, false])
  expect(stdout).toMatch(/done, with problems[^]*Cites https:\/\/example.org\/invented/)
  expect(stdout).toContain('Done, with problems. 2 of 2 tasks finished')
})

test('a partly done run exits with 1 and says why', async () => {
  const { muster, plan } = await testCli(({ task }) => (task === 'bad' ? { status: 400, text: 'No such luck' } : 'Ok.'))
  const { status, stdout } = await muster(...plan(task('good'), task('bad'), task('after', { dependsOn: ['bad'] })))
  expect(status).toBe(1)
  expect(stdout).toMatch(/failed +bad .*No such luck/)
  expect(stdout).toMatch(/blocked +after/)
})

test('bad usage and bad input exit with 2, name the cause and create nothing', async () => {
  const { muster, start, plan, server } = await testCli()
  const cases: [ReturnType<typeof muster>, string][] = [
    [muster(...plan(task('a', { depends_on: ['b'] })), '--json'), 'depends_on'],
    [muster('run', 'Brief', '--budget', 'lots', '--json'), '--budget'],
    [muster('run'), 'nothing to run'],
    [muster('run', 'Brief', '--price', '3'), 'price'],
    [muster('run', 'Brief', '--attach', 'missing.txt'), 'missing.txt'],
    [muster('run', 'Brief', '--out', 'plan.json/below'), 'The outputs need a folder'],
    [start(['run', 'Brief'], NO_MODEL).ended, 'No model is set up'],
    [muster('lsit'), 'Did you mean list?'],
    [muster('show', 'nothing'), 'There is no project "nothing"'],
    [muster('call', 'projects.get', '{'), 'not JSON'],
  ]
  for (const [ended, cause] of cases)
    expect(await ended).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) })
  for (const [ended] of cases.slice(0, 2)) expect((await ended).json()).toMatchObject({ error: { code: 'invalid' } })
  expect((await muster('list', '--json')).json()).toEqual([])
  expect(server.calls).toEqual([])
})

test('a gate holds the run with 3 until it is answered, and continue keeps the model and --out', async () => {
  const { muster, start, plan, server, cwd } = await testCli(({ task }) => `Text of ${task}.`)
  const run = plan(task('draft', { gate: 'Good enough?' }), task('final', { dependsOn: ['draft'], output: 'final.md' }))
  const flags = ['--base-url', server.url, '--model', 'named', '--price', '1,2', '--out', 'results', '--json']
  const held = await start([...run, ...flags], NO_MODEL).ended
  const { id, signals } = held.json()
  expect(held.status).toBe(3)
  expect(held.json()).toMatchObject({ hold: 'signal', review: null, signals: [{ kind: 'decision' }] })
  expect((await muster('work')).stdout).toContain(`Text of draft.\n  muster answer ${signals[0].id} approve`)
  expect((await muster('show', id, 'draft')).stdout).toBe('Text of draft.\n')
  expect((await muster('resume', id, '--json')).json()).toMatchObject({ keep: ['draft'], run: [], held: ['final'] })

  expect((await muster('answer', signals[0].id, 'approve')).status).toBe(0)
  expect((await muster('answer', signals[0].id, 'reject')).status).toBe(1)
  expect(server.calls).toHaveLength(1)

  const continued = await start(['continue', id, '--json'], { ...NO_MODEL, OPENAI_API_KEY: 'sk-test' }).ended
  expect(continued.status).toBe(0)
  expect(continued.json().model).toEqual(held.json().model)
  expect(server.calls[1]).toMatchObject({ body: { model: 'named' }, headers: { authorization: 'Bearer sk-test' } })
  expect(readFileSync(join(cwd, 'results/final.md'), 'utf8')).toContain('Text of final.')
})

test('a spent budget holds the run, and continue takes a new budget and another model', async () => {
  const { muster, plan, server } = await testCli()
  const held = await muster(...plan(task('only')), '--budget', '0.0001', '--json')
  expect(held.status).toBe(3)
  expect(held.json()).toMatchObject({ hold: 'budget', costUsd: 0 })

  const continued = await muster('continue', held.json().id, '--budget', '1', '--model', 'other', '--json')
  expect(continued.json()).toMatchObject({ status: 'done', budgetUsd: 1, signals: [] })
  expect(server.calls.map(({ body }) => body.model)).toEqual(['other'])
})

test('--plan-only stops at the plan, with its inputs filled in', async () => {
  const { muster, cwd, server } = await testCli()
  writeFileSync(join(cwd, 'p.yaml'), 'title: On {topic}\ninputs: { topic: {} }\ntasks: [{ key: a, instructions: Go }]')
  const planned = await muster(
    'run',
    '--plan',
    'p.yaml',
    '--input',
    'topic=a=b',
    '--plan-only',
    '--no-review',
    '--json',
  )
  expect(planned.status).toBe(0)
  expect(planned.json()).toMatchObject({ title: 'On a=b', status: 'draft' })
  expect(server.calls).toEqual([])
  expect((await muster('continue', planned.json().id, '--json')).json().status).toBe('done')
})

test('--out replaces only its own copy', async () => {
  const { muster, plan, cwd } = await testCli(() => 'New text.')
  const out = join(cwd, 'out')
  mkdirSync(out)
  writeFileSync(join(out, 'report.md'), 'My own text.')
  const ran = await muster(...plan(task('write', { output: 'report.md' })), '--out', 'out', '--json')
  writeFileSync(join(ran.json().folder, 'report.md'), 'Newer text.')
  await muster('continue', ran.json().id)
  expect(readFileSync(join(out, 'report (2).md'), 'utf8')).toBe('Newer text.')
  expect(ran.json().copied).toEqual([join(out, 'report (2).md')])
  expect(readdirSync(out).sort()).toEqual(['report (2).md', 'report.md'])
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toBe('My own text.')
})

test("a model's control codes never reach the terminal, and a large result arrives whole", async () => {
  const reply = `\u001b]0;title\u0007\u001b[2J\u009b31m\rhidden ${'x'.repeat(1_000_000)}`
  const { muster, plan } = await testCli(() => reply)
  const ran = await muster(...plan(task('a', { title: 'Red \u001b[31m title' })), '--json')
  const { id, tasks } = ran.json()
  expect(tasks[0].output).toBe(reply)
  for (const { stdout, stderr } of [ran, await muster('trace', id), await muster('show', id)]) {
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u)
  }
})

test('call reaches any method, and waits for the work that it starts', async () => {
  const { muster } = await testCli()
  const input = { plan: { tasks: [task('a')] }, start: true, review: false }
  const { id } = (await muster('call', 'projects.create', JSON.stringify(input))).json()
  expect((await muster('call', 'projects.get', JSON.stringify({ projectId: id }))).json().status).toBe('done')
})

test("continue keeps a run's flags over the variables that they stood in for, until one is changed", async () => {
  const { muster, start, plan, server } = await testCli()
  const chain = [task('a', { gate: 'Go on?' }), task('b', { gate: 'Go on?', dependsOn: ['a'] })]
  const flags = ['--model', 'flagged', '--price', '3,4', '--json']
  const held = (await muster(...plan(...chain, task('c', { dependsOn: ['b'] })), ...flags)).json()
  await muster('answer', held.signals[0].id, 'approve')
  const kept = (await muster('continue', held.id, '--json')).json()
  expect(kept.model).toMatchObject({ model: 'flagged', price: { input: 3, output: 4 } })
  await muster('answer', kept.signals[0].id, 'approve')
  await start(['continue', held.id], { MUSTER_MODEL: 'changed' }).ended
  expect(server.calls.map(({ body }) => body.model)).toEqual(['flagged', 'flagged', 'changed'])
})

test('after reject, continue reviews the other outputs and asks again, and a second reject ends the run', async () => {
  const { muster, plan, server, cwd } = await testCli(({ kind }) => (kind === 'review' ? PASSED : 'Text'))
  plan(task('draft', { gate: 'Good?' }), task('final', { dependsOn: ['draft'] }), task('aside'))
  const { id, signals } = (await muster('run', '--plan', 'plan.json', '--out', 'out', '--json')).json()
  expect(readdirSync(join(cwd, 'out'))).toEqual(['aside.md'])
  await muster('answer', signals[0].id, 'reject')
  expect((await muster('resume', id, '--json')).json()).toMatchObject({ run: [], held: ['final'] })

  const asked = await muster('continue', id, '--json')
  expect([asked.status, asked.json().signals]).toMatchObject([3, [{ question: 'Good?' }]])
  await muster('answer', asked.json().signals[0].id, 'reject')
  expect((await muster('show', id, '--json')).json()).toMatchObject({
    status: 'done',
    tasks: [{ status: 'done' }, { status: 'cancelled' }, { status: 'done' }],
    review: { verdict: 'passed' },
  })
  expect(server.calls.map(({ kind }) => kind)).toEqual(['task', 'task', 'review'])
})

test('a rejection stands while continue runs what another answer has let go', async () => {
  const { muster, plan } = await testCli()
  const branch = (key: string) => [task(key, { gate: key }), task(`after-${key}`, { dependsOn: [key] })]
  const { id, signals } = (await muster(...plan(...branch('approve'), ...branch('reject')), '--json')).json()
  for (const signal of signals) await muster('answer', signal.id, signal.question)
  const continued = await muster('continue', id, '--json')
  expect([continued.status, continued.json()]).toMatchObject([1, { status: 'done', outputs: ['after-approve.md'] }])
})

test('run points out what a plan names in vain', async () => {
  const { muster, plan } = await testCli()
  const first = task('a', { skills: ['juggling'], checks: { words: [1, 2] } })
  const { stdout } = await muster(...plan(first, task('b', { dependsOn: ['a'] })))
  expect(stdout).toMatch(/"a" writes no output, so its checks do not apply.\nThe skill "juggling" does not exist/)
})

test('revise changes the whole project or one output, and a path alone is no request', async () => {
  const { muster } = await testCli(({ kind, prompt, system }) => {
    if (kind === 'plan' || kind === 'review') return kind === 'plan' ? JSON.stringify(ARTICLE) : PASSED
    if (system.startsWith("You pass a user's request")) return '{"tasks":["research"]}'
    return prompt.includes('wasps') ? 'Wasps.' : 'Bees.'
  })
  const { id, folder } = (await muster('run', 'Write about bees', '--json')).json()
  expect((await muster('revise', id, 'bees.md')).status).toBe(2)
  expect((await muster('revise', id, 'other.md', 'Shorter')).stderr).toContain('"other.md" is not one of')
  const revised = await muster('revise', id, 'Make it about wasps', '--json')
  expect([revised.status, revised.json().tasks]).toMatchObject([0, [{ attempts: 2 }, { attempts: 2 }]])
  expect(readFileSync(join(folder, 'bees.md'), 'utf8')).toBe('Wasps.')
})
