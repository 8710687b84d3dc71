#!/usr/bin/env node
// The `muster` command. It may be started by a Node too old for the engine, whose SQLite binding would crash it
// without a word, so it imports nothing of Muster's until the version is known.
import { existsSync, realpathSync } from 'node:fs'
import module from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const NEEDED_NODE = 24

/** The executable of the `node` package, which its install script puts in place. */
function packagedNode(): string | undefined {
  const executable = process.platform === 'win32' ? 'node.exe' : 'node'
  const folders = module.createRequire(import.meta.url).resolve.paths('node') ?? []
  return folders.map((folder) => join(folder, 'node', 'bin', executable)).find(existsSync)
}

function needsNode(): void {
  console.error(
    `Muster needs Node ${NEEDED_NODE} or later, and this is Node ${process.versions.node}. ` +
      'Install a newer Node, or install Muster again with install scripts allowed, so that it fetches its own.',
  )
  process.exitCode = 1
}

async function relaunch(): Promise<void> {
  const node = packagedNode()
  if (!node || realpathSync(node) === process.execPath) return needsNode()
  const { spawn } = await import('node:child_process')
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  })
  // As messages, which the child can tell from the copy of a Ctrl-C that the terminal sends it directly.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.send(signal, () => {}))
  child.on('error', needsNode)
  child.on('exit', (code) => process.exit(code ?? 1))
}

if (Number.parseInt(process.versions.node) < NEEDED_NODE) await relaunch()
else {
  module.enableCompileCache()
  const { main } = await import('./main.ts')
  await main()
}
