import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testCli } from '../support/cli.ts'
import { CREW, CREW_AGENTS, CREW_TASKS, writeFiles } from '../support/team-files.ts'

test('a crew runs straight from its folder', async () => {
  const { cwd, muster } = await testCli(({ task }) => `Result of ${task}.`)
  writeFiles(join(cwd, 'crew'), CREW)
  expect(await muster('run', '--team', 'crew')).toMatchObject({ status: 2, stderr: expect.stringContaining('"city"') })

  const ran = await muster('run', '--team', 'crew', '--input', 'city=Lisbon', '--no-review', '--json')
  expect(ran.status).toBe(0)
  expect(ran.json()).toMatchObject({
    agents: [{ role: 'Lisbon Scout' }, { role: 'Guide Writer' }],
    outputs: ['guide.md'],
  })
})

test('check saves nothing, import saves, and export gives the same preset back', async () => {
  const { cwd, muster } = await testCli()
  writeFiles(cwd, CREW)
  const checked = await muster('preset', 'check', 'src', '--json')
  expect(checked.stderr).toContain('places.md')
  expect((await muster('preset', 'list', 'scout', '--json')).json()).toEqual([])

  expect((await muster('preset', 'import', 'src')).stdout).toContain('muster run --team "City guide" --input city=...')
  expect((await muster('preset', 'export', 'city guide')).json()).toEqual(checked.json())
  await muster('preset', 'export', 'city guide', '--out', 'x.team.json')
  expect(JSON.parse(readFileSync(join(cwd, 'x.team.json'), 'utf8'))).toEqual(checked.json())
})

test('a broken file is refused with its name, line and cause', async () => {
  const { cwd, muster } = await testCli()
  writeFiles(cwd, { 'agents.yaml': CREW_AGENTS, 'tasks.yaml': CREW_TASKS.replace('agent: guide', 'agent: gide') })
  const refused = await muster('preset', 'import', 'agents.yaml', 'tasks.yaml')
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tasks.yaml, line 9: There is no agent "gide"'),
  })
})
