import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const REPORT = '# Sales\n\nSales rose by a tenth.'
const POEM = 'Roses are red\nViolets are blue\nSugar is sweet'
const write = (path: string, content: string) => useTool('files_write', { path, content })

test.each([
  [REPORT, ['a.md', 'figures.csv']],
  ['Sales rose by a tenth in the north, and fell everywhere else.', ['a.md', 'figures.csv']],
  ['Die Zahlen stehen jetzt alle sauber geordnet in figures.csv, wie gewünscht.', ['figures.csv']],
  ['NOTE: The figures are ready.\n\n- Two regions\n- One year', ['figures.csv']],
  ['a,b\n1,2\n\n3,4', ['figures.csv']],
])('beside a file that the plan did not name, the reply %j gives %j', async (reply, paths) => {
  const { run } = await testEngine(({ turn }) => (turn ? reply : write('figures.csv', 'a,b\n1,2\n\n3,4')))
  const { outputs, read } = await run({ plan: planOf({ a: [] }) })
  expect(outputs.map(({ path }) => path)).toEqual(paths)
  expect(paths.includes('a.md') ? read('a.md') : outputs[0]!.note).toBe(reply.replace('NOTE: ', ''))
})

test.each([
  'Done. I have created report.md',
  'I have saved the report as **report.md**. It has:\n\n- A summary\n- The figures',
  'I have created the report.',
  '## All done\n\nI have created report.md for you.',
  'Ich habe report.md erstellt.',
  'NOTE: All finished.',
])('the claim %j is sent back within the attempt', async (claim) => {
  const { run } = await testEngine(({ turn }) => (turn ? REPORT : claim))
  const project = await run({ plan: planOf({ a: { output: 'report.md' } }) })
  expect([project.read('report.md'), project.tasks.a!.attempts]).toEqual([REPORT, 1])
})

test.each(['Der Bericht ist fertig und liegt im Ordner.', 'The report is ready for you.', '报告已完成。'])(
  'the remark %j does not become a Word file unasked',
  async (remark) => {
    const { run, call } = await testEngine(({ turn }) => (turn ? REPORT : remark))
    const { projectId } = await run({ plan: planOf({ a: { output: 'a.docx' } }) })
    expect(await call('tasks.replies', { projectId })).toEqual({ a: REPORT })
  },
)

test('a short answer with a figure becomes the Word file at once', async () => {
  const { run, server } = await testEngine(() => 'East sold most, with 19,450.')
  expect((await run({ plan: planOf({ a: { output: 'a.docx' } }) })).outcome).toBe('done')
  expect(server.calls).toHaveLength(1)
})

test.each([
  ['a.md', 'I am sorry that your parcel is late. It arrives on Monday.', ''],
  ['a.docx', 'The office is closed on Monday.', ''],
  ['a.md', 'NOTE: The office is closed on Monday.', 'FULL TEXT: '],
  ['a.md', 'This file, a.md, lists our rules. There are none.', '**FULL TEXT:**\n\n'],
])('a real %s that reads like a note arrives: %j', async (output, text, mark) => {
  const { run, call } = await testEngine(({ turn }) => (turn ? mark + text : text))
  const { projectId, outcome } = await run({ plan: planOf({ a: { output } }) })
  expect([outcome, await call('tasks.replies', { projectId })]).toEqual(['done', { a: text }])
})

test.each([
  'Done. I have created report.docx',
  'Ich habe report.docx erstellt.',
  'NOTE: All finished.',
  'Sorry, I cannot make Word files.',
  'FULL TEXT: I have created report.docx',
])('the claim %j is never delivered, even if it is kept up', async (claim) => {
  const { run } = await testEngine(() => claim)
  const project = await run({ plan: planOf({ a: { output: 'report.docx' } }) })
  expect(project).toMatchObject({
    outcome: 'failed',
    problem: expect.stringContaining('report.docx has not been written'),
  })
  expect(existsSync(join(project.folder, 'report.docx'))).toBe(false)
})

