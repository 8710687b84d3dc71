import { writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { MusterError } from '../../../contract/errors.ts'
import { count, oneLine } from '../../../contract/format.ts'
import type { Preset, Reading } from '../../../contract/presets.ts'
import { action, type Session } from '../session.ts'
import { bold, dim, table, type Text, writeJson } from '../terminal.ts'

export function addPresetCommands(program: Command): void {
  const preset = program.command('preset').description('check, import, list and export team presets')
  const paths = [
    '<path...>',
    '.team.json, CrewAI, Claude Code, Copilot or AutoGen Studio files, or folders of them',
  ] as const
  preset
    .command('check')
    .description('read files as one drop would, and print the team; saves nothing')
    .argument(...paths)
    .action(action('none', check))
  preset
    .command('import')
    .description('read files as one team and add it to the library')
    .argument(...paths)
    .action(action('none', importPreset))
  preset
    .command('list')
    .description('list the library')
    .argument('[words...]', 'only presets that mention all of these')
    .action(action('none', list))
  preset
    .command('export')
    .description('print a preset as a .team.json file')
    .argument('<name>', "the preset's name")
    .option('--out <file>', 'write it to a new file instead')
    .action(action('none', exportPreset))
}

async function check(session: Session, paths: string[]): Promise<void> {
  const { preset, sources, leftOut } = await read(session, paths)
  session.print(preset, () => describe(preset, sources))
  session.report(...leftOutLines(leftOut))
}

async function importPreset(session: Session, paths: string[]): Promise<void> {
  const { preset: found, sources, leftOut } = await read(session, paths)
  const { id, preset } = await session.call('presets.save', { preset: found })
  const needed = Object.entries(preset.plan?.inputs ?? {}).filter(([, input]) => input.default === undefined)
  const usage = preset.plan ? needed.map(([name]) => ` --input ${name}=...`).join('') : ' "BRIEF"'
  // A name from a file is not put in a command to paste unless it is plain.
  const team = /^[\p{L}\p{N} .-]+$/u.test(preset.name) ? `"${preset.name}"` : id
  session.print({ id, ...preset }, () => describe(preset, sources))
  session.report(...leftOutLines(leftOut), '', ['Saved. Run it with: ', bold(`muster run --team ${team}${usage}`)])
}

async function list({ call, print }: Session, words: string[]): Promise<void> {
  const presets = await call('presets.list', { search: words.join(' ') })
  const rows = presets.map(({ preset, builtIn }) => [oneLine(preset.name), size(preset), builtIn && dim('built in')])
  print(
    presets.map(({ id, builtIn, preset }) => ({ id, builtIn, ...preset })),
    () => (rows.length > 0 ? table(rows) : ['No preset matches.']),
  )
}

async function exportPreset({ call, print }: Session, name: string, { out }: { out?: string }): Promise<void> {
  const { id, preset } = await call('presets.find', { name })
  if (out === undefined) return writeJson(preset)
  const { text } = await call('presets.export', { id })
  await writeFile(out, text, { flag: 'wx' }).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new MusterError(
      'invalid',
      code === 'EEXIST' ? `${out} exists already.` : `${out} cannot be written: ${message}`,
      'Name another file.',
    )
  })
  print({ path: resolve(out) }, () => [`Wrote ${out}`])
}

function read({ call }: Session, paths: string[]): Promise<Reading> {
  return call('presets.read', { paths: paths.map((path) => resolve(path)) })
}

function size({ agents, plan }: Preset): string {
  return count(agents.length, 'agent') + (plan ? `, ${count(plan.tasks.length, 'task')}` : '')
}

function describe(preset: Preset, sources: string[]): Text[] {
  const { agents, plan } = preset
  const agentRows = agents.map(({ name, role, supervisorKey, skills }) => {
    const supervisor = agents.find(({ key }) => key === supervisorKey)
    const facts = [supervisor && `reports to ${supervisor.name}`, skills?.length && `skills: ${skills.join(', ')}`]
    return [oneLine(name), oneLine(role), dim(facts.filter(Boolean).join('; '))]
  })
  const taskRows = (plan?.tasks ?? []).map(({ key, role, dependsOn = [] }) => [
    key,
    agents.find((agent) => agent.role === role)?.name ?? role ?? 'generalist',
    dependsOn.length > 0 && dim(`after ${dependsOn.join(', ')}`),
  ])
  const inputRows = Object.entries(plan?.inputs ?? {}).map(([name, input]) => [
    name,
    dim(input.default === undefined ? 'required' : oneLine(input.default) || 'optional'),
  ])
  return [
    [bold(oneLine(preset.name)), dim(`  ${size(preset)}, from ${sources.join(' and ')}`)],
    ...section('Agents', agentRows),
    ...section('Tasks', taskRows),
    ...section('Inputs', inputRows),
  ]
}

const leftOutLines = (notes: string[]): Text[] =>
  section(
    'Left out',
    notes.map((note) => [note]),
  )

function section(title: string, rows: Text[][]): Text[] {
  return rows.length > 0 ? ['', bold(title), ...table(rows, '  ')] : []
}
