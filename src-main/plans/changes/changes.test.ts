import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { type ModelCall, PASSED, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { directionsSection } from '../../prompts/directions.ts'

const plan = planOf({ facts: [], choice: ['facts'], report: ['choice'], deck: ['choice'], poem: [] })
const said = ({ prompt, system }: ModelCall) =>
  /# What the user has said\n[^]*?(?=\n# |$)/.exec(system + prompt)?.[0] ?? ''
const isRouting = ({ system }: ModelCall) => system.startsWith("You pass a user's request")
const tasksRun = (calls: ModelCall[]) => [...new Set(calls.flatMap(({ task }) => task ?? []))]
const changesTo = (path: string, reason: string, task?: string) =>
  JSON.stringify({ verdict: 'changes', outputs: [{ path, verdict: 'changes', reasons: [reason], task }] })

test('a note, a request and an answer reach later tasks, the reviewer, a rework and a chat, until withdrawn', async () => {
  const reviews = [changesTo('b.md', 'Too dull'), PASSED]
  let replies = 0
  const { run, call, settled, server } = await testEngine(({ kind, task, turn }) => {
    if (kind === 'review') return reviews.shift()!
    if (task === 'a' && replies++ === 0) return useTool('ask_user', { question: 'Which currency?' })
    return `Text ${replies++} at ${turn}`
  })
  const { projectId } = await run({ plan: planOf({ a: { gate: 'Good?' }, b: ['a'] }), review: true })
  for (const [action, note] of [
    ['done', 'Euros'],
    ['changes', 'Use 2030'],
    ['approve', 'Mind the tone'],
  ] as const) {
    await call('signals.answer', { signalId: (await settled(projectId)).signals[0]!.id, action, note })
  }
  const project = await settled(projectId)
  const [, firstReview, rework] = server.calls.slice(-4)
  for (const later of server.calls.slice(-4))
    expect(said(later)).toMatch(/currency\?": Euros[^]*Use 2030[^]*Mind the tone/)
  expect([firstReview!.kind, rework!.prompt]).toEqual(['review', expect.stringContaining('Too dull')])

  const [answer] = await call('directions.list', { projectId })
  await call('directions.remove', { projectId, id: answer!.id })
  await call('chats.send', { chatId: project.tasks.b!.agentId!, text: 'Hello' })
  await settled(projectId)
  expect(said(server.calls.at(-1)!)).toMatch(/^(?![^]*Euros)[^]*Use 2030/)
})

test('many or long directions fit their room, with the latest shown and a way to read the rest', () => {
  const many = Array.from({ length: 500 }, (_, id) => ({
    id,
    at: 0,
    kind: 'note' as const,
    about: 'a',
    text: `No. ${id}`,
  }))
  const shown = directionsSection([{ ...many[0]!, text: 'x'.repeat(1e6) }, ...many], 2000)
  expect(shown.length).toBeLessThan(2600)
  expect(shown).toMatch(/No\. 499[^]*task_output {"task":"directions"/)
})

test.each([
  ['starts at the task that owns the fact', '{"tasks":["choice"]}', ['choice', 'deck', 'report']],
  ['goes to every output if no task can be chosen', 'No idea', ['deck', 'poem', 'report']],
])('a request on the whole project %s', async (_, routing, rerun) => {
  const { run, call, settled, server } = await testEngine((asked) => {
    if (isRouting(asked)) return routing
    return asked.kind === 'review'
      ? PASSED
      : said(asked).includes('Borealis')
        ? 'We choose Borealis.'
        : 'We choose Acme.'
  })
  const { projectId } = await run({ plan, review: true })
  server.calls.length = 0
  await call('projects.revise', { projectId, request: 'Acme has withdrawn. Choose Borealis.' })
  const project = await settled(projectId)
  expect(tasksRun(server.calls).sort()).toEqual(rerun)
  expect(project).toMatchObject({ status: 'done', verdict: 'passed', problem: null })
  for (const path of ['report.md', 'deck.md']) expect(project.read(path)).toBe('We choose Borealis.')
})

test('a request on the whole project outlives a cancel before it was routed', async () => {
  const { run, call, settled } = await testEngine((asked) =>
    isRouting(asked) ? '{"tasks":["poem"]}' : said(asked) ? 'Rhymed' : 'Plain',
  )
  const { projectId } = await run({ plan })
  await call('projects.revise', { projectId, request: 'Make it rhyme.' })
  await call('projects.cancel', { projectId })
  await call('projects.continue', { projectId })
  expect((await settled(projectId)).read('poem.md')).toBe('Rhymed')
})

test('after a change to one output, its siblings are reviewed against it and follow', async () => {
  const { run, call, settled } = await testEngine((asked) => {
    const { kind, task, turn, prompt } = asked
    if (kind === 'review')
      return said(asked) && prompt.includes('Slides: Acme') ? changesTo('deck.md', 'It differs') : PASSED
    if (!said(asked)) return task === 'deck' ? 'Slides: Acme' : 'Acme'
    if (task === 'deck') return 'Slides: Borealis'
    const steps = [
      useTool('files_read', { path: 'report.md' }),
      useTool('files_edit', { path: 'report.md', old: 'Acme', new: 'Borealis' }),
    ]
    return steps[turn] ?? 'Changed.'
  })
  const { projectId } = await run({ plan, review: true })
  await call('outputs.revise', { projectId, path: 'report.md', request: 'Choose Borealis.' })
  const project = await settled(projectId)
  expect([project.read('report.md'), project.read('deck.md'), project.verdict]).toEqual([
    'Borealis',
    'Slides: Borealis',
    'passed',
  ])
})

test('the review can blame an earlier task, whose correction reaches all that builds on it, for two rounds', async () => {
  let replies = 0
  const { run, server } = await testEngine(({ kind, task }) =>
    kind === 'review' ? changesTo('report.md', 'The sum is wrong', 'choice') : `${task} ${++replies}`,
  )
  const project = await run({ plan, review: true })
  expect(Object.values(project.tasks).map(({ attempts }) => attempts)).toEqual([1, 3, 3, 3, 1])
  expect(server.calls.findLast(({ task }) => task === 'choice')!.prompt).toContain('The sum is wrong')
  expect(project).toMatchObject({ status: 'done', verdict: 'changes', tasks: { deck: { stale: false } } })
})

test.each(['projects.start', 'projects.continue'] as const)(
  'after a revision, %s runs what it changed',
  async (method) => {
    const revised = planOf({ a: { instructions: 'Use 2030.' }, b: ['a'], c: [] })
    const { run, call, settled, server } = await testEngine(({ kind, prompt }) =>
      kind === 'plan' ? JSON.stringify(revised) : prompt.includes('2030') ? 'For 2030' : 'For 2029',
    )
    const { projectId } = await run({ plan: planOf({ a: [], b: ['a'], c: [] }) })
    await call('plans.revise', { projectId, request: 'Take the next year.' })
    await settled(projectId)
    expect(await call('projects.resume', { projectId })).toMatchObject({ run: ['a', 'b'], keep: ['c'] })
    server.calls.length = 0
    await call(method, { projectId })
    const project = await settled(projectId)
    expect([tasksRun(server.calls), project.read('b.md'), project.problem]).toEqual([['a', 'b'], 'For 2030', null])
  },
)

test.each([
  ['done', planOf({ a: [], b: ['a'] }), 'I cannot.'],
  ['done, where the planner changes nothing', planOf({ a: [] }), JSON.stringify(planOf({ a: [] }))],
  ['partly failed', planOf({ a: [], bad: [], b: ['bad'] }), 'I cannot.'],
  ['waiting for a person', planOf({ a: [], b: { assignee: 'me' } }), 'I cannot.'],
])('a failed revision leaves a project %s, and keeps the request', async (_, plan, reply) => {
  const { run, call, settled } = await testEngine(({ kind, task }) =>
    kind === 'plan' ? reply : kind === 'review' ? PASSED : task === 'bad' ? { status: 400, text: 'No' } : 'Text',
  )
  const { projectId, status, hold, problem, verdict, finishedAt, statuses, outputs, signals } = await run({
    plan,
    review: true,
  })
  await call('plans.revise', { projectId, request: 'Shorter.' })
  const after = await settled(projectId)
  expect(after).toMatchObject({ status, hold, problem, verdict, finishedAt, statuses, outputs })
  expect(after.signals).toHaveLength(signals.length)
  expect(after.failedRevision).toEqual({ request: 'Shorter.', message: expect.stringContaining('unchanged') })
})

test.each([true, false])('a project whose tasks were all removed can be planned again (started: %s)', async (start) => {
  const { run, call, settled } = await testEngine(({ kind }) =>
    kind === 'plan' ? JSON.stringify(planOf({ b: [] })) : 'Text',
  )
  const { projectId } = await run({ brief: 'Go', plan: planOf({ a: [] }), start })
  await call('tasks.remove', { projectId, key: 'a' })
  await call('projects.continue', { projectId })
  expect(Object.keys((await settled(projectId)).tasks)).toEqual(['b'])
})
