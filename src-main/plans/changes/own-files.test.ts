import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { renderDocument } from '../../documents/documents.ts'

const bodyOf = (file: string) => strFromU8(unzipSync(readFileSync(file))['word/document.xml']!)

test("a revised copy of the user's file is delivered, checked and reviewed, and the original stays", async () => {
  const original = join(tempFolder(), 'lease.docx')
  const text = 'Rent is due in 10 days.[^1]\n\nAttached as plan.pdf is the plan.\n\n[^1]: deed.pdf, p. 2: "in advance"'
  writeFileSync(original, (await renderDocument('lease.docx', text)).bytes)
  const edits = [{ old: '10 days', new: '30 days', comment: 'Fairer.' }]
  const { run, server } = await testEngine(({ kind, turn }) => {
    if (kind === 'review') return PASSED
    return turn === 0
      ? useTool('files_revise', { from: 'inputs/lease.docx', path: 'lease.docx', edits })
      : 'NOTE: Done.'
  })
  const plan = planOf({
    a: { instructions: 'Change a copy of inputs/lease.docx with files_revise.', output: 'lease.docx' },
  })
  const project = await run({ plan, attachments: [original], review: true })
  expect(server.calls[0]!.prompt).toContain('# Changing a file that exists')
  expect(project.outputs).toMatchObject([{ path: 'lease.docx', verdict: 'passed' }])
  expect(project.outputs[0]!.checks.filter(({ passed }) => !passed)).toEqual([])
  expect(server.calls.at(-1)!.prompt).toMatch(/due in 30 days.*deleted "10".*Fairer/s)
  expect(readFileSync(join(project.folder, 'inputs/lease.docx'))).toEqual(readFileSync(original))
})

test('an output that the user has restyled is changed in place, and cannot be written anew', async () => {
  const { run, call, settled, server } = await testEngine(({ prompt, turn }) => {
    if (!prompt.includes('Say Friday')) return 'We meet on Monday.'
    return [
      useTool('files_write', { path: 'memo.docx', content: 'We meet on Friday.' }),
      useTool('files_edit', { path: 'memo.docx', old: 'Monday', new: 'Friday' }),
      'NOTE: Done.',
    ][turn]!
  })
  const { projectId, folder } = await run({ plan: planOf({ a: { output: 'memo.docx' } }) })
  const file = join(folder, 'memo.docx')
  const restyled = bodyOf(file).replace(
    /<w:r>(<w:rPr>.*?<\/w:rPr>|<w:rPr\/>)?/,
    '<w:r><w:rPr><w:color w:val="AA0000"/></w:rPr>',
  )
  writeFileSync(file, zipSync({ ...unzipSync(readFileSync(file)), 'word/document.xml': Buffer.from(restyled) }))
  server.calls.length = 0
  await call('outputs.revise', { projectId, path: 'memo.docx', request: 'Say Friday', confirmed: true })
  await settled(projectId)
  expect(server.calls[0]!.prompt).toContain('the parts concerned with files_revise')
  expect(server.calls[1]!.last).toContain('writing it anew would lose that')
  expect(bodyOf(file)).toMatch(/<w:delText[^>]*>Monday<.*<w:ins [^>]*><w:r><w:rPr><w:color w:val="AA0000"\/>.*Friday/)
})
