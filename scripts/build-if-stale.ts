import { globSync, statSync } from 'node:fs'

// Folders are among these, so that a deleted file counts as a change.
const SOURCES = ['{src-*,migrations,resources}/**', 'package*.json', 'electron.vite.config.ts']

// The workers are the last files that a build writes.
const builtAt = statSync('out/main/documents.worker.js', { throwIfNoEntry: false })?.mtimeMs ?? 0
if (globSync(SOURCES).some((source) => statSync(source).mtimeMs > builtAt)) {
  const { build } = await import('electron-vite')
  await build({ logLevel: 'warn' })
  await build({ logLevel: 'warn', mode: 'workers', ignoreConfigWarning: true })
}
