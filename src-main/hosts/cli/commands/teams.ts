import type { Command } from 'commander'
import { waitAsking } from '../asking.ts'
import { findProject } from '../find.ts'
import { keepModelFlags, modelOverride, requireModel, withRunConnection } from '../model.ts'
import { eachPair, path } from '../options.ts'
import { followProgress } from '../progress.ts'
import { printProject, section } from '../project-report.ts'
import { action, EXIT, type ExitStatus, type Session } from '../session.ts'
import { signalLines } from '../signal-lines.ts'
import { resolveTeam } from '../team-option.ts'
import { bold, printError } from '../terminal.ts'

export function addTeamCommands(program: Command): void {
  program
    .command('new')
    .description('start a project with a team to talk to, and no brief')
    .argument('<title>', "the project's title")
    .option('--team <preset>', 'a preset by name or path, or "starter"')
    .option('--input <key=value>', "a placeholder in the team's agents; repeat for more", eachPair)
    .option('--repo <dir>', 'work in a clone of this git repository', path)
    .option('--uncommitted', "include the repository's uncommitted changes")
    .action(action('none', create))
  program
    .command('chat')
    .description('send an agent a message, and wait for the reply and its handoffs')
    .argument('<id>', "the project's id, or its start")
    .argument('<agent>', "the agent's name, role or id")
    .argument('<message>', 'what you want to say')
    .action(withRunConnection(chat))
}

interface NewOptions {
  team?: string
  input?: Record<string, string>
  repo?: string
  uncommitted?: boolean
}

async function create(session: Session, title: string, options: NewOptions): Promise<void> {
  const { call, flags } = session
  const team = options.team === undefined ? undefined : await resolveTeam(call, options.team)
  if (flags.baseUrl) await requireModel(session)
  const { id } = await call('teams.create', {
    title,
    team,
    inputs: options.input,
    repo: options.repo,
    uncommitted: options.uncommitted,
  })
  await keepModelFlags(session, id)
  await printProject(session, id)
  if (team) session.report('', ['Talk to them with: ', bold(`muster chat ${id} AGENT "MESSAGE"`)])
}

async function chat(session: Session, id: string, agent: string, text: string): Promise<ExitStatus> {
  const { call, flags } = session
  const projectId = await findProject(session, id)
  const chatId = (await call('agents.find', { projectId, reference: agent })).id
  const stored = (await call('projects.get', { projectId })).model
  if (!stored) await requireModel(session)
  const model = (stored ? modelOverride(stored, session.env) : (await call('settings.get', {})).model) ?? undefined
  await call('projects.update', { projectId, model, budgetUsd: flags.budget })

  const stopProgress = await followProgress(session, projectId)
  const { messageId } = await call('chats.send', { chatId, text })
  const finished = await waitAsking(session, {
    projectId,
    settled: () => settled(session, projectId, messageId),
    // Gates and steps belong to the plan, and hold no chat.
    concerns: ({ kind }) => kind !== 'decision' && kind !== 'task',
  })
  stopProgress()

  const outcome = await call('chats.outcome', { messageId })
  const { status, reply, error } = outcome
  const onHold = status === 'unfinished' || !finished
  const signals = status === 'unfinished' ? await call('signals.list', { projectId }) : []
  session.print({ ...outcome, messageId, signals }, () => [
    reply !== null && `\n${reply}`,
    ...section(
      'Waiting for you',
      signals.flatMap((signal) => signalLines(signal)),
    ),
    onHold && `\n"muster continue ${projectId}" goes on from here.`,
  ])
  if (onHold) return EXIT.onHold
  if (error !== null) printError(error)
  if (status === 'partial') printError('A handoff ended without a result.')
  return status === 'completed' ? EXIT.done : EXIT.failed
}

/** Until nothing more can come of the message. Another process may go on with the project long after that. */
async function settled({ engine }: Session, projectId: string, messageId: string): Promise<void> {
  let unsubscribe = (): void => {}
  const answered = new Promise<void>((resolve, reject) => {
    async function check(): Promise<void> {
      if ((await engine.call('chats.outcome', { messageId })).status !== 'unfinished') resolve()
    }
    unsubscribe = engine.subscribe(() => void check().catch(reject), ['changed'])
  })
  await Promise.race([engine.idle(projectId), answered.then(() => engine.idle())]).finally(unsubscribe)
}
