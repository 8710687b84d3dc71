import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { addProject, testCore } from '../../../../tests/support/core.ts'
import type { Checks } from '../../../contract/plan-file.ts'
import { renderDocument } from '../../../documents/documents.ts'
import type { ProjectTables } from '../../../projects/tables.ts'
import { queryBuilder } from '../../../store/query.ts'
import { createWorkspace } from '../../../workspace/workspace.ts'
import { checkOutput } from './check-output.ts'
import { gatherEvidence } from './evidence.ts'
import { countWords } from './markdown.ts'

async function setUp() {
  const core = await testCore()
  const projectId = addProject(core)
  const workspace = createWorkspace(core)
  core.store.write(() =>
    core.store.run(
      queryBuilder<ProjectTables>()
        .replaceInto('briefs')
        .values({ projectId, brief: 'Start at example.org/brief.', instructions: '' }),
    ),
  )
  function put(path: string, content: string | Uint8Array) {
    const file = join(workspace.folder(projectId), path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
  }
  const check = (path: string, checks: Checks | null = null) =>
    checkOutput({ path, checks }, gatherEvidence({ ...core, workspace }, projectId))
  /** What is wrong with an output of this content. */
  async function faults(content: string | Uint8Array, path = 'a.md', checks: Checks | null = null) {
    put(path, content)
    return (await check(path, checks)).filter(({ passed }) => !passed).map(({ detail }) => detail)
  }
  return { workspace, projectId, put, check, faults }
}

test('the file must exist, hold something and open', async () => {
  const { check, faults } = await setUp()
  expect(await check('gone.md')).toMatchObject([{ kind: 'file', passed: false, detail: 'gone.md does not exist.' }])
  expect(await faults(' \n')).toEqual(['a.md is empty.'])
  expect(await faults('text', 'a.docx')).toEqual([expect.stringContaining('damaged')])
  expect(await faults('{"a":', 'a.json')).toEqual([expect.stringContaining('not valid JSON')])
  expect(await faults('```chart\n{\n```')).toEqual([expect.stringContaining('cannot be drawn')])
  expect(await faults(Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAUwAOw==', 'base64'), 'a.gif')).toEqual([])
  for (const name of ['deck.pptx', 'a.png', 'a.odt', 'a.xls', 'a.zip', 'a.pdf'])
    expect(await faults('hello\n', name), name).toEqual([expect.stringMatching(/not in \w+ format/)])
  expect(await faults('fetch("https://example.org/api")', 'a.js')).toEqual([])
})

test('words are counted in any script, without markup', () => {
  expect(
    countWords("# A well-known title\n\n1. It's [here](https://a.b/c) - now[^1]\n\n```\nx y\n```\n[^1]: a note"),
  ).toBe(6)
  expect(countWords('市場は成長しています。')).toBeGreaterThan(3)
  expect(countWords('рынок растёт')).toBe(2)
})

test("the plan's rules name what is missing", async () => {
  const { faults } = await setUp()
  const text = '# 1. SUMMARY:\n\nIt’s **net\nzero**.\n\nResources\n---\n\n## 参考文献一覧'
  expect(
    await faults(text, 'a.md', {
      words: [5, 20],
      headings: ['Summary', 'Resources', '参考文献'],
      phrases: ["it's net zero"],
    }),
  ).toEqual([])
  expect(
    await faults('Sources\n\n# Resources', 'a.md', { words: [5, 9], headings: ['Sources'], phrases: ['x'] }),
  ).toEqual(['It has 2 words.', 'Missing: "Sources".', 'Missing: "x".'])
  expect(await faults('\uFEFFName;price\r\na;1,5', 'a.csv', { columns: ['Price', 'Link'] })).toEqual([
    'Missing: "Link".',
  ])
  expect(await faults('| Price |\n|---|\n| 1 |', 'a.md', { columns: ['Price'] })).toEqual([])
  const stacked = '## S\n|Rate|Value|\n|-|-|\n|a|1|\n\n|A|B|C|\n|-|-|-|\n|x|1|2|\n|y|1|2|\n|z|1|2|'
  expect(
    await faults((await renderDocument('a.xlsx', stacked)).bytes, 'a.xlsx', { columns: ['Rate', 'Value'] }),
  ).toEqual([])
  const schema = { type: 'array', items: { required: ['id'] } }
  expect(await faults('[{"id":1}]', 'a.json', { schema })).toEqual([])
  expect(await faults('[{"id":1},{}]', 'a.json', { schema })).toEqual([expect.stringMatching(/^At \/1: .*"id"/)])
})

test('an address must have been fetched or given', async () => {
  const { workspace, projectId, put, faults } = await setUp()
  const reader = { jobId: 1, taskKey: 'a' }
  workspace.noteRead(projectId, 'https://www.example.org/A_(b)/?utm_source=x', reader)
  workspace.noteRead(projectId, 'https://example.org/failed', reader, { cause: 'It gave 404.' })
  put('inputs/links.txt', 'See https://example.org/very/lo\nng/path for more.')
  for (const text of [
    '[It](http://example.org/A_(b)#top).',
    '<https://example.org/brief>',
    '**https://example.org/very/long/path**',
    'See www.example.org/brief and www.example.org/A_(b).',
    'Call `https://example.org/api`.',
  ]) {
    expect(await faults(text), text).toEqual([])
  }
  for (const path of ['failed', 'bri', 'brief/more', 'very'])
    expect(await faults(`https://example.org/${path}`), path).toHaveLength(1)
  expect(await faults('See www.example.org/invented.')).toHaveLength(1)
})

test('a quote must stand at the page or cell that is cited', async () => {
  const { put, faults } = await setUp()
  put(
    'inputs/Q3 report.pdf',
    (
      await renderDocument(
        'a.pdf',
        `Margins fell to 120 points, a well-known effect.\n\n${'Filler.\n\n'.repeat(45)}Growth was -2% overall, and unprofitable.`,
      )
    ).bytes,
  )
  put(
    'inputs/sales.xlsx',
    (await renderDocument('a.xlsx', '# By region\n\n|Region|Sum|Share|\n|-|-|-|\n|North|1250.5|12%|')).bytes,
  )
  put('inputs/dose.html', '<table><tr><td>Drug<td>Dose<tr><td>Saline<td>720 min<br>1,000 mL</table>')
  put('inputs/a/list.csv', 'Name;Sum\nAnn;1,5')
  put('inputs/bad.pdf', 'nothing')
  for (const [text, fault] of [
    ['[^1]: Q3 report.pdf, p. 1: "margins fell … a well known effect"', undefined],
    ['[^1]: dose.html: "720 min 1,000 mL"', undefined],
    ['“Growth was −2%” (inputs/q3 report.pdf, pages 1–2).', undefined],
    ['[^1]: sales.xlsx, \'By region\'!B2: "1,250.50"; sales.xlsx, cell C2: "12%"', undefined],
    ['(sales.xlsx, By region!A2:B2: "North, 1250.5") and (list.csv, row 2: "Ann")', undefined],
    ['We read Q3 report.pdf and sales.xlsx, Q3 figures included. Save it as new.csv.', undefined],
    ['(Q3 report.pdf, p. 1: "Growth was -2%")', '"Growth was -2%" is on page 2, not there.'],
    ['(Q3 report.pdf, p. 2: "Growth was 2%")', '"Growth was 2%" is not in that file.'],
    ['(Q3 report.pdf, p. 1: "fell to 12")', '"fell to 12" is not in that file.'],
    ['(Q3 report.pdf, p. 2: "profitable")', '"profitable" is not in that file.'],
    ['Margins fell (Q3 report.pdf).', 'It gives no page and no quote.'],
    ['[^1]: Q3 report.pdf, p. 1', 'It gives no quote.'],
    ['[^1]: sales.xlsx: "North"', 'It gives no cell.'],
    ['[^1]: sales.xlsx, B2: "1250"', '"1250" is not there: the cell holds "1250.5".'],
    ['[^1]: sales.xlsx, Other!B2: "1"', 'It has no sheet "Other".'],
    ['[^1]: bad.pdf, p. 1: "x"', 'It cannot have been read: inputs/bad.pdf is damaged or is not in PDF format.'],
  ]) {
    expect(await faults(text!), text).toEqual(fault ? [fault] : [])
  }
})

test('a file that is said to be written must exist', async () => {
  const { put, faults } = await setUp()
  put('work/my table.csv', 'a')
  expect(await faults('I saved it as "my table.csv". You could create plan.md too.')).toEqual([])
  expect(await faults('The chart has been exported to **chart.png**.')).toHaveLength(1)
})
