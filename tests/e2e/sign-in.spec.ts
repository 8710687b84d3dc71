import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { useTool } from '../support/model-server.ts'
import { planOf } from '../support/plans.ts'
import { startSignInServer } from '../support/sign-in-server.ts'

test('an MCP server is signed in to from Settings, and again from the Signal once that has lapsed', async ({
  openApp,
}) => {
  const wiki = await startSignInServer()
  try {
    const { page, call } = await openApp({
      script: ({ kind, turn }) => (kind === 'task' && !turn ? useTool('mcp__wiki__hello', {}) : 'Done'),
    })
    const signIn = page.getByRole('button', { name: 'Sign in', exact: true })
    await call('mcp.add', { json: wiki.json })
    await page.evaluate(() => (location.hash = '#/settings/tools'))
    await signIn.click()
    await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible()

    wiki.state.access.clear()
    wiki.state.refresh.clear()
    await call('mcp.trust', { name: 'wiki', tool: 'hello', trusted: true })
    await call('projects.create', { start: true, plan: planOf({ a: { skills: ['mcp:wiki'] } }), review: false })
    await page.evaluate(() => (location.hash = '#/work'))
    const card = page.getByRole('article', { name: /^Sign-in: .*lapsed/ })
    await expect(card).toBeVisible()
    await expectAccessible(page)
    await signIn.click()
    await expect(card).toBeHidden()
    await expect.poll(() => wiki.state.calls).toBe(1)
  } finally {
    wiki.close()
  }
})
