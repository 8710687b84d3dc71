import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { CREW_AGENTS, CREW_TASKS, subagent, teamOf, writeFiles } from '../../../tests/support/team-files.ts'
import { MusterError } from '../../contract/errors.ts'
import { preset } from '../../contract/presets.ts'
import { readDrop } from './read-drop.ts'

const read = (files: Record<string, unknown>) => readDrop([writeFiles(tempFolder(), files)])
const many = (amount: number, text: (n: number) => string) =>
  Object.fromEntries(Array.from({ length: amount }, (_, n) => [`${n}.md`, text(n)]))
const refusal = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) })

test('limits hold at their edges', async () => {
  const filler = (n: number) => (n === 0 ? subagent('a') : 'A note')
  expect((await read(many(200, filler))).preset.agents).toHaveLength(1)
  await expect(read(many(201, filler))).rejects.toMatchObject(refusal('limit', /more than 200 files/))
  expect((await read(many(32, (n) => subagent(`a${n}`)))).preset.agents).toHaveLength(32)
  await expect(read(many(33, (n) => subagent(`a${n}`)))).rejects.toMatchObject(refusal('limit', /33 agents/))
  expect((await read({ 'a.md': subagent('a').padEnd(2 * 1024 * 1024) })).preset.agents).toHaveLength(1)
  await expect(read({ 'a.md': subagent('a').padEnd(2 * 1024 * 1024 + 1) })).rejects.toMatchObject(
    refusal('limit', /a\.md is larger than 2 MB/),
  )
})

test('runaway aliases and nesting are refused', async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`).join(', ')}]`)
  const bomb = `l0: &l0 x\n${levels.join('\n')}\n`
  await expect(read({ 'agents.yaml': bomb + CREW_AGENTS })).rejects.toThrow(/agents\.yaml.*alias/i)
  await expect(read({ 'a.md': subagent('a', bomb) })).rejects.toThrow(/a\.md.*alias/i)
  await expect(read({ 'agents.yaml': 'a: &a\n  role: [*a]\n  goal: G\n' })).rejects.toThrow(/"role" must be text/)
  await expect(read({ 'team.yaml': '&t\nparticipants: [*t]\n' })).rejects.toThrow(/nested too deeply/)
  await expect(read({ 'team.json': '['.repeat(100_000) })).rejects.toThrow(/nested too deeply/)
})

test('what holds no team says so', async () => {
  await expect(read({ 'notes.md': '# Notes', 'a.pdf': 'x' })).rejects.toMatchObject(
    refusal('invalid', /No team was found/),
  )
  await expect(read({ 'agents.yaml': '' })).rejects.toThrow(/No team was found/)
  await expect(readDrop([join(tempFolder(), 'gone.yaml')])).rejects.toThrow(/gone\.yaml does not exist/)
  await expect(read({ 'agents.yaml': Buffer.from(`\uFEFF${CREW_AGENTS}`, 'utf16le') })).rejects.toThrow(/not UTF-8/)
})

test.for([
  [`\`\`\`yaml\n${CREW_AGENTS}\`\`\`\n`, /code fence/],
  [CREW_AGENTS.replace('goal: ', 'goal:\u00A0'), /no-break spaces/],
  [CREW_AGENTS.replace('  goal', '\tgoal'), /tabs/],
  [CREW_AGENTS.replace('goal: Find', 'goal: {city} Find'), /Correct the file/],
] as const)('a slip from copying is named (%#)', async ([text, next]) => {
  await expect(read({ 'agents.yaml': text })).rejects.toMatchObject({
    message: expect.stringMatching(/agents\.yaml, line \d/),
    next: expect.stringMatching(next),
  })
})

test.skipIf(process.platform === 'win32')('a file dropped twice and a link in a circle count once', async () => {
  const folder = writeFiles(tempFolder(), { 'a.md': subagent('a') })
  symlinkSync(folder, join(folder, 'loop'))
  symlinkSync(join(folder, 'nowhere'), join(folder, 'dangling.md'))
  expect((await readDrop([folder, join(folder, 'a.md')])).preset.agents).toHaveLength(1)
})

test('formats mix in one drop', async () => {
  const { preset, sources } = await read({
    'agents.yaml': CREW_AGENTS,
    'tasks.yaml': CREW_TASKS,
    'a.md': subagent('scout'),
    'b.team.json': teamOf(1),
  })
  expect(preset.agents.map(({ key }) => key)).toEqual(['a0', 'scout', 'guide', 'scout-2'])
  expect(sources).toEqual(['Muster', 'CrewAI', 'Claude Code'])
})

test.for([
  [{ color: 'red' }, /line 16: "color" is wrong: .*#/],
  [{ key: 'a0' }, /line 12: .*two agents have the key "a0"/],
  [{ supervisorKey: 'nobody' }, /line 17: .*"nobody", who is not in the preset/],
  [{ supervisorKey: 'a1' }, /line 17: .*cycle: a1 → a1/],
  [{ role: undefined }, /line 11: "role" is missing/],
  [{ model: 'x' }, /line 17: A preset has no field "model"/],
] as const)('a .team.json with %j is refused with its line', async ([change, message]) => {
  const team = teamOf(2)
  Object.assign(team.agents[1]!, change)
  await expect(read({ 'x.team.json': team })).rejects.toThrow(message)
})

test("a .team.json's plan is held to the graph's rules", async () => {
  const plan = { tasks: [{ key: 'a', instructions: 'Do', dependsOn: ['b'] }] }
  await expect(read({ 'x.team.json': { ...teamOf(1), plan } })).rejects.toThrow(/x\.team\.json, line 12: .*"b"/)
})

test('a damaged file gives a valid team or a plain refusal, never a crash', async () => {
  const files = {
    'agents.yaml': CREW_AGENTS,
    'tasks.yaml': CREW_TASKS,
    'a.md': subagent('a', 'tools: [Read, Bash]\ncolor: red\n'),
    'b.team.json': JSON.stringify(teamOf(2)),
    'c.json': JSON.stringify({ label: 'C', config: { participants: [{ config: { name: 'c', tools: [{}] } }] } }),
  }
  const damage = fc.tuple(
    fc.constantFrom(...Object.entries(files)),
    fc.nat(),
    fc.nat(30),
    fc.string({ unit: fc.constantFrom(...'\n :-[]{}"&*#,a1'.split('')), maxLength: 5 }),
  )
  const folder = tempFolder()
  await fc.assert(
    fc.asyncProperty(damage, async ([[name, text], place, cut, inserted]) => {
      const at = place % text.length
      writeFiles(folder, { ...files, [name]: text.slice(0, at) + inserted + text.slice(at + cut) })
      const outcome = await readDrop([folder]).catch((error) => error)
      expect(outcome instanceof MusterError || preset.safeParse(outcome.preset).success, String(outcome)).toBe(true)
    }),
    { seed: 6, numRuns: 300 },
  )
})
