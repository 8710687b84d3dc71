import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { renderDocument, renderPages } from '../documents.ts'
import { createCanvas, loadImage } from './canvas.ts'

async function darkShare(png: Uint8Array) {
  const image = await loadImage(png)
  const context = createCanvas(image.width, image.height).getContext('2d')
  context.drawImage(image, 0, 0)
  const { data } = context.getImageData(0, 0, image.width, image.height)
  return data.filter((level, index) => index % 4 === 0 && level < 160).length / (data.length / 4)
}

test.each(['pdf', 'docx', 'pptx'])('the pages of a real .%s file are counted and drawn', async (extension) => {
  const file = join(tempFolder(), `a.${extension}`)
  const text = `## Long\n\n${'Many more words. '.repeat(60)}\n\n`.repeat(8)
  const written = await renderDocument(file, text)
  writeFileSync(file, written.bytes)
  const { count, pictures } = await renderPages(file, undefined, { pages: [2, 99, 1], width: 600 })
  expect([count, pictures.map(({ page }) => page)]).toEqual([written.pages, [1, 2]])
  expect((await loadImage(pictures[0]!.png)).width).toBe(600)
  expect(await darkShare(pictures[0]!.png)).toSatisfy((share) => share > 0.005 && share < 0.3)

  writeFileSync(file, written.bytes.subarray(0, 200))
  await expect(renderPages(file)).rejects.toThrow(`a.${extension} is damaged`)
})

test.each(['pdf', 'docx'])('a written .%s file says how much of each page is empty', async (extension) => {
  const { room } = await renderDocument(
    `a.${extension}`,
    '---\nfontsize: 11\n---\nWhy?\n[lines: 14]\n\\newpage\nThe end',
  )
  expect(room).toEqual([50, 100])
})

test('a write reports its slides and what overflows, the check counts them, and the window gets them', async () => {
  const content = `# Deck\n\n## Points\n\n${'- A point that takes up a good part of a line on the slide\n'.repeat(30)}`
  const results: string[] = []
  const { run, call } = await testEngine(({ kind, turn, last }) => {
    if (kind === 'review') return PASSED
    if (turn === 0) return useTool('files_write', { path: 'deck.pptx', content })
    results.push(last)
    return 'Written.'
  })
  const task = {
    key: 'deck',
    instructions: 'Write.',
    output: 'deck.pptx',
    checks: { pages: [1, 2] as [number, number] },
  }
  const { projectId } = await run({ review: true, plan: { tasks: [task] } })
  expect(results[0]).toMatch(/It has 3 slides\.\nSlide 2 \("Points"\) does not fit/)
  const file = { projectId, path: 'deck.pptx' }
  expect((await call('outputs.receipt', file)).checks).toContainEqual(
    expect.objectContaining({ label: 'Between 1 and 2 slides', passed: false, detail: 'It has 3 slides.' }),
  )
  expect(await call('files.pages', { ...file, from: 3, count: 4 })).toEqual({
    total: 3,
    pictures: [expect.stringMatching(/^data:image\/png;base64,/)],
  })
  await expect(call('files.pages', { projectId, path: '../deck.pptx' })).rejects.toMatchObject({ code: 'forbidden' })
})

test('a deck that is given as a reply and does not fit is sent back', async () => {
  const long = `## Points\n\n${'- A point that takes up a good part of a line on the slide\n'.repeat(30)}`
  const { run, call } = await testEngine(({ last }) =>
    last.includes('Slide 1 ("Points") does not fit') ? '## Points\n\n- One' : long,
  )
  const { projectId } = await run({ plan: { tasks: [{ key: 'deck', instructions: 'Write.', output: 'deck.pptx' }] } })
  expect(await call('files.pages', { projectId, path: 'deck.pptx', count: 0 })).toEqual({ total: 1, pictures: [] })
})
