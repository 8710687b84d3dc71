import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { testTools } from '../../tests/support/tools.ts'
import { writeSettings } from '../store/settings.ts'
import { page } from './page.ts'

test('pages fit, split no character, and add up to the text', async () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '\n', '😀', 'word '), maxLength: 1500, size: 'max' })
  await fc.assert(
    fc.property(texts, fc.integer({ min: 150, max: 900 }), (text, size) => {
      let [whole, offset]: [string, string | undefined] = ['', '0']
      while (offset) {
        const part = page(text, Number(offset), size)
        expect(part.length <= size && part.isWellFormed()).toBe(true)
        whole += part.replace(/\n\[Characters .*\]$/, '')
        offset = /offset (\d+)\.\]$/.exec(part)?.[1]
      }
      expect(whole).toBe(text)
    }),
    { seed: 3 },
  )
})

test('a task that others build on is told where to write', async () => {
  const { run, read } = await testTools()
  const write = (path: string) => run('files_write', { path, content: 'x' }, { writes: 'scratch' })
  expect((await write('notes.md')).text).toContain('Write to work/notes.md instead')
  expect((await write('work/../notes.md')).failed).toBe(true)
  expect((await write('repo/.GIT/config')).failed).toBe(true)
  await write('work/notes.md')
  expect(read('work/notes.md')).toBe('x')
  expect((await write('work/notes.md/a')).text).toContain('a part of its path is a file')
})

test('an edit is exact, and keeps the BOM and line endings', async () => {
  const { run, put, read } = await testTools()
  put({ 'a.txt': '\uFEFFone\r\ntwo\r\ntwo\r\n' })
  const edit = (change: object) => run('files_edit', { path: 'a.txt', ...change })
  expect((await edit({ old: 'two', new: '2' })).text).toContain('2 times')
  expect((await edit({ old: 'three', new: '3' })).text).toContain('not in the file')
  await edit({ old: 'one\ntwo', new: '$&\n2' })
  expect(read('a.txt')).toBe('\uFEFF$&\r\n2\r\ntwo\r\n')
  expect((await edit({ old: '2', new: '3', more: [{ old: 'nine', new: '9' }] })).text).toContain('"nine"')
  await edit({ old: '2', new: '3', more: [{ old: 'two', new: '4' }] })
  expect(read('a.txt')).toBe('\uFEFF$&\r\n3\r\n4\r\n')
})

test('reads and failures to read are recorded for receipts', async () => {
  const { run, put, workspace, projectId } = await testTools()
  put({ 'inputs/a.txt': 'fine', 'inputs/b.pdf': 'not a PDF' })
  for (const path of ['inputs/a.txt', 'inputs/b.pdf', 'inputs/none.txt'])
    await run('files_read', { path }, { taskKey: 't' })
  expect(workspace.sources(projectId)).toMatchObject([
    { source: 'inputs/a.txt', taskKey: 't', cause: null },
    { source: 'inputs/b.pdf', taskKey: 't', cause: expect.stringContaining('inputs/b.pdf') },
  ])
})

test('search finds phrases and names, and says what it could not read', async () => {
  const { run, put } = await testTools()
  put({
    'a.md': 'one\nthe NET\nprofit (2031) rose',
    'net profit (2031).txt': '',
    'b.bin': 'net profit (2031)\0',
    'c.pdf': 'broken',
  })
  expect((await run('files_search', { query: 'net profit (2031)' })).text.split('\n')).toEqual([
    'a.md, line 2, offset 4: the NET profit (2031) rose',
    'net profit (2031).txt: its name matches',
    expect.stringMatching(/^Not searched: b\.bin is not text/),
    expect.stringMatching(/^Not searched: c\.pdf is damaged/),
  ])
  expect((await run('files_search', { query: 'loss' })).text).toContain('Nothing matches in 2 files.')
})

test('a large tree is listed by folder', async () => {
  const { run, put } = await testTools()
  put({
    'repo/README.md': 'hi',
    ...Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`repo/src/${n}.js`, ''])),
  })
  expect((await run('files_list', { path: '/' })).text).toBe('repo/README.md (2 bytes)\nrepo/src/ (250 files)')
})

test('a job gets the default skills and its own, but none that is turned off', async () => {
  const { toolbox, projectId, store } = await testTools()
  const names = async (skills: string[]) => (await toolbox.forJob(projectId, skills)).map(({ name }) => name)
  expect(await names(['unknown'])).toEqual([
    'ask_user',
    'files_list',
    'files_read',
    'files_write',
    'files_append',
    'files_edit',
    'files_revise',
    'files_guide',
    'files_look',
    'files_search',
    'run_js',
    'run_sql',
  ])
  writeSettings(store, { disabledSkills: ['files', 'shell'] })
  expect(await names(['shell', 'web'])).toEqual(['ask_user', 'run_js', 'run_sql', 'web_fetch'])
  expect(toolbox.skills().find(({ name }) => name === 'web')?.description).toContain('Search is not set up')
})

test('a phrase is found in a document as a reader sees it', async () => {
  const { run, put } = await testTools()
  put({ 'inputs/a.html': '<p>The <b>R&amp;D</b> team’s [draft] says 5*3.' })
  for (const query of ["the r&d team's [draft]", 'says 5*3'])
    expect((await run('files_search', { query })).text).toMatch(/^inputs\/a.html, line 1/)
})

test('a refused workbook is mended from its draft, and an edit reports only the rows that changed', async () => {
  const { run } = await testTools()
  const content = '## A\n| Item | Cost {format=General} |\n|-|-|\n| Tea | `=1+` |\n| Jam | `=2*3` |'
  expect((await run('files_write', { path: 'a.xlsx', content })).text).toContain('kept as a draft')
  const edit = async (old: string, text: string) => (await run('files_edit', { path: 'a.xlsx', old, new: text })).text
  expect(await edit('=1+', '=1+1')).toContain('2: Tea | 2\n3: Jam | 6')
  expect(await edit('=1+1', '=1+4')).toContain('2: Tea | 5\nRows that are not listed')
})
