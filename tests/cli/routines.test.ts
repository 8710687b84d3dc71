import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'

test('a routine is added, run when due and by hand, paused and removed', async () => {
  const { muster, plan, cwd } = await testCli()
  const { id } = (await muster(...plan(task('a', { output: 'note.md' })), '--json')).json()
  const bad = await muster('routine', 'add', id, '--schedule', 'every Mondy')
  expect(bad).toMatchObject({ status: 2, stderr: expect.stringContaining('"mondy" is not understood') })

  mkdirSync(join(cwd, 'in'))
  const added = await muster('routine', 'add', id, '--watch', 'in', '--out', 'in/out', '--budget', '1')
  expect(added.stdout).toContain('$1.00 a run; $0.00 of $5.00 this month')
  writeFileSync(join(cwd, 'in/a.txt'), 'News.')
  const due = await Promise.all([muster('routine', 'run', '--due'), muster('routine', 'run', '--due')])
  expect(due.map(({ status }) => status)).toEqual([0, 0])
  expect(due.map(({ stdout }) => stdout).join('')).toContain('note.md is ready.')
  expect(globSync('in/out/*/note.md', { cwd })).toHaveLength(1)
  expect(await muster('routine', 'run', '--due')).toMatchObject({ status: 0, stdout: '' })

  expect((await muster('routine', 'pause', 'test plan', '--json')).json().paused).toBe(true)
  expect((await muster('routine', 'run', 'test plan')).status).toBe(0)
  expect(globSync('in/out/*/note.md', { cwd })).toHaveLength(2)
  await muster('routine', 'remove', 'test plan')
  expect((await muster('routine', 'list', '--json')).json()).toEqual([])
})
