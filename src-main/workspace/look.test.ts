import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import { useTool } from '../../tests/support/model-server.ts'
import { planOf } from '../../tests/support/plans.ts'
import { renderDocument } from '../documents/documents.ts'
import { createCanvas } from '../documents/render/canvas.ts'
import { openPackage } from '../documents/write/office/package.ts'

function save(name: string, content: string | Uint8Array) {
  const file = join(tempFolder(), name)
  writeFileSync(file, content)
  return file
}
const picture = (name: string) => save(name, createCanvas(40, 20).toBuffer('image/png'))
const opened = (folder: string, name: string) => openPackage(readFileSync(join(folder, name)))

test("documents take the user's look, also once its files have moved, and a project's choices come first", async () => {
  const { run, call } = await testEngine(() => '# Sales\n\nSales rose by a tenth.')
  const logo = picture('logo.png')
  await call('look.update', { accent: '7A2E3B', font: 'Georgia', paper: 'letter', logo })
  rmSync(logo)
  const { id, folder } = await run({ plan: planOf({ a: { output: 'a.docx' } }) })
  const file = opened(folder, 'a.docx')
  expect(file.text('/word/styles.xml')).toMatch(/Georgia.*7A2E3B/)
  expect(file.text('/word/document.xml')).toContain('<w:pgSz w:w="12240" w:h="15840"/>')
  expect(file.links('/word/header1.xml', 'image')).toHaveLength(1)

  const preview = (projectId?: string) => call('look.preview', { projectId, format: 'docx' })
  expect(await call('look.update', { projectId: id, accent: '#060' })).toEqual({ accent: '#006600' })
  expect(await preview(id)).not.toBe(await preview())
  await call('look.update', { projectId: id, accent: null })
  expect(await preview(id)).toBe(await preview())
  expect(await call('look.update', { logo: null, font: null })).toEqual({ accent: '#7a2e3b', paper: 'letter' })
})

test('what cannot be used is refused, and changes nothing', async () => {
  const { call } = await testEngine(() => '')
  const word = save('a.docx', (await renderDocument('a.docx', 'Hi')).bytes)
  for (const [change, message] of [
    [{ accent: 'blueish' }, 'a colour is written like'],
    [{ font: 'Arial', logo: word }, 'a.docx is not a picture'],
    [{ wordTemplate: picture('a.png') }, 'not a Word file'],
    [{ slidesTemplate: word }, 'template'],
    [{ logo: join(tempFolder(), 'none.png') }, 'There is no file'],
  ] as const)
    await expect(call('look.update', change)).rejects.toThrow(message)
  expect(await call('look.get', {})).toEqual({})
})

test("a picture comes from the project's folder, and one from elsewhere is sent back", async () => {
  const outside = picture('far.png')
  const { run, server } = await testEngine(
    ({ turn }) => `# Site\n\nThe site from above.\n\n![Map](${turn ? 'inputs/site%20map.png' : outside})`,
  )
  const { folder } = await run({ plan: planOf({ a: { output: 'a.docx' } }), attachments: [picture('site map.png')] })
  expect(JSON.stringify(server.calls[1])).toContain('There is no file')
  expect(opened(folder, 'a.docx').links('/word/document.xml', 'image')).toHaveLength(1)
})

test('a task is given the guide to its own format only, and can ask for another', async () => {
  const { run, server } = await testEngine(({ task, turn }) =>
    task === 'note' && turn === 0 ? useTool('files_guide', { format: 'pptx' }) : '# Sales\n\nSales rose by a tenth.',
  )
  await run({ plan: planOf({ note: [], paper: { output: 'a.pdf', dependsOn: ['note'] } }) })
  const guides = server.calls.map((request) => [...new Set(JSON.stringify(request).match(/# Writing an? \.\w+/g))])
  expect(guides.slice(0, 3)).toEqual([[], ['# Writing a .pptx'], ['# Writing a .docx']])
})
