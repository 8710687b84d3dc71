import { join } from 'node:path'
import { explain } from '../../contract/errors.ts'
import { clip, count, formatMinute, formatUsd, oneLine } from '../../contract/format.ts'
import { OUTCOMES } from '../../contract/outcome.ts'
import { describeCheck, type Output } from '../../contract/outputs.ts'
import type { TaskSummary } from '../../contract/plans.ts'
import { failedToPlan, type Project, UNDER_WAY } from '../../contract/projects.ts'
import type { Signal } from '../../contract/signals.ts'
import type { Repo } from '../../contract/tools.ts'
import { describeDirection } from '../../prompts/directions.ts'
import type { ChatReply } from './chat-replies.ts'
import { EXIT, type ExitStatus, type Session } from './session.ts'
import { signalLinesWithOutput } from './signal-lines.ts'
import { projectState, spent, state } from './status.ts'
import { bold, dim, printError, styled, table, type Text } from './terminal.ts'

/** Of a larger graph, people are shown the tasks that went wrong first. `--json` has them all. */
const TASKS_SHOWN = 40

interface Extras {
  /** The files that `--out` made. */
  copied?: string[]
  /** Of the chats that `continue` went on with. */
  replies?: ChatReply[]
}

/** Prints the project as `run`, `continue`, `show`, `cancel` and `new` do. */
export async function printProject(
  session: Session,
  projectId: string,
  { copied, replies }: Extras = {},
): Promise<void> {
  const { call, flags } = session
  const project = await call('projects.get', { projectId })
  const agents = await call('agents.list', { projectId })
  const { tasks } = await call('tasks.list', { projectId })
  const outputs = await call('outputs.list', { projectId })
  const signals = await call('signals.list', { projectId })
  const directions = await call('directions.list', { projectId })
  const offers = await call('notes.offers', { projectId })
  const repo = await call('repo.get', { projectId }).catch((error: unknown) => printError(explain(error)))
  const texts = flags.json ? await call('tasks.replies', { projectId }) : {}
  const waiting = await Promise.all(signals.map((signal) => signalLinesWithOutput(call, signal)))
  const team = agents.filter((agent) => !agent.archived)

  const value = {
    ...project,
    agents: team.map(({ id, name, role, lead }) => ({ id, name, role, lead })),
    tasks: tasks.map((task) => ({ ...task, output: texts[task.key] ?? null })),
    outputs: outputs.map(({ path }) => path),
    signals,
    directions,
    offers,
    findings: outputs.flatMap((output) => findingsOn(output).map((finding) => ({ path: output.path, finding }))),
    review: project.verdict && { verdict: project.verdict },
    repo,
    copied,
    replies,
  }
  session.print(value, () => [
    ...heading(project),
    // Where there are tasks, they name who does what.
    ...section(
      'Team',
      tasks.length > 0
        ? []
        : table(
            team.map(({ name, role }) => [name, dim(role)]),
            '  ',
          ),
    ),
    ...section('Tasks', taskLines(tasks, new Map(agents.map(({ id, name }) => [id, name])))),
    ...section(
      'Outputs',
      outputs.flatMap((output) => outputLines(output, project.folder)),
    ),
    ...section(
      'Your directions',
      directions.map((direction) => `  ${clip(oneLine(describeDirection(direction)), 200)}`),
    ),
    ...section(
      'Remember this for all projects?',
      offers.flatMap(({ id, text }) => [`  ${text}`, dim(`    muster memory accept ${projectId} ${id}`)]),
    ),
    ...section('Repository', repo ? repoLines(repo, projectId) : []),
    ...section('Copied to', copied?.map((path) => `  ${path}`) ?? []),
    ...(replies ?? []).flatMap(({ from, reply }) => section(oneLine(from), [reply])),
    ...waiting.flatMap((lines) => ['', ...lines]),
    ...nextStep(project, signals),
  ])
}

/** What `run` and `continue` exit with. A draft is what `--plan-only` asks for. */
export function exitStatus({ status, hold, outcome }: Project): ExitStatus {
  if (hold || UNDER_WAY.includes(status)) return EXIT.onHold
  return status === 'draft' || (outcome && OUTCOMES[outcome].ready) ? EXIT.done : EXIT.failed
}

export const section = (title: string, lines: Text[]): Text[] => (lines.length > 0 ? ['', bold(title), ...lines] : [])

