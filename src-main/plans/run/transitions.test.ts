import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { inPackage } from '../../hosts/paths.ts'
import type { TaskRow } from '../tables.ts'
import { moveTask } from './transitions.ts'

test('a transition is refused from a status that it does not start at', () => {
  const task = { key: 'a', status: 'done' } as TaskRow
  expect(() => moveTask(undefined as never, task, 'start')).toThrow('"a" cannot start while it is done')
})

test('the linter refuses each way of writing a status, and nothing else', () => {
  const refused = [
    "import { writeTask } from './tasks.ts'",
    "updateTask(store, task, { status: 'done' })",
    'updateProject(store, id, { paused: 0, status })',
    "db.updateTable('projects').where('id', '=', id).set({ status: 'done' })",
    "db.updateTable('tasks').set('status', 'done')",
    "sqlite.exec(`update tasks set error = null, status = 'done'`)",
  ]
  const allowed = [
    "updateTask(store, task, { stale: status === 'done' ? 1 : 0 })",
    "db.updateTable('jobs').set({ status })",
    "sqlite.exec(`update tasks set stale = 1 where status = 'done'`)",
  ]
  const folder = tempFolder()
  const config = { jsPlugins: [inPackage('scripts/lint-rules.ts')], rules: { 'muster/no-status-write': 'error' } }
  writeFileSync(join(folder, '.oxlintrc.json'), JSON.stringify(config))
  writeFileSync(join(folder, 'writes.ts'), [...refused, ...allowed].join('\n'))
  const oxlint = inPackage('node_modules/oxlint/bin/oxlint')
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format', 'unix'], { cwd: folder, encoding: 'utf8' })
  const lines = [...stdout.matchAll(/writes\.ts:(\d+).*no-status-write/g)].map(([, line]) => Number(line))
  expect(lines.toSorted((a, b) => a - b)).toEqual(refused.map((_, index) => index + 1))
})
