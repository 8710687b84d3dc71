import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { readPlaybooks } from './read-playbooks.ts'

const skill = (head: string, body = 'Do it well.') => `---\n${head}\n---\n\n${body}\n`
const MINUTES = skill('name: minutes\ndescription: For minutes.')

function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = join(tempFolder(), 'drop')
  writeFiles(folder, files)
  return folder
}
const read = (...paths: string[]) => readPlaybooks(tempFolder(), paths)

test('a folder of playbooks is read without its links, hidden files and claims to tools', async () => {
  const folder = folderOf({
    'a/SKILL.md': skill('name: ../../Board Minutes\ndescription: Use when: minutes are due\nallowed-tools: Bash'),
    'a/.env': 'KEY=1',
    'a/examples/SKILL.md': 'An example.',
    'slides/skill.md': `\uFEFF${skill('description: >\n  For\n  decks.').replaceAll('\n', '\r\n')}`,
    'README.md': 'About these.',
  })
  symlinkSync(join(folder, 'README.md'), join(folder, 'a/outside.md'))
  const { playbooks, leftOut } = await read(folder)
  expect(playbooks).toMatchObject([
    { name: 'board-minutes', description: 'Use when: minutes are due', files: [{ path: 'examples/SKILL.md' }] },
    { name: 'slides', description: 'For decks.', instructions: 'Do it well.', files: [] },
  ])
  expect(leftOut.join('\n')).toMatch(/Links.*outside.md\.\nHidden.*\.env\.\n.*allowed-tools/)
})

test('an archive brings its files, and a SKILL.md by itself brings none of its neighbours', async () => {
  const archive = zipSync({ 'm/SKILL.md': Buffer.from(MINUTES), 'm/form.txt': Buffer.from('Form') })
  const folder = folderOf({ 'minutes.skill': archive, 'SKILL.md': MINUTES })
  expect((await read(join(folder, 'minutes.skill'))).playbooks).toMatchObject([{ files: [{ path: 'form.txt' }] }])
  expect((await read(join(folder, 'SKILL.md'))).playbooks).toMatchObject([{ name: 'minutes', files: [] }])
})

test.each([
  [{ 'notes.md': 'Hello' }, 'No playbook was found in drop'],
  [{ 'SKILL.md': 'Only text.' }, 'drop/SKILL.md, line 1: The front matter has no "description"'],
  [{ 'SKILL.md': '---\nname: a' }, 'never closed'],
  [{ 'SKILL.md': skill('description: A', '') }, 'No instructions'],
  [{ 'SKILL.md': skill('description: A', 'x'.repeat(100_001)) }, 'over 100,000 characters'],
  [{ 'a/SKILL.md': MINUTES, 'b/SKILL.md': MINUTES }, 'Two of these playbooks are named minutes'],
  [{ 'SKILL.md': MINUTES, 'film.mov': new Uint8Array(21 * 1024 * 1024) }, 'larger than 20 MB'],
])('bad drop %# is refused with its cause', async (files, cause) => {
  await expect(read(folderOf(files))).rejects.toThrow(cause)
})

test('only what was looked at is added, and it replaces the playbook of that name whole', async () => {
  const { call } = await testEngine(() => 'Done.')
  await call('playbooks.add', { paths: [folderOf({ 'SKILL.md': MINUTES, 'old.txt': 'Old' })] })
  const paths = [folderOf({ 'SKILL.md': MINUTES, 'run.sh': 'true' })]
  const { hash, playbooks } = await call('playbooks.read', { paths })
  expect(playbooks[0]!.replaces).toBe(true)
  writeFiles(paths[0]!, { 'run.sh': 'false' })
  await expect(call('playbooks.add', { paths, hash })).rejects.toThrow('have changed')
  expect((await call('playbooks.get', { name: 'minutes' })).files).toEqual(['old.txt'])
  await call('playbooks.add', { paths })
  expect((await call('playbooks.get', { name: 'minutes' })).files).toEqual(['run.sh'])
  await call('playbooks.remove', { name: 'minutes' })
  expect(await call('playbooks.list', {})).toEqual([])
})