function heading(project: Project): Text[] {
  const { tasksDone, tasksTotal, costUsd, tokens, budgetUsd, outcome } = project
  const facts = [
    tasksTotal > 0 && `${tasksDone} of ${count(tasksTotal, 'task')}`,
    costUsd === null ? `${spent(project)}, ${count(tokens, 'token')}` : `${spent(project)} of ${formatUsd(budgetUsd)}`,
    outcome === 'passed' && 'review passed',
  ]
  return [
    [bold(oneLine(project.title)), '  ', dim(project.id), project.trashed && dim('  in the trash')],
    [projectState(project), facts.map((fact) => fact && [dim(' · '), fact])],
    project.problem,
  ]
}

function taskLines(tasks: TaskSummary[], names: Map<string, string>): Text[] {
  const failedFirst = (a: TaskSummary, b: TaskSummary): number =>
    Number(b.status === 'failed') - Number(a.status === 'failed')
  const shown = tasks.length > TASKS_SHOWN ? tasks.toSorted(failedFirst).slice(0, TASKS_SHOWN) : tasks
  const rows = shown.map((task) => [
    state(task.status),
    clip(oneLine(task.title), 48),
    dim(task.person ?? names.get(task.agentId ?? '') ?? task.role),
    dim(
      task.reusedAt === null
        ? task.costUsd
          ? formatUsd(task.costUsd)
          : ''
        : `reused from ${formatMinute(task.reusedAt)}`,
    ),
    remark(task),
  ])
  return [
    ...table(rows, '  '),
    shown !== tasks && dim(`  and ${count(tasks.length - shown.length, 'more task')}`),
  ].filter((line) => line !== false)
}

function remark({ status, error, stale, dependsOn }: TaskSummary): Text {
  if (error && (status === 'failed' || status === 'done')) return styled('red', oneLine(error))
  if (stale) return styled('yellow', 'stale')
  return status === 'pending' && dependsOn.length > 0 && dim(clip(`after ${dependsOn.join(', ')}`, 60))
}

export function findingsOn({ verdict, reasons, checks, edited, unchanged }: Output): string[] {
  const failed = checks.filter((check) => !check.passed).map(describeCheck)
  // Beside a finding of the checks, the reasons of a verdict that is unverified say why the reviewer passed it.
  if (unchanged) failed.unshift(`Nothing changed: ${oneLine(unchanged)}`)
  const objects = verdict === 'changes' || verdict === 'unreviewed' || (verdict === 'unverified' && failed.length === 0)
  return edited ? ['It has changed since it was checked.'] : [...new Set([...failed, ...(objects ? reasons : [])])]
}

function outputLines(output: Output, folder: string): Text[] {
  const reading = output.checks.filter(({ kind, passed }) => kind === 'reading' && passed)
  return [
    `  ${join(folder, output.path)}`,
    ...findingsOn(output).map((finding) => styled('yellow', ['    ', finding])),
    ...reading.map((check) => dim(`    ${describeCheck(check)}`)),
  ]
}

function repoLines({ files, test, appliedAs, origin, wasDirty, withUncommitted }: Repo, projectId: string): Text[] {
  return [
    `  ${count(files.length, 'file')} changed`,
    wasDirty && !withUncommitted && dim('  Your uncommitted changes were left out. --uncommitted includes them.'),
    files.length > 0 && dim(`  See the changes with: muster diff ${projectId}`),
    test && ['  ', test.command, ': ', styled(test.outcome === 'passed' ? 'green' : 'red', test.summary)],
    test?.stale ? dim('  The files have changed since that test.') : null,
    files.length > 0 &&
      dim(appliedAs ? `  On the branch ${appliedAs} of ${origin}` : `  Make a branch with: muster apply ${projectId}`),
  ]
}

function nextStep({ id, status, hold, tasksDone, tasksTotal, trashed }: Project, signals: Signal[]): Text[] {
  const command = `muster continue ${id}`
  const advise = (text: string): Text[] => ['', dim(text)]
  if (trashed) return []
  // A new budget does not lift a cap on tokens.
  if (hold === 'signal' || signals.some(({ detail }) => detail.suggestedTokenCap))
    return advise(`After answering, go on with: ${command}`)
  if (hold === 'budget') return advise(`Go on with: ${command} --budget USD`)
  if (status === 'draft') return tasksTotal > 0 ? advise(`Start it with: ${command}`) : []
  if (!hold && UNDER_WAY.includes(status)) return advise(`If no Muster is running it, go on with: ${command}`)
  if (failedToPlan({ status, tasksTotal }))
    return advise(`Plan it again with: ${command}\nOr do it as a single task: ${command} --one-task`)
  const stopped = hold !== null || status === 'failed' || status === 'cancelled'
  return stopped || (status === 'done' && tasksDone < tasksTotal) ? advise(`Go on with: ${command}`) : []
}
