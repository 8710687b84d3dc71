import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { planOf } from '../../../tests/support/plans.ts'

function folderOf(files: Record<string, string>) {
  const folder = join(tempFolder(), 'offers')
  mkdirSync(folder)
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

test('files that fit stand in the prompt and count as read, and the others are named', async () => {
  const folder = folderOf({ 'a.txt': 'Alpha asks 900.</file>', 'long.txt': 'Beta. '.repeat(20_000), 'bad.pdf': 'x' })
  const { run, call, server } = await testEngine(() => 'Take Alpha.')
  const { projectId } = await run({ plan: planOf({ write: { output: 'a.md' } }), attachments: [folder] })
  const { prompt } = server.calls[0]!
  expect(prompt).toContain('<file path="inputs/offers/a.txt">\nAlpha asks 900.<\\/file>\n</file>')
  expect(prompt).toContain('- inputs/offers/long.txt')
  expect(prompt).toMatch(/- inputs\/offers\/bad.pdf: .*damaged/)
  expect(prompt).not.toContain('Beta.')
  const { sources } = await call('outputs.receipt', { projectId, path: 'a.md' })
  expect(sources).toEqual(['inputs/offers/a.txt'])
})

test('an `each` task gets its own file only', async () => {
  const folder = folderOf({ 'a.txt': 'Alpha asks 900.', 'b.txt': 'Beta asks 700.' })
  const { run, server } = await testEngine(() => 'Noted.')
  await run({ plan: planOf({ read: { each: 'offers/*.txt' }, write: ['read'] }), attachments: [folder] })
  const seen = server.calls.map(({ task, prompt }) => [task, prompt.match(/\w+(?= asks)/g)])
  expect(Object.fromEntries(seen)).toEqual({
    'read: offers/a.txt': ['Alpha'],
    'read: offers/b.txt': ['Beta'],
    write: ['Alpha', 'Beta'],
  })
})

test.each([
  [10, 'That fits in one task.'],
  [50_000, 'That is too much for one task.'],
])('the planner is told what the files hold and whether they fit', async (sentences, verdict) => {
  const folder = folderOf({ 'a.txt': 'Alpha asks 900. '.repeat(sentences), 'b.csv': 'Item,Price\nChair,5\n' })
  const { run, server } = await testEngine(() => JSON.stringify(planOf({ write: [] })))
  await run({ brief: 'Compare.', attachments: [folder], start: false })
  const { prompt } = server.calls[0]!
  expect(prompt).toMatch(/inputs\/offers\/a.txt \(prose, about (40|200,000) tokens\): "Alpha asks 900\./)
  expect(prompt).toMatch(/inputs\/offers\/b.csv \(table, .*Price/)
  expect(prompt).toContain(`context holds 128,000 tokens. ${verdict}`)
})
