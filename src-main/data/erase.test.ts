import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { tempFolder, testCore } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import { echoes, filesHolding, livedIn } from '../../tests/support/lived-in.ts'
import { planOf } from '../../tests/support/plans.ts'
import { writeFiles } from '../../tests/support/team-files.ts'
import { projectTables } from './schema.ts'

/** Add a table here only if none of its rows holds anything of a project. Otherwise give it a `projectId`. */
const OF_NO_PROJECT = `changes settings connections modelFiles prices overruns webSettings mcpServers
  people savedAgents groups seats presets generators notes playbooks playbookFiles`.split(/\s+/)

test('every table is deleted with its project, or is known to belong to none', async () => {
  const { sqlite } = (await testCore()).store
  const all = sqlite.prepare(`select name from sqlite_schema where type = 'table' and name not like 'sqlite%'`).pluck()
  const known = [...projectTables(sqlite).map(({ name }) => name), ...OF_NO_PROJECT]
  expect(new Set(all.all())).toEqual(new Set(known))
})

test('a project that is deleted for good leaves no byte in the data folder, and others stay whole', async () => {
  const world = await testEngine(echoes)
  const { call, home, settled, engine } = world
  const kept = await livedIn(world, 'WORD-stays')
  const { projectId } = await livedIn(world, 'WORD-vanishes')
  const reader = new Sqlite(join(home, 'muster.db'))
  reader.prepare('vacuum into ?').run(join(home, 'muster.db.v9.backup'))
  reader.close()
  writeFiles(home, {
    [`run-notes/${projectId}.json`]: 'vanishes',
    [`workspace/private/${projectId}/recognised/1.json`]: 'vanishes',
    [`workspace/private/${projectId}/cache/mod/a.go`]: 'vanishes',
    [`workspace/staging/${projectId}-abc`]: 'vanishes',
  })
  chmodSync(join(home, `workspace/private/${projectId}/cache/mod`), 0o500)
  const topics: string[] = []
  engine.subscribe((events) => topics.push(...events.flatMap((event) => ('topic' in event ? event.topic : []))))

  await expect(call('trash.empty', { projectIds: [projectId] })).rejects.toThrow('is not in the trash')
  await call('projects.delete', { projectId })
  expect((await call('data.usage', {})).parts.trash).toBeGreaterThan(0)
  expect(await call('trash.empty', {})).toEqual([projectId])
  // Reading a file of an open database would drop this process's locks on it, so another process looks.
  const grep = (text: string) => spawnSync('grep', ['-rla', text, home], { encoding: 'utf8' }).stdout
  expect([grep('vanishes'), grep(projectId), grep('WORD-stays')]).toEqual(['', '', expect.stringContaining('backup')])
  expect(JSON.stringify(await settled(kept.projectId))).toBe(JSON.stringify(kept))
  expect(topics).toContain('trash')
  await engine.close()
  expect(filesHolding(home, projectId)).toEqual([])
})

test('what a killed clone, attach or deletion left is cleared at the next start, and nothing else', async () => {
  const first = await testEngine(() => 'Text of WORD-cut.')
  const { home } = first
  const { projectId } = await first.run({ plan: planOf({ a: [] }) })
  await first.call('projects.delete', { projectId })
  await first.engine.close()
  const dead = spawnSync('true').pid
  writeFiles(join(home, 'workspace'), {
    [`staging/scratch-${dead}-x/0/big.pdf`]: 'WORD-cut',
    [`staging/setup-${dead}-halfcloned`]: '',
    'projects/halfcloned/repo/a.js': 'WORD-cut',
    'private/halfcloned/git/HEAD': 'WORD-cut',
    [`staging/erase-${dead}-${projectId}`]: '',
    [`staging/scratch-${process.pid}-y/0`]: 'still being copied',
    'projects/ofolderdb/report.md': 'its database was moved away',
  })
  await (await testEngine(() => '', { home })).engine.close()
  expect(filesHolding(home, 'WORD-cut')).toEqual([])
  expect(readdirSync(join(home, 'workspace/staging'))).toEqual([`scratch-${process.pid}-y`])
  expect(readdirSync(join(home, 'workspace/projects'))).toEqual(['ofolderdb'])
})

test('an attachment is replaced under its name or removed, and the work that read it is out of date', async () => {
  const { run, call, settled, home } = await testEngine(() => 'Done.')
  const from = writeFiles(tempFolder(), { 'q3.txt': 'old', 'fixed.txt': 'new', 'docs/a.txt': 'a', 'docs/b.txt': 'b' })
  writeFiles(home, { 'uploads/1/0/sent.txt': 'sent' })
  const attachments = [join(from, 'q3.txt'), join(from, 'docs'), join(home, 'uploads/1/0/sent.txt')]
  const { projectId, read } = await run({ plan: planOf({ a: [] }), attachments })
  expect(existsSync(attachments[2]!)).toBe(false)
  const detach = (path: string, replacement?: string) => call('files.detach', { projectId, path, replacement })

  await expect(detach('inputs/q3.txt', join(from, 'none'))).rejects.toThrow('There is no file')
  for (const path of ['a.md', 'inputs', 'inputs/none']) await expect(detach(path)).rejects.toThrow('no attachment')
  expect([await detach('inputs/q3.txt', join(from, 'fixed.txt')), read('inputs/q3.txt')]).toEqual([
    'inputs/q3.txt',
    'new',
  ])
  expect((await settled(projectId)).problem).toBe('1 task out of date.')
  await detach('inputs/docs/a.txt')
  const copy = await call('projects.duplicate', { projectId })
  const paths = (await call('files.list', { projectId: copy.id })).map(({ path }) => path)
  expect(paths).toEqual(['inputs/docs/b.txt', 'inputs/q3.txt', 'inputs/sent.txt'])
})
