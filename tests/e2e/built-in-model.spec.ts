import { createServer } from 'node:http'
import { expectAccessible } from '../support/axe.ts'
import { expect, test } from '../support/e2e.ts'
import { hub, sendPart } from '../support/hub.ts'
import { onLoopback } from '../support/loopback.ts'

test('a first run downloads the built-in model, with a pause on the way', async ({ openApp }) => {
  const server = createServer(hub((response, from) => sendPart(response, from, from === 0 ? 120_000 : undefined)))
  try {
    const env = { HF_ENDPOINT: await onLoopback(server) }
    const { page, call } = await openApp({ connected: false, env })
    await page.getByRole('button', { name: 'Use the built-in model' }).click()
    await page.getByLabel('Path of a GGUF file').fill(import.meta.filename)
    await page.getByRole('button', { name: 'Use this file' }).click()
    await expect(page.getByText('is not a GGUF model file').first()).toBeVisible()

    await page.getByRole('button', { name: 'Download Qwen 3.5 4B' }).click()
    await expect(page.getByText('Downloading · 120 kB of 300 kB')).toBeVisible()
    await page.getByRole('button', { name: 'Pause Qwen 3.5 4B' }).click()
    await expect(page.getByText('Paused · 120 kB')).toBeVisible()
    await expectAccessible(page)

    await page.getByRole('button', { name: 'Resume Qwen 3.5 4B' }).click()
    await expect.poll(async () => (await call('settings.get', {})).model?.connectionId).toBe('built-in')
    await page.getByRole('link', { name: 'Settings' }).click()
    await expect(page.getByRole('listitem').filter({ hasText: 'Qwen 3.5 4B' })).toContainText('Default')
  } finally {
    server.close().closeAllConnections()
  }
})
