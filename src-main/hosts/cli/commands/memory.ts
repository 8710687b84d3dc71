import { resolve } from 'node:path'
import type { Command } from 'commander'
import { MusterError } from '../../../contract/errors.ts'
import { clip, count, oneLine } from '../../../contract/format.ts'
import type { Note, PlaybookReading } from '../../../contract/memory.ts'
import { matchKey } from '../../../contract/names.ts'
import { findProject } from '../find.ts'
import { section } from '../project-report.ts'
import { action, type Session } from '../session.ts'
import { bold, dim, table, type Text } from '../terminal.ts'

interface CrewOption {
  crew?: string
}

export function addMemoryCommands(program: Command): void {
  const memory = program.command('memory').description('list, add, edit and remove the notes that all work follows')
  const crew = ['--crew <name>', "only for this crew's projects"] as const
  const withOffer = (name: string): Command =>
    memory.command(name).argument('<project>', "the project's id").argument('<offer>', 'from "muster show"')
  memory.command('list', { isDefault: true }).description('list the notes').action(action('none', listNotes))
  memory
    .command('add')
    .description('remember a note')
    .argument('<text>')
    .option(...crew)
    .action(action('none', addNote))
  memory
    .command('edit')
    .description("replace a note's text")
    .argument('<id>')
    .argument('<text>')
    .action(action('none', editNote))
  memory.command('remove').description('forget a note').argument('<id>').action(action('none', removeNote))
  withOffer('accept')
    .description('remember a correction that Muster has offered to')
    .option(...crew)
    .action(action('none', accept))
  withOffer('decline').description('turn such an offer down').action(action('none', decline))

  const playbook = program.command('playbook').description('check, add, list, show and remove playbooks')
  const paths = ['<path...>', 'folders with a SKILL.md, folders of those, or .zip and .skill files'] as const
  playbook
    .command('check')
    .description('print what would be added; saves nothing')
    .argument(...paths)
    .action(action('none', readDrop('playbooks.read')))
  playbook
    .command('add')
    .description('add playbooks, in place of any with the same name')
    .argument(...paths)
    .action(action('none', readDrop('playbooks.add')))
  playbook.command('list', { isDefault: true }).description('list the playbooks').action(action('none', listPlaybooks))
  playbook
    .command('show')
    .description("print a playbook's instructions")
    .argument('<name>')
    .action(action('none', showPlaybook))
  playbook.command('remove').description('delete a playbook').argument('<name>').action(action('none', removePlaybook))
}

async function crewIdOf({ call }: Session, { crew }: CrewOption): Promise<string | null> {
  if (crew === undefined) return null
  const { groups } = await call('crews.list', {})
  const [match, rival] = groups.filter(({ id, name }) => id === crew || matchKey(name) === matchKey(crew))
  if (match && !rival) return match.id
  const known = groups.map(({ id, name }) => `${name} (${id})`).join(', ')
  throw new MusterError(
    'invalid',
    rival ? `Several crews are named "${crew}".` : `There is no crew "${crew}".`,
    known ? `Name one of these, or its id: ${known}.` : 'Make one under Crews in the window.',
  )
}

const printSaved = ({ print }: Session, note: Note): void =>
  print(note, () => [['Remembered: ', oneLine(note.text), '  ', dim(note.id)]])

async function listNotes({ call, print }: Session): Promise<void> {
  const [notes, { groups }] = await Promise.all([call('notes.list', {}), call('crews.list', {})])
  const rows = notes.map(({ id, text, crewId }) => [
    dim(id),
    groups.find((group) => group.id === crewId)?.name ?? 'all projects',
    oneLine(text),
  ])
  print(notes, () => (rows.length > 0 ? table(rows) : ['No notes yet. Add one with: muster memory add "TEXT"']))
}

async function addNote(session: Session, text: string, options: CrewOption): Promise<void> {
  printSaved(session, await session.call('notes.save', { text, crewId: await crewIdOf(session, options) }))
}

async function editNote(session: Session, id: string, text: string): Promise<void> {
  const crewId = (await session.call('notes.list', {})).find((note) => note.id === id)?.crewId
  printSaved(session, await session.call('notes.save', { id, text, crewId }))
}

async function removeNote({ call, print }: Session, id: string): Promise<void> {
  await call('notes.remove', { id })
  print({ id }, () => ['Forgot the note.'])
}

async function accept(session: Session, project: string, id: string, options: CrewOption): Promise<void> {
  const [projectId, crewId] = await Promise.all([findProject(session, project), crewIdOf(session, options)])
  printSaved(session, await session.call('notes.accept', { projectId, id, crewId }))
}

async function decline(session: Session, project: string, id: string): Promise<void> {
  await session.call('notes.decline', { projectId: await findProject(session, project), id })
  session.print({ id }, () => ['It holds for this project only.'])
}

function readDrop(method: 'playbooks.read' | 'playbooks.add'): (session: Session, paths: string[]) => Promise<void> {
  return async ({ call, print }, paths) => {
    const reading = await call(method, { paths: paths.map((path) => resolve(path)) })
    const end =
      method === 'playbooks.add' ? `Added ${count(reading.playbooks.length, 'playbook')}.` : 'Nothing was saved.'
    print(reading, () => [...readingLines(reading), '', end])
  }
}

function readingLines({ playbooks, leftOut }: PlaybookReading): Text[] {
  return [
    ...playbooks.flatMap(({ name, description, files, replaces }) => [
      [
        bold(name),
        dim(`  ${count(files.length + 1, 'file')}${replaces ? ', in place of the one with this name' : ''}`),
      ],
      `  ${description}`,
    ]),
    ...section(
      'Left out',
      leftOut.map((sentence) => `  ${sentence}`),
    ),
  ]
}

async function listPlaybooks({ call, print }: Session): Promise<void> {
  const playbooks = await call('playbooks.list', {})
  const rows = playbooks.map(({ name, description }) => [name, dim(clip(oneLine(description), 100))])
  print(playbooks, () =>
    rows.length > 0 ? table(rows) : ['No playbooks yet. Add one with: muster playbook add FOLDER'],
  )
}

async function showPlaybook({ call, print }: Session, name: string): Promise<void> {
  const playbook = await call('playbooks.get', { name })
  const { description, instructions, files } = playbook
  print(playbook, () => [
    bold(playbook.name),
    description,
    '',
    instructions,
    ...section(
      'Files',
      files.map((path) => `  ${path}`),
    ),
  ])
}

async function removePlaybook({ call, print }: Session, name: string): Promise<void> {
  await call('playbooks.remove', { name })
  print({ name }, () => [`Removed ${name}.`])
}
