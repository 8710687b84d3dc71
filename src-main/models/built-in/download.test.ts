import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hub, sendPart, WEIGHTS } from '../../../tests/support/hub.ts'
import { listen, testModels } from '../../../tests/support/models.ts'
import { readSettings } from '../../store/settings.ts'

const id = 'qwen3.5-4b'

async function downloads(serve: Parameters<typeof hub>[0]) {
  const { handlers, home, store } = await testModels(undefined, { env: { HF_ENDPOINT: await listen(hub(serve)) } })
  return {
    handlers,
    store,
    start: async () => handlers['builtIn.download']({ id }),
    state: async () => (await handlers['builtIn.get']({})).recommended[0]!,
    kept: () => readdirSync(join(home, 'models')),
  }
}

test('a download that is cut off resumes by itself, and becomes the first default model', async () => {
  const starts: number[] = []
  const { start, state, store, handlers, kept } = await downloads(async (response, from) => {
    if (starts.push(from) > 1) return sendPart(response, from)
    sendPart(response, 0, 100_000)
    await expect.poll(async () => (await state()).partialBytes).toBe(100_000)
    return response.destroy()
  })
  const choice = (await start())!
  expect(starts).toEqual([0, 100_000])
  expect(readFileSync(choice.model).equals(WEIGHTS)).toBe(true)
  expect(readSettings(store).model).toEqual(choice)

  await handlers['builtIn.remove']({ path: choice.model })
  expect([kept(), readSettings(store).model]).toEqual([[], null])
})

test('a paused download keeps what it has, and starts over where the server ignores ranges', async () => {
  const { start, state, handlers } = await downloads((response, from) =>
    from === 0 ? sendPart(response, 0, 100_000) : response.end(WEIGHTS),
  )
  const first = start()
  await expect.poll(state).toMatchObject({ downloading: true, partialBytes: 100_000 })
  await handlers['builtIn.pause']({ id })
  expect([await first, await state()]).toMatchObject([null, { downloading: false, partialBytes: 100_000 }])
  expect(readFileSync((await start())!.model).equals(WEIGHTS)).toBe(true)
})

test('a wrong checksum is refused, and nothing is kept', async () => {
  const { start, kept, store } = await downloads((response) => response.end(Buffer.from(WEIGHTS).fill(0, 500, 501)))
  await expect(start()).rejects.toThrow('does not match its checksum')
  expect([kept(), readSettings(store).model]).toEqual([[], null])
})

test('a hub that keeps failing is given up on', async () => {
  const { start } = await downloads((response) => response.writeHead(503).end())
  await expect(start()).rejects.toThrow('failed: it answered with status 503.')
})
