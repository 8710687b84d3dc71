import { chmodSync, globSync } from 'node:fs'
import { basename } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import manifest from './package.json' with { type: 'json' }

/**
 * Every start or every run needs these, and a few tree-shaken files load several times faster than their hundreds
 * of modules. Whatever else uses zod on a run's path is among them, so that zod is loaded once.
 */
const BUNDLED = Object.keys(manifest.dependencies).filter((name) =>
  /^(commander|env-paths|eventsource-parser|jsonc-parser|jsonrepair|kysely|yaml|zod|ai|@ai-sdk\/.*)$/.test(name),
)

const workers = globSync('src-main/**/*.worker.ts').map((file) => [`main/${basename(file, '.ts')}`, file] as const)

export default defineConfig({
  // One build for the desktop and the command line, so that they share the engine's chunks.
  main: {
    plugins: [{ name: 'executable', writeBundle: () => chmodSync('out/cli/muster.js', 0o755) }],
    build: {
      outDir: 'out',
      externalizeDeps: { exclude: BUNDLED },
      rolldownOptions: {
        input: {
          'main/index': 'src-main/hosts/desktop/main.ts',
          'cli/muster': 'src-main/hosts/cli/launcher.ts',
          ...Object.fromEntries(workers),
        },
        // Flat, because a module finds its worker beside itself.
        output: { entryFileNames: '[name].js', chunkFileNames: 'main/[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: 'src-preload/index.ts', output: { format: 'cjs', entryFileNames: '[name].cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react(), tailwindcss()],
    worker: { format: 'es' },
    build: {
      target: 'chrome114',
      minify: true,
      chunkSizeWarningLimit: 2000,

      rolldownOptions: { input: 'src-renderer/index.html', checks: { moduleLevelDirective: false } },
    },
  },
})
