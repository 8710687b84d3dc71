import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { tempFolder } from '../support/core.ts'
import { filesHolding } from '../support/lived-in.ts'

test('a project is copied out in part, moved to another data folder, and deleted for good', async () => {
  const { cwd, env, muster, plan } = await testCli(() => 'The WORD-gone.')
  writeFileSync(join(cwd, 'facts.txt'), 'Facts')
  const tasks = [task('a', { output: 'a.md' }), task('b', { output: 'b.md' }), task('c', { gate: 'Good?' })]
  const { id } = (await muster(...plan(...tasks), '--attach', 'facts.txt', '--json')).json()
  rmSync(join(env.MUSTER_HOME!, 'workspace/projects', id, 'a.md'))
  const { stderr } = await muster('continue', id, '--out', 'out')
  expect(stderr).toContain("a.md was not copied. It is no longer in the project's folder.")
  expect(readdirSync(join(cwd, 'out'))).toEqual(['b.md'])

  expect((await muster('export', id)).stdout).toContain('test-plan.muster')
  const there = ['--home', tempFolder()]
  const imported = (await muster('import', 'test-plan.muster', '--json', ...there)).json()
  expect((await muster('detach', imported.id, 'facts.txt', ...there)).stdout).toBe('Deleted inputs/facts.txt.\n')
  expect((await muster('delete', id, '--forever')).stdout).toBe('Deleted "Test plan" for good.\n')
  expect(['WORD-gone', id].flatMap((text) => filesHolding(env.MUSTER_HOME!, text))).toEqual([])
})
