import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import { useTool } from '../../tests/support/model-server.ts'
import { scannedPdf } from '../../tests/support/scan.ts'
import { testServer, testTools } from '../../tests/support/tools.ts'
import { place, privateFolder } from './folder.ts'
import { recognisedFolder, scanSettings } from './inputs/recognition.ts'

test('the figures of a skewed scan reach a report with a checked citation', async () => {
  const scan = join(tempFolder(), 'offer.pdf')
  writeFileSync(scan, scannedPdf())
  const { engine, run, call } = await testEngine(({ turn, last }) => {
    if (turn === 0) return useTool('files_read', { path: 'inputs/offer.pdf' })
    const row = /Oak desk.*/.exec(last)?.[0].replaceAll(/[ |]+/g, ' ')
    return `A desk is dear.[^1]\n\n[^1]: offer.pdf, p. 1: "${row}"`
  })
  const pages: number[] = []
  engine.subscribe(
    (events) =>
      pages.push(...events.flatMap((it) => (it.type === 'progress' && it.ref.startsWith('scan:') ? it.done : []))),
    ['progress'],
  )
  const { projectId, read } = await run({
    plan: { tasks: [{ key: 'a', instructions: 'Compare.', output: 'report.md' }] },
    attachments: [scan],
  })
  expect(read('report.md')).toContain('"Oak desk 12 349.50"')
  const receipt = await call('outputs.receipt', { projectId, path: 'report.md' })
  expect(receipt.checks.filter(({ kind }) => kind === 'citation')).toMatchObject([{ passed: true }])
  expect(JSON.stringify(receipt)).toContain('page 1 is a scan')
  await expect.poll(() => pages).toEqual([0, 1])
}, 60_000)

test('recognition stops when its project is cancelled, and keeps nothing of a deleted file', async () => {
  const { services, store, put, home, projectId } = await testTools()
  put({ 'inputs/a.pdf': 'Scan' })
  const at = place(home, projectId, 'inputs/a.pdf')
  const { onProgress } = scanSettings(services, at)()
  const nextPage = () => onProgress!({ done: 1, total: 9 })
  mkdirSync(recognisedFolder(home, projectId), { recursive: true })
  nextPage()
  store.sqlite.exec("update projects set status = 'cancelled'")
  expect(nextPage).toThrow('was stopped')
  expect(existsSync(recognisedFolder(home, projectId))).toBe(true)
  rmSync(at.file)
  expect(nextPage).toThrow('was stopped')
  expect(existsSync(recognisedFolder(home, projectId))).toBe(false)
})

test('a recognised page is kept, marked to the agent, and searched', async () => {
  const { run, put, home, projectId } = await testTools()
  put({ 'inputs/a.pdf': scannedPdf(), 'inputs/copy.pdf': scannedPdf() })
  const { text } = await run('files_read', { path: 'inputs/a.pdf' })
  expect(text).toMatch(/Text recognised from a picture.*Floor lamp \| +\| 64\.20\nScanned by copier 7\n\n$/s)
  // The copy is unknown to the parsers, as the file itself is after a restart.
  const kept = join(privateFolder(home, projectId), 'recognised')
  writeFileSync(join(kept, readdirSync(kept)[0]!), JSON.stringify({ text: 'As kept' }))
  expect((await run('files_search', { query: 'as kept' })).text.split('\n')).toEqual([
    expect.stringMatching(/^inputs\/copy.pdf, page 1 \(recognised text\), offset \d+: As kept$/),
    expect.stringContaining('may be misspelt: inputs/a.pdf, inputs/copy.pdf'),
  ])
}, 60_000)

test('an archive is attached as a folder, and a damaged one as a file that names its cause', async () => {
  const { run, workspace, projectId } = await testTools()
  const folder = tempFolder()
  writeFileSync(join(folder, 'a.zip'), zipSync({ 'q/März.txt': Buffer.from('In'), '__MACOSX/q/._x': Buffer.from('x') }))
  writeFileSync(join(folder, 'b.zip'), 'PK')
  await workspace.attach(projectId, [join(folder, 'a.zip'), join(folder, 'b.zip')])
  expect((await workspace.list(projectId)).map(({ path }) => path)).toEqual(['inputs/a.zip/q/März.txt', 'inputs/b.zip'])
  expect((await run('files_read', { path: 'inputs/a.zip/q/März.txt' })).text).toBe('In')
  expect((await run('files_read', { path: 'inputs/b.zip' })).text).toContain('b.zip is damaged')
})

test.runIf(process.platform === 'linux')(
  'names in decomposed Unicode or a legacy encoding are listed and read',
  async () => {
    const { run, put, workspace, projectId, root } = await testTools()
    const folder = join(tempFolder(), 'old')
    mkdirSync(folder)
    put({ ['inputs/café.txt'.normalize('NFD')]: 'One' })
    for (const parent of [folder, root]) writeFileSync(Buffer.from(`${parent}/Größe für März.txt`, 'latin1'), 'Two')
    await workspace.attach(projectId, [folder])
    expect((await run('files_list', {})).text).toMatch(/^Größe für März.txt.*inputs\/old\/Größe für März.txt/s)
    for (const [path, text] of Object.entries({
      'inputs/café.txt': 'One',
      'inputs/old/Größe für März.txt': 'Two',
      'Größe für März.txt': 'Two',
    }))
      expect((await run('files_read', { path })).text).toBe(text)
  },
)

test('a file in a Windows encoding is searched, and an edit keeps the encoding', async () => {
  const { run, put, root } = await testTools()
  const encodings = { 'a.csv': 'latin1', 'b.txt': 'utf16le' } as const
  for (const [path, encoding] of Object.entries(encodings)) {
    const saved = (city: string) =>
      Buffer.from(`${encoding === 'latin1' ? '' : '\uFEFF'}Größe;Ort\r\n1;${city}\r\n`, encoding)
    put({ [path]: saved('München') })
    expect((await run('files_search', { query: 'münchen' })).text).toContain(`${path}, line 2`)
    await run('files_edit', { path, old: 'München', new: 'Düren' })
    expect(readFileSync(join(root, path))).toEqual(saved('Düren'))
  }
  expect((await run('files_edit', { path: 'a.csv', old: 'Düren', new: '東京' })).text).toContain(
    'cannot hold these characters: 東 京',
  )
})

test('a language is downloaded whole or not at all, and can be removed', async () => {
  const packed = gzipSync('model')
  const { url } = await testServer((request, response) =>
    response.end(request.url?.includes('deu') ? packed : packed.subarray(0, 15)),
  )
  const { call } = await testEngine(() => '', { env: { MUSTER_LANGUAGES_URL: url } })
  const added = async () => (await call('languages.list', {})).flatMap(({ code, added }) => (added ? code : []))
  await call('languages.add', { code: 'deu' })
  await expect(call('languages.add', { code: 'fra' })).rejects.toThrow('incomplete or damaged')
  expect(await added()).toEqual(['deu'])
  await call('languages.remove', { code: 'deu' })
  expect(await added()).toEqual([])
})
