import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { BROKEN_SUM, commitAll, git, hasSandbox } from '../../../tests/support/repo.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { testTools } from '../../../tests/support/tools.ts'

async function withClone(dirty: Record<string, string> = {}) {
  const tools = await testTools({ title: 'Fix the sum!' })
  const { projectId, methods, store, toolbox } = tools
  const origin = writeFiles(
    commitAll(writeFiles(tempFolder(), { ...BROKEN_SUM, '.gitignore': '*.log\n', 'lib/old.js': 'old\n' })),
    dirty,
  )
  store.write(await toolbox.cloneRepo(projectId, { origin: join(origin, 'lib') }))
  return { ...tools, origin, get: async () => (await methods['repo.get']({ projectId }))! }
}
const fix = { path: 'repo/sum.js', old: 'a - b', new: 'a + b' }

test('the diff shows what changed, and Apply adds a branch beside a dirty working tree', async () => {
  const { run, put, root, get, methods, projectId, origin } = await withClone({ 'sum.js': 'mine', 'new.txt': 'mine' })
  expect(await get()).toMatchObject({ origin, wasDirty: true, files: [], suggestedTestCommand: 'npm test' })
  await expect(methods['repo.apply']({ projectId })).rejects.toThrow('Nothing in the repository has changed')
  await run('files_edit', fix)
  put({ 'repo/dös [*].csv': '=1\n', 'repo/run.log': '', 'repo/node_modules/x.js': '' })
  rmSync(join(root, 'repo/lib'), { recursive: true })

  const { files, tree } = await get()
  expect(files).toEqual([
    { path: 'dös [*].csv', change: 'added', added: 1, removed: 0 },
    { path: 'lib/old.js', change: 'removed', added: 0, removed: 1 },
    { path: 'sum.js', change: 'changed', added: 1, removed: 1 },
  ])
  expect((await methods['repo.diff']({ projectId, tree, path: 'sum.js' })).patch).toContain(
    '+exports.sum = (a, b) => a + b',
  )

  const state = () => [
    readFileSync(join(origin, '.git/index')),
    readFileSync(join(origin, 'sum.js')),
    git(origin, 'rev-parse', 'HEAD'),
    git(origin, '--no-optional-locks', 'status', '-bs'),
  ]
  for (const taken of ['muster/fix-the-sum', 'muster/fix-the-sum-2/mine']) git(origin, 'branch', taken)
  const before = state()
  const { branch } = await methods['repo.apply']({ projectId })
  expect(branch).toBe('muster/fix-the-sum-3')
  expect(git(origin, 'show', `${branch}:sum.js`)).toContain('a + b')
  expect(git(origin, 'log', '--format=%s', branch)).toBe('Fix the sum!\nStart')
  expect(state()).toEqual(before)
  expect([await methods['repo.apply']({ projectId }), (await get()).appliedAs]).toEqual([{ branch }, branch])
})

test.skipIf(process.platform === 'win32')(
  'hooks, settings and links in the clone have no effect on Muster',
  async () => {
    const { put, root, get, methods, projectId, origin } = await withClone()
    const outside = writeFiles(tempFolder(), { 'old.js': 'secret', hook: '#!/bin/sh\ntouch "$0.ran"\n' })
    const hook = join(outside, 'hook')
    chmodSync(hook, 0o755)
    put({ 'repo/.gitattributes': '* filter=x diff=x\n', 'repo/nested/a.txt': 'a' })
    commitAll(join(root, 'repo/nested'))
    for (const folder of ['repo', 'repo/nested']) {
      appendFileSync(
        join(root, folder, '.git/config'),
        `[core]\nfsmonitor=${hook}\n[filter "x"]\nclean=${hook}\n[diff "x"]\ntextconv=${hook}\n`,
      )
    }
    for (const name of ['reference-transaction', 'post-index-change'])
      symlinkSync(hook, join(root, 'repo/.git/hooks', name))
    rmSync(join(root, 'repo/lib'), { recursive: true })
    symlinkSync(outside, join(root, 'repo/lib'))

    await methods['repo.diff']({ projectId, tree: (await get()).tree, path: '.gitattributes' })
    const { branch } = await methods['repo.apply']({ projectId })
    expect(existsSync(`${hook}.ran`)).toBe(false)
    expect(git(origin, 'show', branch)).not.toContain('secret')
  },
)

