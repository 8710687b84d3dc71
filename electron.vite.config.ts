import { chmodSync, globSync } from 'node:fs'
import { basename } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig, type MainViteConfig, type UserConfig } from 'electron-vite'
import manifest from './package.json' with { type: 'json' }

/**
 * Every start or every run needs these, and a few tree-shaken files load several times faster than their hundreds
 * of modules. Whatever else uses zod on a run's path is among them, so that zod is loaded once.
 */
const BUNDLED = Object.keys(manifest.dependencies).filter((name) =>
  /^(commander|env-paths|eventsource-parser|jsonc-parser|jsonrepair|kysely|write-file-atomic|yaml|zod|ai|@ai-sdk\/.*)$/.test(
    name,
  ),
)

const workers = globSync('src-main/**/*.worker.ts').map((file) => [`main/${basename(file, '.ts')}`, file] as const)

const forNode = (input: Record<string, string>): MainViteConfig['build'] => ({
  outDir: 'out',
  externalizeDeps: { exclude: BUNDLED },
  rolldownOptions: {
    input,
    // It counts an import that tree shaking then removes.
    checks: { ineffectiveDynamicImport: false },
    output: {
      entryFileNames: '[name].js',
      // Flat, because a module finds its worker beside itself.
      chunkFileNames: 'main/[name]-[hash].js',
      // Every start loads the engine and all that it imports, and one file loads much faster than thirty.
      codeSplitting: { groups: [{ name: 'engine', test: /src-main[\\/]engine\.ts$/ }] },
      // Names stay, so that a logged error can be read.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
    },
  },
})

const app: UserConfig = {
  // One build for the desktop and the command line, so that they share the engine's chunks.
  main: {
    plugins: [{ name: 'executable', writeBundle: () => chmodSync('out/cli/muster.js', 0o755) }],
    build: forNode({
      'main/index': 'src-main/hosts/desktop/main.ts',
      'cli/muster': 'src-main/hosts/cli/launcher.ts',
    }),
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
}

// Workers have a build of their own. They would otherwise load the whole engine for the few modules that they share with it.
export default defineConfig(({ mode }) =>
  mode === 'workers' ? { main: { build: { ...forNode(Object.fromEntries(workers)), emptyOutDir: false } } } : app,
)
