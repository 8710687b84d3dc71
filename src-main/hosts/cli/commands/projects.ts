import type { Command } from 'commander'
import { clip, formatUsd } from '../../../contract/format.ts'
import { findProject } from '../find.ts'
import { printProject } from '../project-report.ts'
import { action, type Session } from '../session.ts'
import { projectState, spent } from '../status.ts'
import { dim, oneLine, styled, table } from '../terminal.ts'
import { readTrace, traceLine } from '../trace-lines.ts'

export function addProjectCommands(program: Command): void {
  const add = (name: string, description: string, work: (session: Session, projectId: string) => Promise<unknown>) =>
    program
      .command(name)
      .description(description)
      .argument('<id>', "the project's id, or its start")
      .action(action('none', async (session, id: string) => void (await work(session, await findProject(session, id)))))

  program.command('list').description('list the projects, newest first').action(action('none', list))
  add('show', 'show a project: its team, tasks, outputs and what it waits for', printProject)
  add('trace', 'print what the agents did, in order', trace)
  add('resume', 'preview what "continue" would do; changes nothing', resume)
  add('cancel', 'stop a project', async (session, projectId) => {
    await session.call('projects.cancel', { projectId })
    await printProject(session, projectId)
  })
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

async function trace({ call, print }: Session, projectId: string): Promise<void> {
  const events = await readTrace(call, projectId)
  print(events, () => (events.length > 0 ? events.map(traceLine) : ['Nothing has happened yet.']))
}

async function resume({ call, print }: Session, projectId: string): Promise<void> {
  const preview = await call('projects.resume', { projectId })
  const { keep, run, held, cost, warnings } = preview
  const keys = (tasks: string[]): string => tasks.join(', ') || 'nothing'
  print(preview, () => [
    ...table([
      [dim('Keeps'), keys(keep)],
      [dim('Runs'), keys(run)],
      [dim('Holds for a person'), keys(held)],
      [dim('Should cost'), cost ? `${formatUsd(cost.lowUsd)} to ${formatUsd(cost.highUsd)}` : 'unknown'],
    ]),
    ...warnings.map((warning) => styled('yellow', warning)),
  ])
}
