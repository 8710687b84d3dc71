import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../tests/support/model-server.ts'
import { schemaFaults } from '../../../tests/support/office-schema.ts'
import { convert, NO_LIBREOFFICE } from '../../../tests/support/office.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { testTools } from '../../../tests/support/tools.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const SCRIPTS = {
  'a.pptx': `import PptxGenJS from 'pptxgenjs'
    const deck = new PptxGenJS(), slide = deck.addSlide()
    slide.addText([{ text: 'Łódź ', options: { bold: true } }, { text: '42' }], { x: 1, y: 1, w: 4, h: 1, align: 'left' })
    slide.addImage({ path: 'inputs/logo.png', x: 6, y: 1, w: 1, h: 1 })
    slide.addChart('bar', [{ name: 'Sales', labels: ['a', 'b'], values: [1, 2] }], { x: 1, y: 2, w: 4, h: 3 })
    deck.writeFile({ fileName: 'a.pptx' }).then(() => console.log('Saved'))`,
  'b.docx': `const { Document, ImageRun, Packer, Paragraph } = require('docx'), fs = require('fs')
    const logo = new ImageRun({ type: 'png', data: fs.readFileSync('inputs/logo.png'), transformation: { width: 9, height: 9 } })
    const sections = [{ children: [new Paragraph('Łódź 42'), new Paragraph({ children: [logo] })] }]
    Packer.toBuffer(new Document({ sections })).then((bytes) => fs.writeFileSync('b.docx', bytes))`,
  'c.xlsx': `const { default: Excel } = await import('exceljs')
    const book = new Excel.Workbook()
    book.addWorksheet('S').addRows([['City', 'N'], ['Łódź', { formula: '6*7' }]])
    await book.xlsx.writeFile('c.xlsx')`,
  'd.xlsx': `import * as XLSX from 'xlsx'
    const book = XLSX.utils.book_new(XLSX.utils.json_to_sheet([{ City: 'Łódź', N: 42 }]), 'S')
    XLSX.writeFile(book, 'd.xlsx')`,
  'e.pdf': `import {
      PDFDocument as Pdf,
    } from 'pdf-lib'
    const pdf = await Pdf.create()
    pdf.addPage().drawText('Łódź 42', { x: 50, y: 500, font: await pdf.embedFont(require('fonts').regular) })
    return writeFile('e.pdf', await pdf.save())`,
}

test('the usual libraries load in the usual ways, and write sound files', async () => {
  const { run, put, root, workspace, projectId } = await testTools()
  put({ 'inputs/logo.png': Buffer.from(PIXEL, 'base64') })
  for (const [path, code] of Object.entries(SCRIPTS)) {
    expect(await run('run_js', { code })).toMatchObject({
      text: expect.stringContaining(`Wrote ${path}.`),
      failed: false,
    })
    expect(await workspace.readText(projectId, path)).toMatch(/Łódź.*42/)
    if (!path.endsWith('.pdf')) expect.soft(schemaFaults(readFileSync(join(root, path)))).toEqual([])
  }
  if (NO_LIBREOFFICE) return
  const files = ['a.pptx', 'b.docx', 'c.xlsx', 'd.xlsx'].map((path) => join(root, path))
  await convert(join(root, 'work'), 'pdf', files)
  for (const name of 'abcd') expect(await workspace.readText(projectId, `work/${name}.pdf`)).toMatch(/Łódź.*42/s)
})

test("text in writeTable's rows stays text", async () => {
  const { run, read } = await testTools()
  const rows = `[{ Code: '007', Note: '=1+1', Sum: 1.5 }, { Note: '\`=A1\` | **b**', Day: new Date('2031-02-03') }]`
  const code = `writeTable('t.csv', ${rows}); writeTable('t.xlsx', { Q1: ${rows} }); readTable('t.xlsx', 'Q1')`
  expect((await run('run_js', { code })).text).toContain(
    '[{"Code":"007","Note":"=1+1","Sum":1.5,"Day":null},{"Code":null,"Note":"`=A1` | **b**","Sum":null,"Day":"2031-02-03"}]',
  )
  expect(read('t.csv')).toBe("Code,Note,Sum,Day\n007,'=1+1,1.5,\n,`=A1` | **b**,,2031-02-03\n")
})

