import { resolve } from 'node:path'
import type { Command } from 'commander'
import { archiveName, DISK_PARTS } from '../../../contract/data.ts'
import { count, formatBytes, oneLine } from '../../../contract/format.ts'
import { findProject } from '../find.ts'
import { action, type Session } from '../session.ts'
import { bold, dim, table } from '../terminal.ts'

export function addDataCommands(program: Command): void {
  const onProject = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', "the project's id, or its start")

  onProject('delete', 'move a project to the trash')
    .option('--forever', 'delete it for good, with its files and their versions')
    .action(action('none', deleteProject))
  onProject('restore', 'take a project out of the trash').action(action('none', restore))
  program
    .command('trash')
    .description('list the projects in the trash')
    .option('--empty', 'delete them all for good')
    .action(action('none', trash))
  onProject('detach', 'delete an attachment for good, or replace it')
    .argument('<path>', 'the attachment, such as inputs/q3.pdf')
    .option('--replace <file>', 'put this file or folder in its place')
    .action(action('none', detach))
  onProject('export', 'write a project as one archive, without keys or grants')
    .option('--out <file>', 'the new file; by default it is named after the project')
    .action(action('none', exportProject))
  program
    .command('import')
    .description("add an archive's project")
    .argument('<file>', 'an archive that "muster export" wrote')
    .action(action('none', importProject))
  program.command('disk').description("show the data folder's size").action(action('none', disk))
}

async function deleteProject(session: Session, id: string, { forever = false }): Promise<void> {
  const { call, print } = session
  const projectId = await findProject(session, id)
  const { title, trashed } = await call('projects.get', { projectId })
  if (!trashed) await call('projects.delete', { projectId })
  if (forever) await call('trash.empty', { projectIds: [projectId] })
  print({ id: projectId, forever }, () =>
    forever
      ? [`Deleted "${oneLine(title)}" for good.`]
      : [[`Moved "${oneLine(title)}" to the trash. Undo that with: `, bold(`muster restore ${projectId}`)]],
  )
}

async function restore(session: Session, id: string): Promise<void> {
  const projectId = await findProject(session, id)
  await session.call('projects.restore', { projectId })
  const project = await session.call('projects.get', { projectId })
  session.print(project, () => [`Restored "${oneLine(project.title)}".`])
}

async function trash({ call, print }: Session, { empty = false }): Promise<void> {
  if (empty) {
    const ids = await call('trash.empty', {})
    return print(ids, () => [`Deleted ${count(ids.length, 'project')} for good.`])
  }
  const projects = await call('projects.list', { trashed: true })
  const rows = projects.map(({ id, title }) => [dim(id), oneLine(title)])
  print(projects, () => (rows.length > 0 ? table(rows) : ['The trash is empty.']))
}

async function detach(session: Session, id: string, given: string, { replace }: { replace?: string }): Promise<void> {
  const file = { projectId: await findProject(session, id), path: given.replace(/^(inputs\/)?/, 'inputs/') }
  const path = await session.call('files.detach', { ...file, replacement: replace && resolve(replace) })
  session.print({ path }, () => [path ? `Replaced ${file.path} with ${replace}, as ${path}.` : `Deleted ${file.path}.`])
}

async function exportProject(session: Session, id: string, { out }: { out?: string }): Promise<void> {
  const projectId = await findProject(session, id)
  const path = resolve(out ?? archiveName((await session.call('projects.get', { projectId })).title))
  await session.call('projects.export', { projectId, path })
  session.print({ path }, () => [`Wrote ${path}`])
}

async function importProject({ call, print }: Session, file: string): Promise<void> {
  const project = await call('projects.import', { path: resolve(file) })
  print(project, () => [[`Imported "${oneLine(project.title)}". See it with: `, bold(`muster show ${project.id}`)]])
}

async function disk({ call, print }: Session): Promise<void> {
  const use = await call('data.usage', {})
  print(use, () => [
    use.folder,
    ...table(DISK_PARTS.map(([part, label]) => [dim(label), formatBytes(use.parts[part])])),
  ])
}
