import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { seededRandom } from '../../tests/support/plans.ts'
import { writeFiles } from '../../tests/support/team-files.ts'
import { testTools } from '../../tests/support/tools.ts'
import { projectFolder } from '../projects/projects.ts'
import { stagingFolder } from './staging.ts'

const job = (jobId: number, taskKey: string | null = null) => ({ jobId, taskKey })

describe('attaching', () => {
  test('copies files and folders under names that never collide', async () => {
    const { methods, projectId, workspace, read } = await testTools()
    const from = writeFiles(tempFolder(), {
      'a/q3.txt': 'one',
      'b/q3.txt': 'two',
      'docs/x/y.md': 'y',
      'docs/.git/config': '',
    })
    const paths = ['a/q3.txt', 'b/q3.txt', 'docs/'].map((path) => join(from, path))
    expect(await methods['files.attach']({ projectId, paths })).toEqual([
      'inputs/q3.txt',
      'inputs/q3 (2).txt',
      'inputs/docs',
    ])
    expect((await workspace.list(projectId)).map(({ path }) => path)).toEqual([
      'inputs/docs/x/y.md',
      'inputs/q3 (2).txt',
      'inputs/q3.txt',
    ])
    expect(read('inputs/q3 (2).txt')).toBe('two')
    expect(workspace.attached(projectId)).toContainEqual({ original: join(from, 'docs'), path: 'inputs/docs' })
  })

  test('refuses a missing or oversized path and the data folder, and leaves nothing', async () => {
    const { workspace, home } = await testTools()
    const from = writeFiles(tempFolder(), { 'ok.txt': 'ok', 'big/huge.bin': '' })
    truncateSync(join(from, 'big/huge.bin'), 201 * 1024 * 1024)
    const attach = (path: string) => workspace.attach('fresh', [join(from, 'ok.txt'), path])
    await expect(attach(join(from, 'none'))).rejects.toMatchObject({ code: 'not_found' })
    await expect(attach(join(from, 'big'))).rejects.toThrow(/huge.bin is larger than 200 MB/)
    await expect(attach(home)).rejects.toMatchObject({ code: 'forbidden' })
    expect(existsSync(projectFolder(home, 'fresh'))).toBe(false)
  })
})

