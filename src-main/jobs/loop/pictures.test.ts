import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createCanvas } from '@napi-rs/canvas'
import { zipSync } from 'fflate'
import { imageMeta } from 'image-meta'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { type ModelCall, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { engineOn, type ProviderName, PROVIDERS } from '../../../tests/support/providers/all.ts'
import { testTeam } from '../../../tests/support/team.ts'
import { picturesFolder } from './pictures.ts'

function png(width = 200, height = 100) {
  const canvas = createCanvas(width, height)
  canvas.getContext('2d').fillRect(0, 0, width / 2, height)
  return canvas.toBuffer('image/png')
}

function attach(files: Record<string, Uint8Array | string>) {
  const folder = tempFolder()
  return Object.entries(files).map(
    ([name, content]) => (writeFileSync(join(folder, name), content), join(folder, name)),
  )
}

const sizes = ({ pictures }: ModelCall) => pictures.map(imageMeta).map(({ width, height }) => `${width}x${height}`)
const routes = (...input_modalities: string[]) => ({
  '/v1/models': { data: [{ id: 'scripted', architecture: { input_modalities } }] },
})
const SEES = { routes: routes('text', 'image') }
const plan = planOf({ a: [] })
const album = () =>
  attach({
    'album.odt': zipSync({
      'Pictures/10.png': png(60, 60),
      'Pictures/2.png': png(),
      'Thumbnails/thumbnail.png': png(),
    }),
  })
const look = (input = {}) => useTool('files_look', { path: 'inputs/album.odt', ...input })

test.each(Object.keys(PROVIDERS) as ProviderName[])('%s gets the pictures of a prompt and of results', async (name) => {
  const calls = [...look({ pictures: [2] }).calls!, { name: 'files_list', input: {} }]
  const { run, server } = await engineOn(name, ({ turn }) => (turn === 0 ? { thinking: 'Hm.', calls } : 'A bar.'), {
    sees: true,
    outputTokens: 128_000,
  })
  const { statuses } = await run({ plan, attachments: [...album(), ...attach({ 'chart.png': png() })] })
  expect([statuses, server.refusals]).toEqual([{ a: 'done' }, []])
  expect(server.calls.map(sizes)).toEqual([['200x100'], ['200x100', '60x60']])
})

test('a picture is scaled, stored once, and left out of old turns', async () => {
  const { run, server, home } = await testEngine(({ turn }) => {
    if (turn < 2) return look({ pictures: [1] })
    return turn < 6 ? useTool('run_js', { code: `${turn}` }) : 'A bar.'
  }, SEES)
  const { projectId } = await run({ plan, attachments: attach({ 'album.odt': zipSync({ 'a.png': png(4000, 1000) }) }) })
  expect(server.calls.map(({ pictures }) => pictures.length)).toEqual([0, 1, 1, 1, 1, 1, 0])
  expect(sizes(server.calls[1]!)).toEqual(['1568x392'])
  expect(server.calls[6]!.results[1]).toContain('[Left out to save room: picture 1 in inputs/album.odt (a.png).')
  expect(readdirSync(picturesFolder(home, projectId))).toHaveLength(1)
})

test('a model that is listed as blind gets the words alone, and no tool to look with', async () => {
  const read = useTool('files_read', { path: 'inputs/chart.png' })
  const { run, server } = await engineOn('Ollama', ({ turn }) => (turn === 0 ? read : '# Notes\n\nText.'), {
    sees: false,
  })
  const { statuses } = await run({
    plan: planOf({ a: { output: 'a.docx' } }),
    attachments: attach({ 'chart.png': png() }),
  })
  expect([statuses, server.refusals, server.calls.length]).toEqual([{ a: 'done' }, [], 2])
  expect(server.calls[1]!.last).toContain('You cannot see pictures')
  expect(server.calls[1]!.tools).not.toContain('files_look')
})

test.each([
  ['No endpoints found that support image input', [0, 2, 0, 0], 'You cannot see pictures'],
  ['content must be a string', [0, 2, 0, 0], 'You cannot see pictures'],
  ['At most 1 image(s) may be provided in one request.', [0, 2, 1, 1], 'Left out to save room'],
])('the refusal "%s" is learnt, and fails nothing', async (text, sent, told) => {
  const { run, server } = await testEngine(({ turn, pictures }) => {
    if (pictures.length > 1) return { status: 400, text }
    return turn < 2 ? look() : 'A bar.'
  })
  expect((await run({ plan, attachments: album() })).statuses).toEqual({ a: 'done' })
  expect(server.calls.map(({ pictures }) => pictures.length)).toEqual(sent)
  expect(server.calls[2]!.results[0]).toContain(told)
})

test('the budget reserves for pictures, however few their bytes', async () => {
  const attachments = attach(Object.fromEntries(Array.from({ length: 8 }, (_, at) => [`${at}.png`, png(40 + at, 40)])))
  const { run, server } = await testEngine(() => ({ text: 'Bars.', usage: { input: 50_000, output: 10 } }), SEES)
  const held = await run({ plan, attachments, budgetUsd: 0.04 })
  expect([held.signals.map(({ kind }) => kind), server.calls.length]).toEqual([['budget'], 0])
  expect((await run({ plan, attachments, budgetUsd: 0.1 })).costUsd).toBeCloseTo(0.05002, 5)
})

test('a damaged picture is named, and a zoom shows a part', async () => {
  const zoom = { left: 50, top: 0, right: 100, bottom: 50 }
  const { run, server } = await testEngine(
    ({ turn }) => [look({ zoom }), look({ pictures: [3] })][turn] ?? 'A bar.',
    SEES,
  )
  await run({ plan, attachments: attach({ 'album.odt': zipSync({ 'a.png': png(), 'b.png': Buffer.from('no') }) }) })
  expect(sizes(server.calls[1]!)).toEqual(['100x50'])
  expect(server.calls[2]!.results).toEqual([
    expect.stringContaining('[Not shown: picture 2 in inputs/album.odt (b.png) (zoom 50 0 100 50) is damaged.]'),
    expect.stringContaining('has 2 pictures'),
  ])
})

test('a damaged attachment does not count as seen', async () => {
  const { run } = await testEngine(() => 'It is 42%.[^1]\n\n[^1]: a.png, picture: "42%"', SEES)
  const { outputs } = await run({ plan, attachments: attach({ 'a.png': 'no', 'b.png': png() }) })
  expect(outputs[0]!.checks).toContainEqual(expect.objectContaining({ kind: 'citation', passed: false }))
})

test('a citation of a picture holds only if an agent was shown it', async () => {
  const reply = 'It is 42%.[^1]\n\n[^1]: album.odt, picture: "42%"'
  const citation = async (looks: boolean) => {
    const { run } = await testEngine(({ turn }) => (looks && turn === 0 ? look() : reply), SEES)
    return (await run({ plan, attachments: album() })).outputs[0]!.checks.find(({ kind }) => kind === 'citation')
  }
  expect(await citation(true)).toMatchObject({ passed: true, label: expect.stringContaining('read from a picture') })
  expect(await citation(false)).toMatchObject({ passed: false, detail: expect.stringContaining('No agent looked') })
})

test("a chat's model sees the picture that was sent with a message", async () => {
  const { call, idOf, idle, server } = await testTeam(() => 'A bar.')
  await call('chats.send', { chatId: idOf('Ann'), text: 'What is it?', attachments: attach({ 'shot.png': png() }) })
  await idle()
  expect(server.calls.map(sizes)).toEqual([['200x100']])
})
