import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import { MusterError } from '../contract/errors.ts'
import { logError, readLog } from './log.ts'

test('an error is logged once, with its stack and its causes but none of its words', () => {
  const home = tempFolder()
  const cause = Object.assign(new Error('key sk-secret'), { code: 'EACCES' })
  const error = new TypeError('The secret salary\n    at secret (of the user)', { cause })
  for (const thrown of [error, error, 'secret', new MusterError('invalid', 'secret')]) logError(home, 'test', thrown)
  const { text } = readLog(home)
  expect(text).toMatch(/Z test: TypeError\n {4}at .*log\.test\.ts[^]*caused by Error EACCES\n {4}at /)
  expect(text.match(/^\d/gm)).toHaveLength(2)
  expect(text).not.toContain('secret')
})

test('the log rotates, and keeps the newest entries', () => {
  const home = tempFolder()
  for (let index = 0; index < 40; index++) logError(home, `${index} ${'-'.repeat(50_000)}`, new Error())
  expect(readdirSync(join(home, 'logs'))).toEqual(['errors.log', 'errors.log.1'])
  expect(readLog(home).text.length).toBeLessThan(1_200_000)
  expect(readLog(home).text).toContain('Z 39 -')
})

test('failures of methods and of the ticker reach the log', async () => {
  const { call, home } = await testEngine(() => '')
  new Sqlite(join(home, 'muster.db')).exec('drop table handoffs; drop table presets').close()
  await expect(call('presets.list', {})).rejects.toThrow('no such table')
  await expect
    .poll(async () => (await call('log.read', {})).text)
    .toMatch(/method presets.list: SqliteError SQLITE_ERROR[^]*ticker: SqliteError/)
})
