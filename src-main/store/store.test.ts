import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { statements } from '../../migrations/statements.ts'
import { tempFolder, testCore } from '../../tests/support/core.ts'
import { openStore } from './open.ts'
import { readSettings, writeSettings } from './settings.ts'

const first = statements('create table notes (text text)', "insert into notes values ('kept')")
const second = statements('alter table notes add column author text')

async function atVersionOne() {
  const file = join(tempFolder(), 'test.db')
  ;(await openStore(file, [first])).sqlite.close()
  return file
}

function notesIn(file: string) {
  const db = new Sqlite(file)
  const notes = db.prepare('select * from notes').all()
  db.close()
  return notes
}

test('a migration follows a backup and keeps the rows', async () => {
  const file = await atVersionOne()
  ;(await openStore(file, [first, second])).sqlite.close()
  expect(notesIn(file)).toEqual([{ text: 'kept', author: null }])
  expect(notesIn(`${file}.v1.backup`)).toEqual([{ text: 'kept' }])
})

test('a migration that fails changes nothing', async () => {
  const file = await atVersionOne()
  await expect(openStore(file, [first, second, statements('delete from notes', 'nonsense')])).rejects.toThrow(
    'left untouched',
  )
  expect(notesIn(file)).toEqual([{ text: 'kept' }])
})

test.each([
  ['newer version', (file: string) => new Sqlite(file).exec('pragma user_version = 99').close()],
  ['another program', (file: string) => new Sqlite(file).exec('pragma user_version = 0').close()],
  ['not a database', (file: string) => writeFileSync(file, 'Dear diary, '.repeat(500))],
  ['malformed', (file: string) => writeFileSync(file, readFileSync(file).fill(7, 100, 4096))],
])('a file is refused and left as it is: %s', async (reason, damage) => {
  const file = await atVersionOne()
  damage(file)
  const before = readFileSync(file)
  await expect(openStore(file, [first, second])).rejects.toThrow(reason)
  expect(readFileSync(file).equals(before)).toBe(true)
})

test('a transaction that throws stores nothing and publishes nothing', async () => {
  const { store } = await testCore()
  const heard: string[] = []
  store.onChange = () => heard.push('change')
  expect(() =>
    store.write(() => {
      writeSettings(store, { budgetUsd: 9 })
      store.afterCommit(() => heard.push('after'))
      throw new Error('No')
    }),
  ).toThrow('No')
  expect([readSettings(store).budgetUsd, store.seq, heard]).toEqual([5, 0, []])
  writeSettings(store, { budgetUsd: 9 })
  expect([readSettings(store).budgetUsd, store.seq, heard]).toEqual([9, 1, ['change']])
})

test('a sound database that cannot be written to is not sent to a backup', async () => {
  const file = await atVersionOne()
  // SQLite treats a file with a newer write format as read-only, even for root.
  writeFileSync(file, readFileSync(file).fill(3, 18, 19))
  await expect(openStore(file, [first, second])).rejects.toMatchObject({ next: expect.stringContaining('read-only') })
})

test('a search ignores case and accents, but keeps the marks that make another letter', async () => {
  const { sqlite } = await openStore(await atVersionOne(), [first])
  const found = sqlite
    .prepare(`select contains('Été 2026', 'ete'), contains('ete', 'ÉTÉ'), contains('がき', 'か')`)
    .raw()
    .get()
  sqlite.close()
  expect(found).toEqual([1, 1, 0])
})