test.each(['report.md', 'report.docx'])('a bad chart in %s is sent back within the attempt', async (output) => {
  const { run, server } = await testEngine(({ turn }) => (turn ? REPORT : `${REPORT}\n\n\`\`\`chart\n{"type":\n\`\`\``))
  expect(await run({ plan: planOf({ a: { output } }) })).toMatchObject({
    outcome: 'done',
    tasks: { a: { attempts: 1 } },
  })
  expect(server.calls.map(({ last }) => last.includes('cannot be drawn'))).toEqual([false, true])
})

async function poemWith(change: (call: any) => any, poem = POEM) {
  const engine = await testEngine((call) =>
    call.kind === 'review' ? PASSED : call.prompt.includes('# Changes asked for') ? change(call) : poem,
  )
  const { projectId } = await engine.run({ plan: planOf({ poem: [] }), review: true })
  async function ask(request: string) {
    await engine.call('outputs.revise', { projectId, path: 'poem.md', request })
    return engine.settled(projectId)
  }
  async function askOnProject(request: string) {
    await engine.call('projects.revise', { projectId, request })
    return engine.settled(projectId)
  }
  return { ...engine, projectId, ask, askOnProject }
}

test.each([
  'I have changed the poem so that it is about tulips, as you asked me to.',
  'Sorry, but I cannot make roses rhyme with tulips in three lines.',
  'Das Gedicht ist nun wie gewünscht geändert und handelt von Tulpen.',
  'UNCHANGED: Tulips do not scan.',
])('after Ask for changes, %j leaves the poem alone and says so', async (reply) => {
  const project = await (await poemWith(() => reply)).ask('Make it about tulips')
  const reason = reply.replace('UNCHANGED: ', '')
  expect(project.read('poem.md')).toBe(POEM)
  expect(project).toMatchObject({
    outcome: 'problems',
    problem: `Nothing changed in poem.md: ${reason}`,
    outputs: [{ verdict: 'unverified', unchanged: reason }],
  })
})

const APOLOGY = 'Dear Ann,\nI am sorry that the parcel is late.\nYours, Bo'
test.each([
  [POEM, 'Das Gedicht ist nun wie gewünscht geändert.'],
  [POEM, '诗已按要求修改。'],
  [POEM, POEM],
  [POEM, 'FULL TEXT: I have changed the poem.'],
  [POEM, 'UNCHANGED: Tulips do not scan.'],
  [REPORT, 'Here is what is different now:\n\n- Tulips\n- A shorter end'],
  [APOLOGY, 'I have changed the letter.'],
])('after a request on the whole project, %j is not replaced by %j, and is not passed', async (text, reply) => {
  const project = await (await poemWith(() => reply, text)).askOnProject('Make it about tulips')
  expect([project.read('poem.md'), project.outcome]).toEqual([text, 'problems'])
  expect(project.problem).toMatch(/^Nothing changed in poem.md: /)
})

test.each([
  [{ a: 'UNCHANGED: It is right.', b: 'UNCHANGED: It agrees.' }, 'Nothing changed in b.md: It agrees.'],
  [{ a: 'Other', b: 'UNCHANGED: It agrees.' }, null],
])('an output need not change after the task that a request starts at has: %j', async (replies, problem) => {
  const { run, call, settled } = await testEngine(({ task, prompt }) => {
    if (!task) return '{"tasks":["a"]}'
    return prompt.includes('# Changes asked for') ? replies[task] : 'Text'
  })
  const { projectId } = await run({ plan: planOf({ a: [], b: ['a'] }) })
  await call('projects.revise', { projectId, request: 'Change it' })
  expect((await settled(projectId)).problem).toBe(problem)
})

test.each(['ask', 'askOnProject'] as const)('a text that is new throughout arrives by %s', async (how) => {
  const haiku = 'Tulpen im Regen, leise.'
  const poem = await poemWith(({ last }) => (last.includes('FULL TEXT:') ? `FULL TEXT: ${haiku}` : haiku))
  const project = await poem[how]('One line, in German')
  expect([project.outcome, project.read('poem.md')]).toEqual(['passed', haiku])
})

