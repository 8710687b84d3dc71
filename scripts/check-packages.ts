// Installs the npm package both ways and packs the Linux app, then has each of the three run a plan.
// The git install takes the last commit. An argument names an unpacked Electron to pack instead of downloading one.
import assert from 'node:assert/strict'
import {
  copyFileSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { extractAll } from '@electron/asar'
import { modelEnv, startModelServer, useTool } from '../tests/support/model-server.ts'
import { type Env, startProcess } from '../tests/support/muster-process.ts'
import { scannedPdf } from '../tests/support/scan.ts'

interface Manifest {
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

const FORMATS = ['csv', 'docx', 'pdf', 'pptx', 'xlsx']
/** The writers load their formula engine and their chart code only for a text that needs them. */
const ANSWER = `## Answer

| Result | Twice |
|---|---|
| 42 | \`=A2*2\` |

\`\`\`chart
{"type":"bar","title":"Result","labels":["Answer"],"series":[{"values":[42]}]}
\`\`\``
/** It needs the database, a worker thread, WebAssembly, the fonts and every document writer. */
const PLAN = { tasks: FORMATS.map((key) => ({ key, instructions: 'Calculate.', output: `answer.${key}` })) }
const LIBRARIES = ['pptxgenjs', 'docx', 'docx/charts', 'exceljs', 'xlsx', 'pdf-lib', 'fontkit', 'fonts', 'buffer']
/** Between them, the files need each native reader, the formula engine and text recognition. */
const CODE = `${JSON.stringify(LIBRARIES)}.forEach(require);
['scan.pdf', 'files.zip/contract.doc', 'files.zip/sales.xls', 'files.zip/sales.xlsx']
  .map((name) => /349.50|~~900~~|1751/.test(readFile('inputs/' + name))).every(Boolean) ? 6 * 7 : 'A file was misread.'`

/** A user's shell: the system's Node, and nothing that npm has set for this script. */
const USER_ENV: Env = {
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (name.startsWith('npm_') ? [[name, undefined]] : [])),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

const readJson = <Value>(file: string): Value => JSON.parse(readFileSync(file, 'utf8')) as Value
const scratch = mkdtempSync(join(tmpdir(), 'muster-packages-'))
const server = await startModelServer(({ turn, last }) =>
  turn === 0 ? useTool('run_js', { code: CODE }) : /\b42\b/.test(last) ? ANSWER : last,
)

async function run(command: string[], cwd: string, env: Env): Promise<string> {
  const { status, stdout, stderr } = await startProcess(command, env, { cwd }).ended
  assert.equal(status, 0, `${command.join(' ')}\n${stdout}${stderr}`)
  return stdout
}

async function runPlan(muster: string[], folder: string): Promise<void> {
  writeFileSync(join(folder, 'plan.json'), JSON.stringify(PLAN))
  writeFileSync(join(folder, 'scan.pdf'), scannedPdf())
  copyFileSync('tests/fixtures/other-programs.zip', join(folder, 'files.zip'))
  const attach = ['--attach', 'scan.pdf', '--attach', 'files.zip']
  const env = { ...USER_ENV, ...modelEnv(server.url), MUSTER_HOME: join(folder, 'home') }
  const printed = await run([...muster, 'run', '--plan', 'plan.json', ...attach, '--no-review', '--json'], folder, env)
  const { outputs, tasks } = JSON.parse(printed) as { outputs: string[]; tasks: { output: string }[] }
  assert.deepEqual(
    outputs.toSorted(),
    PLAN.tasks.map(({ output }) => output),
  )
  for (const { output } of tasks) assert.match(output, /\b42\b/)
  const presets = JSON.parse(await run([...muster, 'preset', 'list', '--json'], folder, env)) as unknown[]
  assert.notEqual(presets.length, 0, 'The built-in presets are missing.')
}

async function checkInstall(source: string, folder: string): Promise<void> {
  await run(['npm', 'install', '--prefix', folder, '--prefer-offline', source], folder, USER_ENV)
  await runPlan([join(folder, 'node_modules/.bin/muster')], folder)
}

async function checkTarball(folder: string): Promise<void> {
  const tarball = await run(['npm', 'pack', '--silent', '--pack-destination', folder], '.', USER_ENV)
  await checkInstall(join(folder, tarball.trim()), folder)
}

async function checkApp(folder: string): Promise<void> {
  const electronDist = process.argv.slice(2).map((path) => `-c.electronDist=${resolve(path)}`)
  await run(['electron-builder', '--linux', 'dir', `-c.directories.output=${folder}`, ...electronDist], '.', {})
  const app = join(folder, 'app')
  extractAll(join(folder, globSync('*/resources/app.asar', { cwd: folder })[0] ?? ''), app)

  const built = globSync('{out,resources}/**')
  assert.deepEqual(
    built.filter((path) => !existsSync(join(app, path))),
    [],
    'These were left out.',
  )
  assert.deepEqual(globSync('*', { cwd: app }).sort(), ['LICENSE', 'node_modules', 'out', 'package.json', 'resources'])
  assert.deepEqual(globSync(['**/*.test.*', '**/{test,tests}/*'], { cwd: app }), [], 'These are tests.')

  const packages = globSync('**/node_modules/{*,@*/*}/package.json', { cwd: app }).map(dirname)
  const nameOf = (path: string): string => path.split('node_modules/').at(-1) ?? ''
  const locked = Object.entries(readJson<{ packages: Record<string, { dev?: true }> }>('package-lock.json').packages)
  const needed = new Set(locked.flatMap(([path, { dev }]) => (dev ? [] : nameOf(path))))
  for (const name of ['node', 'electron']) needed.delete(name)
  assert.deepEqual(
    packages.filter((path) => !needed.has(nameOf(path))),
    [],
    'These are development packages.',
  )
  assert.deepEqual(
    ['.', ...packages].flatMap((path) => missingDependencies(join(app, path))),
    [],
  )

  await runPlan([process.execPath, join(app, 'out/cli/muster.js')], folder)
}

function missingDependencies(folder: string): string[] {
  const manifest = join(folder, 'package.json')
  const { dependencies = {}, optionalDependencies = {} } = readJson<Manifest>(manifest)
  const places =
    createRequire(manifest)
      .resolve.paths('any')
      ?.filter((place) => place.startsWith(scratch)) ?? []
  return Object.keys(dependencies)
    .filter((name) => name !== 'node' && !name.startsWith('@types/') && !(name in optionalDependencies))
    .filter((name) => !places.some((place) => existsSync(join(place, name, 'package.json'))))
    .map((name) => `${name}, which ${folder} needs`)
}

async function check(name: string, work: (folder: string) => Promise<void>): Promise<void> {
  const folder = join(scratch, name)
  mkdirSync(folder)
  await work(folder)
  console.log(`The ${name} package ran a plan.`)
}

const checks = await Promise.allSettled([
  check('git', (folder) => checkInstall(`git+${pathToFileURL('.').href}`, folder)),
  check('tarball', checkTarball).then(() => check('desktop', checkApp)),
])
await server.close()
rmSync(scratch, { recursive: true })
for (const result of checks) if (result.status === 'rejected') throw result.reason
