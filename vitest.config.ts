import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{src-main,src-renderer,migrations,tests}/**/*.test.{ts,tsx}'],
    // Many tests wait for other processes, so no core is kept free.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
})