test.for([
  [`writeFile('inputs/a.txt', 'x')`, 'read only'],
  [`writeFile('../a.txt', 'x')`, 'not a path inside'],
  [`writeFile('a.txt', 'x')`, 'only under work/'],
  [`writeFile('work/a.docx', new Uint8Array(9))`, 'not in DOCX format'],
  [`(async () => writeFile('work/a.xlsm', [1]))(); 1`, 'was not written. Muster cannot write .xlsm'],
  [`writeTable('work/a.csv', [[0 / 0]])`, 'not NaN'],
  [`require('child_process')`, 'There is no module'],
  [`(await require('pdf-lib').PDFDocument.create()).addPage().drawText('Ł')`, 'The font has no "Ł"'],
  [
    `const book = new (require('exceljs').Workbook)(); book.addWorksheet().addRow([{ formula: 'WEBSERVICE("x")' }]); book.xlsx.writeFile('work/a.xlsx')`,
    'outside',
  ],
])('%s is refused', async ([code, message]) => {
  const { run, workspace, projectId } = await testTools()
  expect(await run('run_js', { code }, { writes: 'scratch' })).toMatchObject({
    text: expect.stringContaining(message!),
    failed: true,
  })
  expect(await workspace.list(projectId)).toEqual([])
})

test('a run that is repeated after a crash writes nothing twice', async () => {
  const { run, put, read } = await testTools()
  put({ 'log.txt': '' })
  const code = `for (const sign of 'ab') writeFile('log.txt', readFile('log.txt') + sign)`
  await run('run_js', { code: code.replace("'ab'", "'a'") }, { callKey: 'same' })
  for (let time = 0; time < 2; time++) await run('run_js', { code }, { callKey: 'same' })
  expect(read('log.txt')).toBe('ab')
})

test('a change edits the kept script, and spares a file that the user has changed since', async () => {
  const { run, read, root } = await testTools()
  const code = `const rate = 2, fee = 1; writeTable('a.csv', [[rate]]); writeTable('b.csv', [[fee]]); writeFile('c.md', 'Rate ' + rate)`
  await run('run_js', { code })
  expect((await run('files_read', { path: 'a.csv', source: true })).text).toBe(code)
  writeFileSync(join(root, 'c.md'), 'Mine')
  const edit = { path: 'a.csv', old: 'rate = 2', new: 'rate = 3' }
  for (let time = 0; time < 2; time++)
    expect((await run('files_edit', edit, { callKey: 'same' })).text).toContain('c.md was changed since')
  await run('files_edit', { path: 'b.csv', old: 'fee = 1', new: 'fee = 5' })
  expect((await run('files_edit', { path: 'a.csv', old: 'rate = 3', new: 'rate = (' })).failed).toBe(true)
  expect(['a.csv', 'b.csv', 'c.md'].map(read)).toEqual(['3\n', '5\n', 'Mine'])
})

test("a script's file is delivered, and the reviewer's code cannot write", async () => {
  const code = `writeTable('out.csv', [{ n: 1 }])`
  const { run, server } = await testEngine(({ kind, turn }) =>
    turn === 0 ? useTool('run_js', { code }) : kind === 'review' ? PASSED : 'NOTE: Done.',
  )
  const project = await run({ plan: planOf({ a: { output: 'out.csv' } }), review: true })
  expect([project.outputs[0]?.verdict, project.read('out.csv')]).toEqual(['passed', 'n\n1\n'])
  expect(server.calls.at(-1)!.last).toMatch(/writeTable.* is not defined/)
})
