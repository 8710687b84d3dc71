import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'tests/e2e',
  forbidOnly: Boolean(process.env.CI),
  // Each test runs a browser, an engine and a model server.
  workers: '50%',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: { actionTimeout: 30_000, screenshot: 'only-on-failure' },
})
