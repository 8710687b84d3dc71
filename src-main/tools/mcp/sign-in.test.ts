import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { startSignInServer } from '../../../tests/support/sign-in-server.ts'
import { testTools } from '../../../tests/support/tools.ts'
import { assertSecure } from './tokens.ts'

const name = 'wiki'

async function withWiki() {
  const wiki = await startSignInServer()
  onTestFinished(wiki.close)
  const tools = await testTools()
  const [added] = await tools.methods['mcp.add']({ json: wiki.json })
  return { ...tools, ...wiki, added, start: async () => (await tools.methods['mcp.signIn']({ name })).url }
}

test('a sign-in checks its state, stays out of the database, is renewed once for many calls, and can be ended', async () => {
  const { added, start, methods, run, state, home } = await withWiki()
  expect(added).toMatchObject({ signIn: 'needed', tools: [] })
  const url = await start()
  const back = new URL(url).searchParams.get('redirect_uri')!
  expect((await fetch(`${back}?code=other&state=guessed`)).status).toBe(400)
  expect(await (await fetch(url)).text()).toContain('signed in to wiki')
  expect(await methods['mcp.awaitSignIn']({ name })).toMatchObject({ signIn: 'done', problem: null, tools: [{}] })
  expect((await run('mcp__wiki__hello', {})).text).toBe('Hello 1, [hidden]')
  expect(readFileSync(join(home, 'muster.db-wal'), 'latin1')).not.toContain([...state.access][0])

  state.access.clear()
  const replies = await Promise.all([1, 2, 3].map(() => run('mcp__wiki__hello', {})))
  expect([replies.map(({ failed }) => failed), state.refreshes]).toEqual([[false, false, false], 1])

  state.access.clear()
  state.isDown = true
  expect(await methods['mcp.refresh']({ name })).toMatchObject({
    signIn: 'done',
    problem: expect.stringContaining('refresh_token=[hidden]'),
  })
  state.isDown = false
  expect(await methods['mcp.refresh']({ name })).toMatchObject({ signIn: 'done', problem: null })
  await methods['mcp.signOut']({ name })
  expect(await methods['mcp.refresh']({ name })).toMatchObject({ signIn: 'needed' })
})

test('a denial is reported, and only a secure address is opened', async () => {
  const { start, methods, state } = await withWiki()
  const query = new URL(await start()).searchParams
  await fetch(`${query.get('redirect_uri')}?error=access_denied&state=${query.get('state')}`)
  await expect(methods['mcp.awaitSignIn']({ name })).rejects.toThrow('access_denied')
  state.page = 'file:///page'
  await expect(start()).rejects.toThrow('not a secure address')
  for (const url of ['http://login.test/', 'https://localhost/'])
    expect(() => assertSecure('https://wiki.test/', new URL(url))).toThrow('not a secure address')
})

test('a lapsed sign-in raises a Signal, which signing in answers, and the call then runs once', async () => {
  const { state, json, close } = await startSignInServer()
  onTestFinished(close)
  const { call, run, settled } = await testEngine(({ turn, last }) => (turn ? last : useTool('mcp__wiki__hello', {})))
  const signIn = async () => fetch((await call('mcp.signIn', { name })).url)
  await call('mcp.add', { json })
  await signIn()
  state.access.clear()
  state.refresh.clear()

  const { projectId, signals } = await run({ plan: planOf({ a: { skills: ['mcp:wiki'] } }) })
  async function approve([signal]: typeof signals) {
    await call('signals.answer', { signalId: signal!.id, action: 'approve' })
    return (await settled(projectId)).signals
  }
  const lapsed = [{ kind: 'sign-in', question: expect.stringContaining('lapsed'), detail: { server: name } }]
  const first = await approve(signals)
  expect(first).toMatchObject(lapsed)
  expect(await approve(first)).toMatchObject(lapsed)
  expect(await call('mcp.list', {})).toMatchObject([{ signIn: 'needed' }])
  await signIn()
  const after = await settled(projectId)
  expect([after.signals, state.calls]).toEqual([[], 1])
  expect(after.read('a.md')).toContain('Hello 1')
})
