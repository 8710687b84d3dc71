import { expect, onTestFinished, test } from 'vitest'
import { testCli } from '../support/cli.ts'
import { startSignInServer } from '../support/sign-in-server.ts'

test('sign-in prints the address to open, and ends when the browser has come back', async () => {
  const { json, close } = await startSignInServer()
  onTestFinished(close)
  const { start } = await testCli()
  await start(['call', 'mcp.add', JSON.stringify({ json })]).ended
  const signingIn = start(['sign-in', 'wiki'])
  await fetch(await signingIn.prints(/http:\S+(?=\n)/))
  expect((await signingIn.ended).stdout).toContain('Signed in to wiki, which has 1 tool.')
})
