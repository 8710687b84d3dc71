import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join, posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { writeFiles } from '../../tests/support/team-files.ts'
import { testTools } from '../../tests/support/tools.ts'
import { cleanPath, contains } from './paths.ts'

const pathsOf = (...names: string[]) =>
  fc
    .array(fc.tuple(fc.constantFrom(...names), fc.constantFrom('/', '/', '\\', '//')), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.flat().slice(0, -1).join(''))

test.each([
  ['./work//a.md', 'work/a.md'],
  ['work\\a.md', 'work/a.md'],
  ['work/../a.md', 'a.md'],
  ['..notes/', '..notes'],
])('%s is %s', (given, clean) => expect(cleanPath(given)).toBe(clean))

test.each([
  '',
  '.',
  '..',
  '../x',
  'a/../../x',
  '/x',
  '..\\x',
  'C:\\x',
  'c:x',
  './C:/x',
  '\\\\host\\x',
  '~/x',
  'file:///x',
  'a\0b',
])('%j is forbidden', (given) => expect(() => cleanPath(given)).toThrow(expect.objectContaining({ code: 'forbidden' })))

test('a clean path stays inside on every system, and stays as it is', async () => {
  await fc.assert(
    fc.property(fc.oneof(pathsOf('..', '.', '', 'a', 'C:', '~', '...', 'é'), fc.string()), (given) => {
      let clean: string
      try {
        clean = cleanPath(given)
      } catch (error) {
        expect(error).toMatchObject({ code: 'forbidden' })
        return
      }
      expect(posix.resolve('/p', clean)).toMatch(/^\/p\/./)
      expect(win32.resolve('D:\\p', clean)).toMatch(/^D:\\p\\./)
      expect(cleanPath(clean)).toBe(clean)
    }),
    { seed: 1, numRuns: 3000 },
  )
})

test('a sibling with the same prefix is outside', () => {
  expect([contains('/a/p', '/a/p2'), contains('/a/p', '/a/p/..x'), contains('/a/p', '/a')]).toEqual([
    false,
    true,
    false,
  ])
})

test('no path reads or writes outside the folder, or changes inputs', async () => {
  const { root, projectId, run, put, read } = await testTools()
  const outside = writeFiles(tempFolder(), { x: 'secret' })
  const sibling = writeFiles(`${root}2`, { x: 'secret' })
  put({ 'inputs/x': 'input' })
  mkdirSync(join(root, 'work'))
  const links = {
    out: outside,
    file: join(outside, 'x'),
    gone: join(outside, 'new'),
    near: sibling,
    in: join(root, 'inputs'),
    loop: 'loop',
  }
  for (const [name, target] of Object.entries(links))
    for (const folder of ['', 'work']) symlinkSync(target, join(root, folder, name))

  await fc.assert(
    fc.asyncProperty(
      pathsOf('..', 'work', 'x', 'inputs', 'INPUTS', `${projectId}2`, ...Object.keys(links)),
      async (path) => {
        expect((await run('files_read', { path })).text).not.toContain('secret')
        expect((await run('files_search', { query: 'secr', path })).text).not.toContain('secret')
        await run('files_write', { path, content: 'changed' })
      },
    ),
    { seed: 2, numRuns: 400 },
  )
  for (const folder of [outside, sibling, join(root, 'inputs')]) expect(readdirSync(folder)).toEqual(['x'])
  expect([read('out/x'), read('near/x'), read('inputs/x')]).toEqual(['secret', 'secret', 'input'])
  expect(readdirSync(root)).not.toContain('INPUTS')
})
