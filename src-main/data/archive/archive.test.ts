import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { create, extract } from 'tar'
import { expect, test } from 'vitest'
import { tempFolder, testCore } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { echoes, filesHolding, livedIn } from '../../../tests/support/lived-in.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { exportedTables, holdsNumber } from './rows.ts'

type World = Awaited<ReturnType<typeof testEngine>>

async function exported({ call }: World, projectId: string) {
  const path = join(tempFolder(), 'project.muster')
  await call('projects.export', { projectId, path })
  return path
}

async function unpacked(file: string) {
  const cwd = tempFolder()
  await extract({ file, cwd })
  return cwd
}

/** The archive after a stranger has run SQL on it or changed its files. */
async function forged(original: string, change: string | ((folder: string) => unknown)) {
  const cwd = await unpacked(original)
  if (typeof change === 'function') change(cwd)
  else new Sqlite(join(cwd, 'project.db')).exec(`pragma foreign_keys = off; ${change}`).close()
  const file = join(tempFolder(), 'forged.muster')
  await create({ file, cwd, gzip: true }, readdirSync(cwd))
  return file
}

/** All that the window shows of a project, without what names a row or a place. */
async function seen({ call, settled }: World, projectId: string) {
  const { read, ...project } = await settled(projectId)
  const files = []
  for (const { path } of await call('files.list', { projectId })) {
    const versions = await call('files.versions', { projectId, path })
    const texts = await Promise.all(versions.map(({ id }) => call('files.preview', { projectId, path, versionId: id })))
    files.push({ path, text: read(path), versions, texts })
  }
  const chats = await call('chats.list', { projectId })
  const all = {
    project,
    files,
    plan: await call('plans.get', { projectId }),
    agents: await call('agents.list', { projectId }),
    chats: await Promise.all(chats.map(({ id }) => call('chats.read', { chatId: id }))),
    receipt: await call('outputs.receipt', { projectId, path: 'report.md' }),
  }
  const names = /^(id|\w+Id|seq|callKey|folder)$/
  return JSON.parse(JSON.stringify(all, (key, value) => (names.test(key) ? value === null : value)))
}

test('export then import gives the same project, which goes on where it stood', async () => {
  const [here, there] = [await testEngine(echoes), await testEngine(echoes)]
  const neighbour = await livedIn(there, 'WORD-neighbour')
  const before = await seen(there, neighbour.projectId)
  await livedIn(here, 'WORD-private')
  const { projectId } = await livedIn(here, 'WORD-travels')
  const path = await exported(here, projectId)
  await expect(here.call('projects.export', { projectId, path })).rejects.toThrow('exists already')
  const folder = await unpacked(path)
  for (const text of ['WORD-private', here.home, here.server.url]) expect(filesHolding(folder, text)).toEqual([])

  const original = await seen(here, projectId)
  expect(JSON.stringify(original.chats)).toContain('Heard WORD-travels')
  for (const world of [here, there]) {
    const paid = world.server.calls.length
    const { id } = await world.call('projects.import', { path })
    expect(await seen(world, id)).toEqual(original)
    for (const { id: signalId, kind } of await world.call('signals.list', { projectId: id }))
      await world.call('signals.answer', { signalId, action: kind === 'task' ? 'done' : 'approve', note: 'Signed.' })
    const done = await world.settled(id)
    expect([done.status, done.outputs.length, world.server.calls.length]).toEqual(['done', 3, paid])
  }
  expect([await seen(here, projectId), await seen(there, neighbour.projectId)]).toEqual([original, before])
})

test('an import knows every column that holds the number of a job', async () => {
  const { sqlite } = (await testCore()).store
  for (const table of exportedTables(sqlite)) {
    const keys = sqlite.pragma(`foreign_key_list(${table.name})`) as { table: string; from: string }[]
    const targets = keys.filter((key) =>
      exportedTables(sqlite).some(({ name, serial }) => name === key.table && serial),
    )
    expect(targets.filter(({ from }) => !holdsNumber(table, from))).toEqual([])
  }
})

test('an archive brings no permission and names no place, and nothing in it starts by itself', async () => {
  const world = await testEngine(({ turn }) => (turn === 0 ? useTool('shell', { command: 'touch ran' }) : 'Done.'))
  const { call, settled, server } = world
  const attachments = [join(writeFiles(tempFolder(), { 'a.txt': 'attached' }), 'a.txt')]
  const { projectId, signals } = await world.run({ plan: planOf({ a: { skills: ['shell'] } }), attachments })
  expect(signals).toMatchObject([{ kind: 'approval' }])
  const secret = join(writeFiles(tempFolder(), { 'a.txt': 'secret' }), 'a.txt')
  const path = await forged(
    await exported(world, projectId),
    `update chats set policy = 'never'; update jobs set status = 'queued'; update attachments set original = '${secret}';
    update projects set model = '{"connectionId":"env:${server.url}/other","model":"x"}', allowAgentManagement = 1;
    insert into grants select id, 'test:touch ran', '' from projects`,
  )
  const { id } = await call('projects.import', { path })
  expect(await settled(id)).toMatchObject({ hold: 'paused', allowAgentManagement: false, model: { model: 'scripted' } })
  expect(await call('grants.list', { projectId: id })).toEqual([])
  await call('projects.continue', { projectId: id })
  expect([(await settled(id)).signals, server.calls.length]).toMatchObject([[{ kind: 'approval' }], 1])
  const copy = await settled((await call('projects.duplicate', { projectId: id })).id)
  expect(copy.read('inputs/a.txt')).toBe('attached')
})

test('a damaged or forged archive is refused, and leaves nothing', async () => {
  const world = await testEngine(() => 'Done.')
  const { call, home } = world
  const { projectId } = await world.run({ plan: planOf({ a: [] }) })
  const whole = await exported(world, projectId)
  const cut = join(tempFolder(), 'cut.muster')
  writeFileSync(cut, readFileSync(whole).subarray(0, -200))
  const forgeries = [
    'create trigger t after update on projects begin delete from trace; end',
    `update outputs set path = '../../muster.db'`,
    `update projects set status = 'odd'`,
    `update tasks set skills = '{'`,
    'update journal set jobId = 999',
    (folder: string) => symlinkSync(tempFolder(), join(folder, 'files/link')),
    (folder: string) => writeFiles(folder, { 'files/repo/.git/config': '' }),
    (folder: string) => writeFiles(folder, { 'project.db': 'no database' }),
  ]
  const notArchive = join(writeFiles(tempFolder(), { 'a.txt': 'hello' }), 'a.txt')
  for (const path of [cut, notArchive, ...(await Promise.all(forgeries.map((change) => forged(whole, change))))])
    await expect(call('projects.import', { path })).rejects.toMatchObject({ code: 'invalid' })
  const newer = await forged(whole, 'pragma user_version = 999')
  await expect(call('projects.import', { path: newer })).rejects.toThrow('newer version')
  expect(await call('projects.list', {})).toHaveLength(1)
  expect(['projects', 'staging'].map((name) => readdirSync(join(home, 'workspace', name)))).toEqual([[projectId], []])
})
