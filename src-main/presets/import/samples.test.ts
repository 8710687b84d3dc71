import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { readDrop } from './read-drop.ts'

const SAMPLES = join(import.meta.dirname, '../../../../shared/preset-samples')
const listing = join(SAMPLES, 'expected.json')
const cases: [string, any][] = existsSync(listing)
  ? Object.entries(JSON.parse(readFileSync(listing, 'utf8')).cases)
  : []

const OTHERS = join(SAMPLES, '../reading-samples')

test.skipIf(!existsSync(OTHERS))('an early gallery and a crew with a tool in a variable import', async () => {
  expect((await readDrop([join(OTHERS, 'gallery-items.json')])).preset.name).toBe('desk')
  expect((await readDrop([join(OTHERS, 'crew-tool-variable')])).preset.agents[0]!.skills).toEqual(['web'])
})

describe.skipIf(cases.length === 0)('public team files', () => {
  // Without the samples there are no other tests here, so this is the one that is reported as skipped.
  test('cover every format', () => expect(new Set(cases.map(([, { format }]) => format)).size).toBe(5))

  test.for(cases)('%s imports as stated', async ([folder, expected]) => {
    const { preset, leftOut } = await readDrop(expected.files.map((file: string) => join(SAMPLES, folder, file)))
    const { agents, plan } = preset
    expect(agents.map(({ name }) => name)).toEqual(expected.agents)
    expect(agents.filter(({ systemPrompt }) => !systemPrompt)).toEqual([])
    for (const name of expected.leftOut ?? []) expect(leftOut.join('\n')).toContain(name)
    if (expected.details?.length === 1) {
      expect(preset.description?.slice(0, 40)).toBe(expected.details[0].descriptionStartsWith)
    }
    if (!expected.tasks) return expect(plan).toBeUndefined()

    expect(agents.map(({ role }) => role)).toEqual(expected.roles)
    const doers = plan!.tasks.map(({ key, role }) => [key, agents.find((agent) => agent.role === role)?.key ?? null])
    expect(doers).toEqual(expected.tasks.map(({ key, agent }: any) => [key, agent]))
    const edges = plan!.tasks.flatMap(({ key, dependsOn = [] }) => dependsOn.map((before) => [before, key]))
    expect(edges).toEqual(expected.edges)
    expect(Object.keys(plan!.inputs!).sort()).toEqual(expected.placeholders)
    for (const [name, value] of Object.entries(expected.inputDefaults ?? {})) {
      expect(plan!.inputs![name]!.default).toBe(value)
    }
  })

  test.for(cases)('%s is the same with a byte-order mark, CRLF and capital extensions', async ([folder, expected]) => {
    const saved = expected.files.map((file: string) => [
      file.replace(/\..*/, (extension) => extension.toUpperCase()),
      `\uFEFF${readFileSync(join(SAMPLES, folder, file), 'utf8').replace(/\r?\n/g, '\r\n')}`,
    ])
    const copy = writeFiles(join(tempFolder(), basename(folder)), Object.fromEntries(saved))
    expect(await readDrop([copy])).toEqual(await readDrop([join(SAMPLES, folder)]))
  })

  test.for(cases.filter(([, { tasks }]) => tasks))('%s runs to its outputs', async ([folder, expected]) => {
    const { call, run, server } = await testEngine(() => '{"done": true}')
    const { preset } = await call('presets.read', { paths: [join(SAMPLES, folder)] })
    const inputs = Object.fromEntries(expected.placeholders.map((name: string) => [name, 'x']))
    const project = await run({ team: preset, inputs })

    expect(project).toMatchObject({ status: 'done', problem: null, tasksDone: expected.taskCount })
    const leaves = expected.tasks.filter(({ key }: any) => !expected.edges.some(([before]: string[]) => before === key))
    expect(project.outputs.map(({ path }) => project.read(path))).toEqual(
      leaves.map(() => expect.stringContaining('done')),
    )
    const sent = server.calls.map(({ system, prompt }) => system + prompt).join()
    for (const name of expected.placeholders) expect(sent).not.toContain(`{${name}}`)
  })
})