describe('history', () => {
  test("keeps every version, the user's too, to compare and restore", async () => {
    const { workspace, methods, projectId, put, read } = await testTools()
    const file = { projectId, path: 'a.md' }
    await workspace.write({ ...file, content: 'The quick fox.\n', author: job(1, 'draft') })
    expect(workspace.editedByUser(projectId, 'a.md')).toBe(false)
    put({ 'a.md': 'The slow fox.\n' })
    expect(workspace.editedByUser(projectId, 'a.md')).toBe(true)
    await workspace.write({ ...file, content: 'Other.\n', author: job(2, 'draft'), force: true })

    const versions = await methods['files.versions'](file)
    expect(versions.map(({ jobId }) => jobId)).toEqual([2, null, 1])
    const parts = await methods['files.compare']({ ...file, from: versions[2]!.id, to: versions[1]!.id })
    expect(parts.filter(({ change }) => change !== 'same')).toEqual([
      { change: 'removed', text: 'quick' },
      { change: 'added', text: 'slow' },
    ])
    expect(await methods['files.preview']({ ...file, versionId: versions[2]!.id })).toMatchObject({
      kind: 'markdown',
      text: 'The quick fox.\n',
    })
    await methods['files.restore']({ ...file, versionId: versions[1]!.id })
    expect(read('a.md')).toBe('The slow fox.\n')
  })

  test('a version costs about what changed, wherever in the file that is', async () => {
    const { workspace, methods, projectId, store, read } = await testTools()
    const random = seededRandom(1)
    const file = { projectId, path: 'work/log.txt' }
    const first = Array.from({ length: 25_000 }, () => `${random()}\n`).join('')
    let content = first
    for (let turn = 0; turn < 40; turn++) {
      await workspace.write({ ...file, content, author: job(1) })
      const at = turn % 2 ? content.length : Math.floor(random() * content.length)
      content = `${content.slice(0, at)}line ${turn}\n${content.slice(at)}`
    }
    const bytes = store.sqlite.prepare('select page_count * page_size from pragma_page_count, pragma_page_size').pluck()
    expect(bytes.get()).toBeLessThan(first.length * 3)
    await methods['files.restore']({ ...file, versionId: (await methods['files.versions'](file)).at(-1)!.id })
    expect(read(file.path) === first).toBe(true)
  })

  test('a job must have read what another job or the user changed', async () => {
    const { run, put, read } = await testTools()
    const write = (by: object, content: string) => run('files_write', { path: 'work/n.md', content }, by)
    await write(job(1, 'a'), 'one')
    expect((await write(job(2, 'b'), 'two')).text).toMatch(/The task "a" wrote work\/n.md.*Read it/)
    await run('files_read', { path: 'work/n.md' }, job(2, 'b'))
    expect((await write(job(3, 'a'), 'a later attempt')).failed).toBeUndefined()
    expect((await write(job(2, 'b'), 'two')).failed).toBe(true)
    await run('files_read', { path: './work/n.md' }, job(2, 'b'))
    expect((await write(job(2, 'b'), 'two')).failed).toBeUndefined()
    put({ 'work/n.md': 'by hand' })
    expect((await write(job(2, 'b'), 'three')).text).toContain('has changed since you read it')
    expect(read('work/n.md')).toBe('by hand')
  })

  test.each(['before the move', 'after the move'])('an edit that was cut off %s happens once', async (moment) => {
    const { run, put, read, store, home, root, methods, projectId } = await testTools()
    put({ 'run.sh': 'a' })
    chmodSync(join(root, 'run.sh'), 0o755)
    const edit = () => run('files_edit', { path: 'run.sh', old: 'a', new: 'aa' }, { callKey: 'same' })
    const dies = vi.spyOn(store, 'onChange')
    if (moment === 'before the move') {
      dies.mockImplementationOnce(() => {
        throw new Error('killed')
      })
    }
    await edit()
    expect(read('run.sh')).toBe(moment === 'before the move' ? 'a' : 'aa')

    expect(await edit()).toEqual({ text: 'Edited run.sh.' })
    expect([read('run.sh'), readdirSync(root), readdirSync(stagingFolder(home))]).toEqual(['aa', ['run.sh'], []])
    expect(statSync(join(root, 'run.sh')).mode & 0o100).toBe(0o100)
    expect(await methods['files.versions']({ projectId, path: 'run.sh' })).toHaveLength(2)
  })

  test('a document is read as it opens, and edited as its source until the user changes it', async () => {
    const { run, root } = await testTools()
    await run('files_write', { path: 'r.docx', content: '# Title\n\nOld text.' })
    await run('files_edit', { path: 'r.docx', old: 'Old', new: 'New' })
    expect((await run('files_read', { path: 'r.docx', source: true })).text).toBe('# Title\n\nNew text.')
    expect((await run('files_read', { path: 'r.docx' })).text).toMatch(/source: true[^]*New text.[^]*Page footer/)
    writeFileSync(join(root, 'r.docx'), 'something else')
    expect((await run('files_edit', { path: 'r.docx', old: 'New', new: 'x' })).text).toContain('not in DOCX format')
  })
})

test("a trashed project's files stay readable", async () => {
  const { workspace, projectId, home, root, put } = await testTools()
  put({ 'a.md': 'kept' })
  mkdirSync(dirname(projectFolder(home, projectId, true)))
  renameSync(root, projectFolder(home, projectId, true))
  expect(await workspace.readText(projectId, 'a.md')).toBe('kept')
})

test('the watcher announces a file that the user adds', async () => {
  const { methods, projectId, store, put } = await testTools()
  await methods['files.watch']({ projectId, on: true })
  const before = store.seq
  put({ 'mine.txt': 'hello' })
  await expect.poll(() => store.seq).toBeGreaterThan(before)
})