test.skipIf(!hasSandbox)('the approved tests run after a job that changed the clone, and only then', async () => {
  const { run, toolbox, context, methods, projectId, get } = await withClone()
  await run('files_write', { path: 'repo/notes.md', content: 'x' })
  expect(await toolbox.afterJob(context())).toBeUndefined()
  await methods['repo.setTest']({ projectId, command: 'node test.js' })
  expect((await toolbox.afterJob(context()))!.text).toMatch(/The tests \(node test.js\) failed[^]*AssertionError/)
  await run('files_edit', fix)
  expect((await get()).test).toMatchObject({ outcome: 'failed', stale: true })

  const passed = await toolbox.afterJob(context({ jobId: 2 }))
  const { test: result } = await get()
  expect(result).toMatchObject({ outcome: 'passed', output: '1 test passed', stale: false })
  expect([await toolbox.afterJob(context({ jobId: 2 })), await toolbox.afterJob(context({ jobId: 3 }))]).toEqual([
    passed,
    undefined,
  ])
  expect((await get()).test).toEqual(result)
})

test('what is no repository is refused by name', async () => {
  const { toolbox } = await testTools()
  const folder = tempFolder()
  await expect(toolbox.cloneRepo('p', { origin: join(folder, 'none') })).rejects.toThrow('is not a folder')
  await expect(toolbox.cloneRepo('p', { origin: folder })).rejects.toThrow('is not a git repository')
  git(folder, 'init', '--quiet')
  await expect(toolbox.cloneRepo('p', { origin: folder })).rejects.toThrow('has no commit yet')
})

test('a missing git is named', async () => {
  const { toolbox } = await testTools({}, { PATH: tempFolder() })
  await expect(toolbox.cloneRepo('p', { origin: tempFolder() })).rejects.toThrow('Git is not installed')
})

test('line endings that git normalises show no change that nobody made', async () => {
  const { run, put, methods, projectId, store, toolbox } = await testTools()
  const lines = 'one\r\ntwo\r\nthree\r\n'
  // The attributes came later, so the history holds CRLF in files that they call text.
  const origin = commitAll(writeFiles(tempFolder(), { 'a [1].txt': lines, 'b.txt': lines, 'mixed.bat': `${lines}x\n` }))
  writeFiles(origin, { '.gitattributes': '*.txt text\n*.bat text eol=crlf\n', 'c.bat': lines })
  git(origin, '-c', 'core.safecrlf=false', 'add', '.gitattributes', 'c.bat')
  git(origin, 'commit', '--quiet', '--message=Attributes')
  store.write(await toolbox.cloneRepo(projectId, { origin }))
  const changes = async () => (await methods['repo.get']({ projectId }))!.files

  put({ 'repo/b.txt': lines })
  expect(await changes()).toEqual([])
  for (const path of ['repo/a [1].txt', 'repo/c.bat', 'repo/mixed.bat'])
    await run('files_edit', { path, old: 'two', new: '2' })
  expect(await changes()).toMatchObject(
    ['a [1].txt', 'c.bat', 'mixed.bat'].map((path) => ({ path, added: 1, removed: 1 })),
  )
})

test('an ignored file that an agent wrote is applied, other ignored files are named, and a deleted branch is made again', async () => {
  const { run, put, get, methods, projectId, origin } = await withClone()
  await run('files_write', { path: 'repo/samples/expected.log', content: 'ok' })
  put({ 'repo/build.log': '', 'repo/node_modules/x.js': '' })
  expect(await get()).toMatchObject({ files: [{ path: 'samples/expected.log' }] })
  expect((await get()).leftOut.ignored).toEqual(['build.log'])
  const { branch } = await methods['repo.apply']({ projectId })
  git(origin, 'branch', '-D', branch)
  expect((await get()).appliedAs).toBeNull()
  await methods['repo.apply']({ projectId })
  expect(git(origin, 'show', `${branch}:samples/expected.log`)).toBe('ok')
})

test.skipIf(!hasSandbox)(
  'what the tests write is not applied, and what a command replaces in the clone is kept',
  async () => {
    const { run, put, toolbox, context, methods, projectId, get } = await withClone()
    const command = 'sh -c "echo ran >> result.txt; echo ran >> lib/old.js"'
    await methods['repo.setTest']({ projectId, command })
    await run('files_edit', fix)
    await run('shell', { command: `cd repo && ${command} 2>&1 | tail -5` })
    await toolbox.afterJob(context())
    expect(await get()).toMatchObject({
      files: [{ path: 'sum.js' }],
      leftOut: { byTests: ['lib/old.js', 'result.txt'] },
      test: { stale: false },
    })

    put({ 'repo/result.txt': 'mine', 'repo/own.log': 'mine' })
    expect((await get()).files.map(({ path }) => path)).toEqual(['result.txt', 'sum.js'])
    await run('shell', { command: 'rm repo/result.txt repo/own.log' })
    for (const path of ['repo/result.txt', 'repo/own.log']) {
      const [kept] = await methods['files.versions']({ projectId, path })
      expect(await methods['files.preview']({ projectId, path, versionId: kept!.id })).toMatchObject({ text: 'mine' })
    }
  },
)
