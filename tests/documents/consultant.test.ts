import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { strFromU8, unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { readDocument, readTablesJson } from '../../src-main/documents/documents.ts'
import { unshare } from '../../src-main/documents/shared-text.ts'
import { BRIEF, CHANGES, consultantScript, makeInputs } from '../support/consultant.ts'
import { tempFolder } from '../support/core.ts'
import { testEngine } from '../support/engine.ts'
import { PASSED, useTool } from '../support/model-server.ts'
import { convert, NO_LIBREOFFICE, writePages } from '../support/office.ts'

test(
  '30 PDFs and a spreadsheet become a cited Word report, and then two sections change',
  { timeout: 180_000 },
  async ({ skip }) => {
    skip(!!NO_LIBREOFFICE, NO_LIBREOFFICE)
    const folder = tempFolder()
    const attachments = await makeInputs(folder)
    const { call, run, settled } = await testEngine(consultantScript)

    const project = await run({ brief: BRIEF, attachments, review: true })
    const file = { projectId: project.id, path: 'report.docx' }
    expect(project).toMatchObject({ status: 'done', problem: null, tasksDone: 32 })
    expect(project.costUsd).toBeLessThan(5)
    const receipt = await call('outputs.receipt', file)
    expect(receipt).toMatchObject({ verdict: 'passed', unread: [], unreadable: [] })
    expect(receipt.sources).toHaveLength(31)
    expect(receipt.checks.filter(({ passed }) => !passed)).toEqual([])
    expect(receipt.checks.findLast(({ kind }) => kind === 'citation')?.label).toMatch(/^31 quotes found/)

    await call('outputs.revise', { ...file, request: 'Add Oulu to the summary, and rethink the risks.' })
    expect(await settled(project.id)).toMatchObject({
      status: 'done',
      problem: null,
      outputs: [{ path: file.path, verdict: 'passed' }],
    })
    const versions = await call('files.versions', file)
    const parts = await call('files.compare', { ...file, from: versions.at(-1)!.id, to: versions[0]!.id })
    const without = (change: string) =>
      parts
        .filter((part) => part.change !== change)
        .map(({ text }) => text)
        .join('')
    expect(without('removed')).toBe(
      CHANGES.reduce((text, change) => text.replace(change.old, change.new), without('added')),
    )

    const docx = join(project.folder, file.path)
    const entries = unzipSync(readFileSync(docx))
    expect(strFromU8(entries['word/document.xml']!)).toContain('<w:pStyle w:val="Heading2"/>')
    const printed = await readDocument((await convert(folder, 'pdf', [docx]))[0]!)
    expect(printed.parts.length).toBeGreaterThanOrEqual(9)
    expect(printed.parts.length).toBeLessThanOrEqual(11)
    for (const text of [
      'Tampere and Oulu',
      'Finland | 2030-11-02 | 196,000',
      '215,300 196,000 156,300',
      'Θερμική',
      'heat pump market 7',
      'interview-30.pdf, p. 2',
    ]) {
      expect(printed.text.replaceAll(/\s+/g, ' ')).toContain(text)
    }

    expect(JSON.parse(unshare(await readTablesJson(attachments.at(-1)!)))).toMatchObject([
      {
        name: 'Sales',
        columns: ['Country', 'Counted', 'Units'],
        rows: [
          ['Sweden', '2030-12-31', 215_300],
          ['Finland', '2030-11-02', 196_000],
          ['Norway', '2030-12-31 14:30:00', 156_300],
        ],
      },
      { name: 'Prices', rows: [['Air', 8200.5]] },
    ])
  },
)

test('a password-protected PDF is named on the receipt, and the run goes on', async ({ skip }) => {
  skip(!!NO_LIBREOFFICE, NO_LIBREOFFICE)
  const folder = tempFolder()
  const options = {
    EncryptFile: { type: 'boolean', value: 'true' },
    DocumentOpenPassword: { type: 'string', value: 'secret' },
  }
  const attachments = await convert(folder, `pdf:writer_pdf_Export:${JSON.stringify(options)}`, [
    writePages(folder, 'locked', ['Hidden']),
  ])
  const { call, run } = await testEngine(({ turn, last }) =>
    turn === 0 ? useTool('files_read', { path: 'inputs/locked.pdf' }) : last,
  )

  const project = await run({
    attachments,
    plan: { tasks: [{ key: 'read', instructions: 'Read it.', output: 'a.md' }] },
  })
  expect(project.status).toBe('done')
  expect(await call('outputs.receipt', { projectId: project.id, path: 'a.md' })).toMatchObject({
    sources: [],
    unreadable: [{ path: 'inputs/locked.pdf', cause: 'inputs/locked.pdf is password-protected.' }],
  })
})

test('an invented address, quote and file, and an unread input, each show on the receipt', async () => {
  const folder = tempFolder()
  const attachments = ['notes.txt', 'ignored.txt'].map((name) => join(folder, name))
  // They are too long to be put into the prompt, where they would count as read.
  for (const file of attachments) writeFileSync(file, 'Sales rose by 12% in March.\n'.repeat(10_000))
  const reply = `Sales doubled.[^1] See https://example.org/invented and [the forecast](forecast.xlsx).[^2]

[^1]: notes.txt: "sales doubled in March"
[^2]: ghost.pdf, p. 3: "all is well"`
  const { call, run, server } = await testEngine(({ kind, turn }) => {
    if (kind === 'review') return PASSED
    return turn === 0 ? useTool('files_read', { path: 'inputs/notes.txt' }) : reply
  })

  const project = await run({
    attachments,
    review: true,
    plan: { tasks: [{ key: 'write', instructions: 'Write.', output: 'a.md' }] },
  })
  const receipt = await call('outputs.receipt', { projectId: project.id, path: 'a.md' })
  expect(receipt).toMatchObject({ sources: ['inputs/notes.txt'], unread: ['inputs/ignored.txt'] })
  expect(receipt.checks.filter(({ passed }) => !passed).map(({ label, detail }) => `${label}: ${detail}`)).toEqual([
    'Cites https://example.org/invented: No task fetched it, and it is in neither the brief nor an attachment.',
    'Cites notes.txt: "sales doubled in March" is not in that file.',
    'Cites ghost.pdf, p. 3: No such file is attached.',
    'Refers to forecast.xlsx: There is no such file in the project.',
  ])

  expect(server.calls.find(({ kind }) => kind === 'review')?.prompt).toContain('Cites ghost.pdf')
})

test('a file that a task only claims to have written shows on the receipt', async () => {
  const { call, run } = await testEngine(({ kind }) =>
    kind === 'review' ? PASSED : 'I saved the table as `prices.xlsx`.',
  )
  const project = await run({ review: true, plan: { tasks: [{ key: 'write', instructions: 'Make a table.' }] } })
  const { checks } = await call('outputs.receipt', { projectId: project.id, path: project.outputs[0]!.path })
  expect(checks).toContainEqual(expect.objectContaining({ label: 'Refers to prices.xlsx', passed: false }))
})

test.for([
  ['fails', { status: 400, text: 'No.' }],
  ['cannot be understood', { text: 'Looks great, passed!' }],
] as const)('a reviewer that %s passes nothing', async ([, reply]) => {
  const { run } = await testEngine(({ kind }) => (kind === 'review' ? reply : 'Text.'))
  const project = await run({ review: true, plan: { tasks: [{ key: 'write', instructions: 'Write.' }] } })
  expect(project).toMatchObject({ verdict: 'unreviewed', outputs: [{ verdict: 'unreviewed' }] })
})

test('only a task that has sources is told how to cite', async () => {
  const { run, server } = await testEngine(({ task }) => (task === 'find' ? 'See https://example.org/a.' : 'Text.'))
  const tasks = [
    { key: 'alone', instructions: 'Write.' },
    { key: 'find', instructions: 'Find.' },
    { key: 'after', instructions: 'Write.', dependsOn: ['find'] },
  ]
  await run({ plan: { tasks } })
  expect(server.calls.filter(({ prompt }) => prompt.includes('Cite in footnotes')).map(({ task }) => task)).toEqual([
    'after',
  ])
})
