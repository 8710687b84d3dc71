import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { testEngine } from '../../tests/support/engine.ts'
import { CREW, teamOf, writeFiles } from '../../tests/support/team-files.ts'
import { teamOf as teamNamed } from '../../tests/support/team-scripts.ts'
import { type Preset, preset as presetSchema } from '../contract/presets.ts'
import { BUILT_IN_PRESETS } from './built-in.ts'
import { readDrop } from './import/read-drop.ts'

const open = () => testEngine(() => '# Memo\n\nOpen on Sundays.')

test('presets are saved, searched, renamed and deleted, and deleting one changes no team', async () => {
  const { call } = await open()
  const { id, preset } = await call('presets.save', { preset: teamOf(2, 'Tenders') })
  expect((await call('presets.save', { preset: teamOf(1, 'tenders') })).preset.name).toBe('tenders 2')
  await call('presets.save', { id, preset: { ...preset, name: 'Bids' } })
  expect(await call('presets.list', { search: 'BIDS role' })).toMatchObject([{ id }])
  expect((await call('presets.export', { id })).name).toBe('bids.team.json')

  const project = await call('teams.create', { team: (await call('presets.find', { name: 'bids' })).preset })
  await call('presets.remove', { id })
  await expect(call('presets.find', { name: id })).rejects.toMatchObject({ code: 'not_found' })
  expect(await call('agents.list', { projectId: project.id })).toHaveLength(2)
})

test('built-in presets are valid and stay as they are', async () => {
  const { call } = await open()
  for (const { id, preset } of BUILT_IN_PRESETS) {
    expect(presetSchema.parse(preset)).toEqual(preset)
    await expect(call('presets.remove', { id })).rejects.toMatchObject({ code: 'forbidden' })
    await expect(call('presets.save', { id, preset })).rejects.toMatchObject({ code: 'forbidden' })
  }
})

test('the built-in preset with a plan runs it with its own agents', async () => {
  const { call, run } = await open()
  const { preset } = await call('presets.find', { name: 'Decision review' })
  const project = await run({ team: preset, inputs: { proposal: 'Open on Sundays' } })
  expect(project).toMatchObject({ status: 'done', outputs: [{ path: 'decision-memo.docx' }] })
  expect(await call('agents.list', { projectId: project.id })).toHaveLength(preset.agents.length)
})

test('an imported crew runs to its output, each task with its own agent', async () => {
  const { call, run, server } = await testEngine(({ task }) => `Result of ${task}.`)
  const { preset } = await call('presets.read', { paths: [writeFiles(tempFolder(), CREW)] })
  await expect(run({ team: preset })).rejects.toThrow(/Missing input: "city"/)
  const project = await run({ team: preset, inputs: { city: 'Lisbon' } })
  expect(project.read('guide.md')).toContain('Result of Guide.')
  const [scout, guide] = server.calls.map(({ system, prompt }) => system + prompt)
  expect(scout).toContain('Find what is worth seeing in Lisbon')
  expect(guide).toMatch(/You write short sentences[^]*Result of Scout/)
})

test('an import adds fresh agents with their own reporting lines, and fills their placeholders', async () => {
  const { call } = await open()
  const { preset } = await call('presets.find', { name: 'starter' })
  const { id: projectId } = await call('teams.create', { team: preset })
  await call('presets.import', { projectId, preset })
  const agents = await call('agents.list', { projectId })
  const supervisors = agents.map(({ supervisorId }) => agents.findIndex(({ id }) => id === supervisorId))
  expect(supervisors).toEqual([-1, 0, 0, 0, -1, 4, 4, 4])

  const crew = await call('presets.read', { paths: [writeFiles(tempFolder(), CREW)] })
  await call('presets.import', { projectId, preset: crew.preset, inputs: { city: 'Porto' } })
  expect((await call('agents.list', { projectId }))[8]!.role).toBe('Porto Scout')
})

test('an import that would make 33 agents changes nothing', async () => {
  const { call } = await open()
  const { id: projectId } = await call('teams.create', { team: teamOf(30) })
  const state = () => Promise.all([call('agents.list', { projectId }), call('chats.list', { projectId })])
  const before = await state()
  await expect(call('presets.import', { projectId, preset: teamOf(3) })).rejects.toMatchObject({ code: 'limit' })
  expect(await state()).toEqual(before)
  await call('presets.import', { projectId, preset: teamOf(2) })
  expect(await call('agents.list', { projectId })).toHaveLength(32)
})

const text = (maxLength: number) => fc.string({ unit: 'grapheme', maxLength })
const label = text(8).map((name) => name.trim() || 'x')
const anyAgent = fc.record({
  name: label,
  role: label,
  systemPrompt: fc.oneof(text(60), fc.constant('  Two\r\nlines, "quoted" // {topic}\n')),
  color: fc.stringMatching(/^#[0-9a-f]{6}$/),
  skills: fc.subarray(['web', 'shell', 'mcp:notes']),
  above: fc.option(fc.nat()),
})
const anyTeam = fc
  .tuple(label, fc.array(anyAgent, { minLength: 1, maxLength: 32, size: 'max' }))
  .map(([name, agents]): Preset => ({
    name,
    agents: agents.map(({ above, ...agent }, at) => ({
      ...agent,
      key: `k${at}`,
      supervisorKey:
        above === null || at === agents.length - 1 ? undefined : `k${at + 1 + (above % (agents.length - at - 1))}`,
    })),
  }))

test('a team that is saved, exported and imported is the same team, and its file holds nothing private', async () => {
  const { call } = await testEngine(() => '# Memo\n\nOpen on Sundays.', { env: { OPENAI_API_KEY: 'sk-private' } })
  const folder = tempFolder()
  async function teamIn(projectId: string) {
    const agents = await call('agents.list', { projectId })
    return agents.map(({ id, supervisorId, ...agent }) => ({
      ...agent,
      above: agents.findIndex((other) => other.id === supervisorId),
    }))
  }

  await fc.assert(
    fc.asyncProperty(anyTeam, async (team) => {
      const { id: projectId } = await call('teams.create', { team })
      const { id } = await call('presets.save', { preset: await call('presets.fromProject', { projectId }) })
      const file = await call('presets.export', { id })
      const { preset } = await readDrop([join(writeFiles(folder, { [file.name]: file.text }), file.name)])
      const { id: copyId } = await call('teams.create', {})
      await call('presets.import', { projectId: copyId, preset })
      expect(await teamIn(copyId)).toEqual(await teamIn(projectId))

      const { agents, ...top } = JSON.parse(file.text)
      expect(Object.keys(top)).toEqual(['name'])
      expect(['key', 'name', 'role', 'systemPrompt', 'color', 'supervisorKey', 'skills']).toEqual(
        expect.arrayContaining(agents.flatMap(Object.keys)),
      )
      const ids = (await call('agents.list', { projectId })).map((agent) => agent.id)
      for (const secret of [projectId, id, ...ids, 'sk-private', 'scripted']) expect(file.text).not.toContain(secret)
    }),
    { seed: 6, numRuns: 30, endOnFailure: true },
  )
})

test('a preset added to a team with the same names makes no twins', async () => {
  const { call } = await testEngine(() => '')
  const { id: projectId } = await call('teams.create', { team: teamNamed('Ann', 'Bob') })
  await call('presets.import', { projectId, preset: teamNamed('ann', 'Ann 2', 'Cy') })
  expect((await call('agents.list', { projectId })).map(({ name }) => name)).toEqual([
    'Ann',
    'Bob',
    'ann 3',
    'Ann 2',
    'Cy',
  ])
})
