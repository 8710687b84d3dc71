import { expect, test } from 'vitest'
import { PASSED, type Scripted, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { engineOn } from '../../../tests/support/providers/all.ts'

const DECK = '## Sales rose\n\nThey rose in every region this year.\n\n## Costs fell\n\nThey fell by a tenth.'

async function runWith(replies: (string | Scripted)[], { review = false } = {}) {
  const world = await engineOn('Anthropic', ({ kind, turn }) => (kind === 'review' ? PASSED : replies[turn]!))
  const project = await world.run({ plan: planOf({ a: { output: 'a.pptx' } }), review })
  const { calls, refusals } = world.server
  expect([project.statuses, refusals]).toEqual([{ a: 'done' }, []])
  const preview = await world.call('files.preview', { projectId: project.projectId, path: 'a.pptx' })
  return { calls, shown: calls.map(({ pictures }) => pictures.length), text: 'text' in preview ? preview.text : '' }
}

test('the pages of a written file cost no call, only changed ones are shown again, and the reviewer sees them', async () => {
  const write = useTool('files_write', { path: 'a.pptx', content: DECK })
  const edit = useTool('files_edit', { path: 'a.pptx', old: 'a tenth', new: 'a fifth' })
  const { calls, shown } = await runWith([write, edit, 'NOTE: Two slides.'], { review: true })
  // The changed slide takes the place of its old picture.
  expect(shown.slice(0, 4)).toEqual([0, 2, 2, 2])
  expect(calls[3]!.prompt).toContain('a.pptx has 2 slides.')
})

test.each([
  ['KEEP', 'a tenth'],
  ['Both slides look fine to me.\n\n- Nothing is cut off.', 'a tenth'],
  [DECK.replace('a tenth', 'a fifth'), 'a fifth'],
])('a reply is shown once as its pages, and after %j the file says "%s"', async (answer, words) => {
  const { shown, text } = await runWith([DECK, answer])
  expect(shown).toEqual([0, 2])
  expect(text).toContain(words)
})

test('a task is told one way to hand over a deck, and its revision is shown the source', async () => {
  const world = await engineOn('Anthropic', ({ turn, prompt }) => {
    if (turn > 0) return 'NOTE: Two slides.'
    return prompt.includes('Changes asked for')
      ? useTool('files_edit', { path: 'a.pptx', old: 'a tenth', new: 'a fifth' })
      : useTool('files_write', { path: 'a.pptx', content: DECK })
  })
  const { projectId } = await world.run({ plan: planOf({ a: { output: 'a.pptx' } }), review: false })
  const { calls } = world.server
  expect(calls[0]!.system + calls[0]!.prompt).not.toMatch(/Your reply (?:is saved|goes)/)
  await world.call('outputs.revise', { projectId, path: 'a.pptx', request: 'It was a fifth.', confirmed: true })
  await world.settled(projectId)
  expect(calls[2]!.prompt).toContain(`<file path="a.pptx">\n${DECK}\n</file>`)
  expect(await world.call('files.preview', { projectId, path: 'a.pptx' })).toMatchObject({
    text: expect.stringContaining('a fifth'),
  })
})