test('a letter of apology can be changed', async () => {
  const changed = APOLOGY.replace('late', 'lost')
  expect((await (await poemWith(() => changed, APOLOGY)).ask('It is lost')).read('poem.md')).toBe(changed)
})

test('a changed document that comes as the reply is its new version', async () => {
  const project = await (await poemWith(() => POEM.replace('Roses are red', 'Roses are white'))).ask('White roses')
  expect([project.outcome, project.read('poem.md')]).toEqual(['passed', POEM.replace('red', 'white')])
})

test('a second request that changes nothing is not done and passed, and a third that does is', async () => {
  let edit: object | undefined = { old: 'red', new: 'white' }
  const { ask } = await poemWith(({ turn }) =>
    edit && turn < 2 ? useTool(turn ? 'files_edit' : 'files_read', { path: 'poem.md', ...edit }) : 'Changed it.',
  )
  expect(await ask('White roses')).toMatchObject({ outcome: 'passed' })
  edit = undefined
  expect(await ask('Shorter')).toMatchObject({ outcome: 'problems', outputs: [{ unchanged: 'Changed it.' }] })
  edit = { old: 'sweet', new: 'dear' }
  expect(await ask('Dear sugar')).toMatchObject({ outcome: 'passed', outputs: [{ unchanged: null }] })
})

test("a note does not replace the document after the review's findings either, and is not asked for twice", async () => {
  const { run } = await testEngine(({ kind, prompt }) => {
    if (kind === 'review') return JSON.stringify({ verdict: 'changes', reasons: ['Too sweet'] })
    return prompt.includes('Too sweet') ? 'I have fixed the poem.' : POEM
  })
  const project = await run({ plan: planOf({ poem: [] }), review: true })
  expect([project.read('poem.md'), project.verdict, project.tasks.poem!.attempts]).toEqual([POEM, 'changes', 2])
})

test("a person's last step delivers their files", async () => {
  const { run, call, settled } = await testEngine(() => 'Text')
  const files = ['signed.txt', 'data.csv'].map((name) => join(tempFolder(), name))
  for (const file of files) writeFileSync(file, 'Mine')
  const { projectId, signals } = await run({ plan: planOf({ sign: { assignee: 'me', output: 'offer.txt' }, a: [] }) })
  await call('signals.answer', { signalId: signals[0]!.id, action: 'done', note: 'Signed today', files })
  const project = await settled(projectId)
  expect(project.outputs.map(({ path, note }) => [path, note, project.read(path)])).toEqual([
    ['data.csv', 'Signed today', 'Mine'],
    ['offer.txt', 'Signed today', 'Mine'],
    ['a.md', null, 'Text'],
  ])
  expect(project.outcome).toBe('done')
})

test('the plan says that an output cannot be made, and the work is not lost for it', async () => {
  const plan = planOf({ a: [], b: { dependsOn: ['a'], output: 'poster.png', skills: ['web'] } })
  const { run, call, settled } = await testEngine(({ kind }) => (kind === 'plan' ? JSON.stringify(plan) : REPORT))
  const { projectId, trace } = await run({ brief: 'Make a poster.', start: false })
  expect(trace.at(-1)!.text).toContain('You will get poster.md instead.')
  expect((await call('projects.resume', { projectId })).warnings).toEqual([
    expect.stringMatching(/^poster.png can be made only .* You will get poster.md instead.$/),
  ])
  await call('projects.start', { projectId })
  const project = await settled(projectId)
  expect([project.problem, project.read('poster.md')]).toEqual(['1 output not in the format asked for.', REPORT])
})

test('a deck that is given as the reply goes back once for a slide that does not fit', async () => {
  const { run, server } = await testEngine(() => `# Deck\n\n## Crowded\n\n${'- One more point to make\n'.repeat(40)}`)
  expect(await run({ plan: planOf({ a: { output: 'deck.pptx' } }) })).toMatchObject({ outcome: 'done' })
  expect(server.calls.map(({ last }) => last.includes('does not fit'))).toEqual([false, true])
})
