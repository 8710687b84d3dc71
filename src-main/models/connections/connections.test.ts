import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startModelServer, useTool } from '../../../tests/support/model-server.ts'
import { listen, testModels } from '../../../tests/support/models.ts'
import { DEFAULT_SETTINGS } from '../../contract/settings.ts'
import { listProjects } from '../../projects/projects.ts'
import { readSettings, writeSettings } from '../../store/settings.ts'
import { typedBaseUrl } from './address.ts'
import { withEnvironment } from './environment.ts'

const KEY = 'sk-very-secret-123'
const noPrice = { MUSTER_PRICE: undefined }

describe('keys', () => {
  test('a saved key is sent, lies in an owner-only file, and leaves with its connection', async () => {
    const { handlers, ask, server, home, store } = await testModels()
    const saved = await handlers['connections.save']({ kind: 'compatible', baseUrl: server.url, apiKey: KEY })
    const model = { connectionId: saved.id, model: 'scripted' }
    await handlers['connections.save']({ id: saved.id, kind: 'compatible', name: 'Renamed' })
    await ask({ model })
    expect(server.calls[0]!.headers.authorization).toBe(`Bearer ${KEY}`)

    const [file] = readdirSync(join(home, 'keys')).map((name) => join(home, 'keys', name))
    expect(readFileSync(file!, 'utf8')).toBe(KEY)
    if (process.platform !== 'win32') expect(statSync(file!).mode & 0o777).toBe(0o600)
    const listed = await handlers['connections.list']({})
    expect(listed).toMatchObject({ keyStorage: 'file', connections: [{}, { name: 'Renamed', hasKey: true }] })
    expect(JSON.stringify(listed) + store.sqlite.serialize().toString('latin1')).not.toContain(KEY)

    writeSettings(store, { model })
    await handlers['connections.remove']({ id: saved.id })
    expect(readdirSync(join(home, 'keys'))).toEqual([])
    expect(readSettings(store).model).toBeNull()
    expect(await ask({ model })).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('removed') })
  })

  test('a key does not move to another address', async () => {
    const { handlers, server } = await testModels()
    const { id } = await handlers['connections.save']({ kind: 'compatible', baseUrl: server.url, apiKey: KEY })
    const move = handlers['connections.save']({ id, kind: 'compatible', baseUrl: `${server.url}/other` })
    await expect(move).rejects.toThrow('only sent to the address it was saved for')
  })

  test("the environment's key goes only to the environment's address, and through no redirect", async () => {
    const other = await testModels()
    const location = `${other.server.url}/chat/completions`
    const { ask, server } = await testModels(() => ({ status: 307, headers: { location } }), {
      env: { OPENAI_API_KEY: KEY },
    })
    expect(await ask()).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('redirects') })
    await ask({ model: { connectionId: `env:${other.server.url}`, model: 'scripted' } })
    expect(server.calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`])
    expect(other.server.calls.map(({ headers }) => headers.authorization)).toEqual([undefined])
  })

  test('a refused key is to be changed where it was given', async () => {
    const { ask, server, handlers } = await testModels(() => ({ status: 401 }), { env: { OPENAI_API_KEY: KEY } })
    expect(await ask()).toMatchObject({ message: expect.stringMatching(/\. Set OPENAI_API_KEY to a valid key\.$/) })
    const { id } = await handlers['connections.save']({ kind: 'compatible', baseUrl: server.url, apiKey: KEY })
    expect(await ask({ model: { connectionId: id, model: 'scripted' } })).toMatchObject({
      message: expect.stringMatching(/\. Enter a valid key in Settings\.$/),
    })
  })

  test.each([401, 400, 500])('a key that a %i repeats is taken out', async (status) => {
    const { ask } = await testModels(() => ({ status, text: `Bad: ${KEY}` }), { env: { OPENAI_API_KEY: KEY } })
    const outcome = JSON.stringify(await ask())
    expect(outcome).toContain('Bad: [key]')
    expect(outcome).not.toContain(KEY)
  })
})

describe('servers on this computer', () => {
  const OLLAMA = { '/api/ps': { models: [{ name: 'scripted:latest', context_length: 4096 }] } }

  test.each([
    ['Ollama', OLLAMA],
    ['LM Studio', { '/api/v0/models': { data: [{ id: 'scripted', state: 'loaded', loaded_context_length: 4096 }] } }],
    ['llama.cpp', { '/props': { default_generation_settings: { n_ctx: 4096 } } }],
  ])('%s is found, is free, tells its context and takes one call at a time', async (name, routes) => {
    let mostReserved = 0
    const local = await testModels(
      () => {
        mostReserved = Math.max(mostReserved, local.states().filter((state) => state === 'reserved').length)
        return 'Hi'
      },
      { routes, env: noPrice },
    )
    const { models, ask, spend, server } = local
    const model = models.settings().model!
    expect(await models.limits(model)).toMatchObject({ contextTokens: 4096, outputTokens: 1024 })
    await models.assertLocal(model)
    await Promise.all([ask(), ask(), ask()])
    expect([mostReserved, spend().calls, spend().costUsd]).toEqual([1, 3, 0])
    expect(await models.price({ ...model, price: { input: 1, output: 2 } })).toEqual({ input: 1, output: 2 })

    expect((await local.handlers['models.test']({ model })).context).toEqual({
      ok: false,
      detail: expect.stringMatching(/^Its context is 4,096 tokens.*16384/),
    })

    const plain = await listen((_, response) => response.end('{}'))
    const { handlers } = await testModels(undefined, { env: { MUSTER_LOCAL_SERVERS: `${plain},${server.url}` } })
    expect(await handlers['connections.detect']({})).toEqual([
      { name, baseUrl: server.url, models: expect.arrayContaining(['scripted']) },
    ])
  })

  test('an unknown one may be a proxy: neither free nor local until it is marked free', async () => {
    const { models, handlers, server } = await testModels(undefined, { env: noPrice })
    const model = models.settings().model!
    expect([await models.price(model), (await models.limits(model)).contextTokens]).toEqual([null, 128_000])
    expect(await models.price({ ...model, model: 'gpt-4o' })).toMatchObject({ input: 2.5, output: 10 })
    await expect(models.assertLocal(model)).rejects.toMatchObject({ code: 'forbidden' })

    const saved = await handlers['connections.save']({ kind: 'compatible', baseUrl: server.url, free: true })
    expect(saved).toMatchObject({ free: true, local: true })
    await models.assertLocal({ ...model, connectionId: saved.id })
    expect(await models.price({ ...model, connectionId: saved.id })).toEqual({ input: 0, output: 0 })
  })

  test("Ollama's cloud models are hosted", async () => {
    const { models } = await testModels(undefined, { routes: OLLAMA, env: { ...noPrice, MUSTER_MODEL: 'big:cloud' } })
    await expect(models.assertLocal(models.settings().model!)).rejects.toMatchObject({ code: 'forbidden' })
    expect(await models.price(models.settings().model!)).toBeNull()
  })

  test("Ollama's context is learnt once the model is loaded", async () => {
    const loaded = { models: [] as object[] }
    const { models, ask } = await testModels(
      () => (loaded.models.push({ name: 'scripted', context_length: 32_768 }), 'Hi'),
      {
        routes: { '/api/ps': loaded },
      },
    )
    const context = async () => (await models.limits(models.settings().model!)).contextTokens
    expect(await context()).toBe(8192)
    await ask()
    expect(await context()).toBe(32_768)
  })

  test('listing the models of one that is away says so', async () => {
    const { handlers } = await testModels()
    const gone = await startModelServer(() => '')
    await gone.close()
    await expect(handlers['models.list']({ connectionId: `env:${gone.url}` })).rejects.toThrow('cannot be reached')
  })
})

test('Test reports a tool call and a JSON reply apart, and nothing else calls the model', async () => {
  const { handlers, models, server, store } = await testModels(({ tools }) =>
    tools.length > 0 ? useTool('get_weather', { city: 'Paris' }) : 'It is Paris.',
  )
  const model = models.settings().model!
  expect(await handlers['models.list'](model)).toEqual([{ id: 'scripted', price: null, contextTokens: null }])
  expect(server.calls).toEqual([])
  expect(await handlers['models.test']({ model })).toMatchObject({ toolCall: { ok: true }, json: { ok: false } })
  expect(listProjects(store, false)).toHaveLength(1)
})

test.each([
  ['localhost:11434', 'http://localhost:11434/v1'],
  ['http://127.0.0.1:1234/v1/chat/completions', 'http://127.0.0.1:1234/v1'],
  ['API.example.com/openai/v1/', 'https://api.example.com/openai/v1'],
])('the address %s means %s', (typed, meant) => expect(typedBaseUrl(typed)).toBe(meant))

describe('the environment', () => {
  const saved = { connectionId: 'saved', model: 'mine' }
  const openAi = 'env:https://api.openai.com/v1'

  test.each([
    [{}, null, null],
    [{ OPENAI_API_KEY: KEY }, null, { connectionId: openAi, model: expect.stringMatching(/^gpt/) }],
    [{ OPENAI_API_KEY: KEY }, saved, saved],
    [{ OPENAI_API_KEY: KEY, MUSTER_MODEL: 'x' }, saved, { connectionId: 'saved', model: 'x' }],
    [{ OPENAI_BASE_URL: 'http://h/v1/', MUSTER_MODEL: 'x' }, saved, { connectionId: 'env:http://h/v1', model: 'x' }],
    [{ OPENAI_BASE_URL: '', MUSTER_PRICE: '$0.5, 2' }, saved, { ...saved, price: { input: 0.5, output: 2 } }],
    [{ MUSTER_MODEL: 'a.GGUF' }, saved, { connectionId: 'built-in', model: join(process.cwd(), 'a.GGUF') }],
  ])('%o over %o', (env, model, expected) => {
    expect(withEnvironment({ ...DEFAULT_SETTINGS, model }, env).model).toEqual(expected)
  })

  test.each([
    ['MUSTER_PRICE', '1'],
    ['MUSTER_PRICE', '0,5,1,5'],
    ['LLM_BUDGET_PER_PROJECT_USD', '-1'],
    ['LLM_BUDGET_PER_PROJECT_USD', 'lots'],
    ['OPENAI_BASE_URL', 'ftp://host'],
    ['OPENAI_BASE_URL', 'https://me:secret@host/v1'],
  ])('%s=%s is refused by name', (name, value) => {
    expect(() => withEnvironment(DEFAULT_SETTINGS, { [name]: value })).toThrow(name)
  })

  test('a budget of 0 is a budget', () => {
    expect(withEnvironment(DEFAULT_SETTINGS, { LLM_BUDGET_PER_PROJECT_USD: '0' }).budgetUsd).toBe(0)
  })
})
