import type { Command } from 'commander'
import { MusterError } from '../../../contract/errors.ts'
import { clip, formatUsd, oneLine } from '../../../contract/format.ts'
import { describeModels } from '../../../contract/plans.ts'
import { findProject } from '../find.ts'
import { printProject } from '../project-report.ts'
import { action, type Session } from '../session.ts'
import { projectState, spent, state } from '../status.ts'
import { dim, styled, table } from '../terminal.ts'
import { readTrace, traceLines } from '../trace-lines.ts'

export function addProjectCommands(program: Command): void {
  const onProject = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', "the project's id, or its start")

  program.command('list').description('list the projects, newest first').action(action('none', list))
  onProject('show', 'show a project: its tasks, outputs and what it waits for')
    .argument('[task]', "a task's key, to print only that task's output")
    .action(action('none', show))
  onProject('trace', 'print what the agents did, in order').action(action('none', trace))
  onProject('resume', 'preview what "continue" would do; changes nothing').action(action('none', resume))
  onProject('steer', 'send a note to a run, or to one of its tasks, while it works')
    .usage('[options] <id> [task] <text>')
    .argument('<task>', "a task's key; leave it out to reach the whole run")
    .argument('[text]', 'the note')
    .action(action('none', steer))
  onProject('cancel', 'stop a project').action(action('none', cancel))
}

async function show(session: Session, id: string, key: string | undefined): Promise<void> {
  const projectId = await findProject(session, id)
  const task = key && (await session.call('tasks.get', { projectId, key }))
  if (task) session.print(task, () => [task.output ?? state(task.status)])
  else await printProject(session, projectId)
}

async function steer(session: Session, id: string, first: string, second: string | undefined): Promise<void> {
  const projectId = await findProject(session, id)
  const note = second === undefined ? { text: first } : { key: first, text: second }
  const { tasks } = await session.call('tasks.list', { projectId })
  if (second === undefined && tasks.some(({ key }) => key === first))
    throw new MusterError(
      'invalid',
      `"${first}" is a task, and the note is missing.`,
      'Put the note after it, in quotes.',
    )
  await session.call('projects.steer', { projectId, ...note })
  const to = note.key === undefined ? 'the whole run' : `"${note.key}"`
  session.print({ projectId, ...note }, () => [`Sent to ${to}. It arrives at the next turn, and stays as a direction.`])
}

async function cancel(session: Session, id: string): Promise<void> {
  const projectId = await findProject(session, id)
  await session.call('projects.cancel', { projectId })
  await printProject(session, projectId)
}

async function list({ call, print }: Session): Promise<void> {
  const projects = await call('projects.list', {})
  print(projects, () => {
    if (projects.length === 0) return ['No projects yet. Start one with: muster run "BRIEF"']
    return table(
      projects.map((project) => [
        dim(project.id),
        projectState(project),
        project.tasksTotal > 0 && `${project.tasksDone}/${project.tasksTotal}`,
        dim(spent(project)),
        clip(oneLine(project.title), 80),
      ]),
    )
  })
}

async function trace(session: Session, id: string): Promise<void> {
  const projectId = await findProject(session, id)
  const events = await readTrace(session.call, projectId)
  const traceLine = await traceLines(session.call, projectId)
  session.print(events, () => (events.length > 0 ? events.map(traceLine) : ['Nothing has happened yet.']))
}

async function resume(session: Session, id: string): Promise<void> {
  const preview = await session.call('projects.resume', { projectId: await findProject(session, id) })
  const { keep, run, held, cost, warnings } = preview
  const models = describeModels(preview)
  const keys = (tasks: string[]): string => tasks.join(', ') || 'nothing'
  session.print(preview, () => [
    ...table([
      [dim('Keeps'), keys(keep)],
      [dim('Runs'), keys(run)],
      [dim('Holds for a person'), keys(held)],
      ...(run.length + held.length > 0
        ? [[dim('Should cost'), cost ? `${formatUsd(cost.lowUsd)} to ${formatUsd(cost.highUsd)}` : 'unknown']]
        : []),
      ...(models ? [[dim('Models'), models]] : []),
    ]),
    ...warnings.map((warning) => styled('yellow', warning)),
  ])
}
