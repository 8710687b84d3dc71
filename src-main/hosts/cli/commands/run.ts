import type { Command } from 'commander'
import { explain, MusterError, toErrorShape } from '../../../contract/errors.ts'
import { oneLine } from '../../../contract/format.ts'
import type { Chat } from '../../../contract/teams.ts'
import { findProject } from '../find.ts'
import { modelOverride, requireModel, withRunConnection } from '../model.ts'
import { eachPair, eachPath, numberFrom, path } from '../options.ts'
import { checkOutFolder, copyOutputs, outFolderOf } from '../out-folder.ts'
import { followProgress } from '../progress.ts'
import { exitStatus, printProject } from '../project-report.ts'
import { action, EXIT, type ExitStatus, type Session } from '../session.ts'
import { resolveTeam } from '../team-option.ts'
import { bold, dim, printError } from '../terminal.ts'
import { readTrace } from '../trace-lines.ts'

interface RunOptions {
  attach?: string[]
  plan?: string
  input?: Record<string, string>
  concurrency?: number
  team?: string
  review: boolean
  planOnly?: boolean
  repo?: string
  test?: string
  out?: string
}

const OUT_HELP = 'copy the outputs to this folder, never over a file of yours'

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('plan a brief, staff it and run it, with live progress')
    .argument('[brief]', 'what you want done')
    .option('--attach <path>', 'a file or folder for the agents to read; repeat for more', eachPath)
    .option('--plan <file>', 'run this plan file, YAML or JSON', path)
    .option('--input <key=value>', "one of the plan's inputs; repeat for more", eachPair)
    .option('--concurrency <n>', 'how many tasks run at once', numberFrom(1, 64, 'whole number'))
    .option('--team <preset>', 'a preset by name or path, or "starter"')
    .option('--no-review', 'skip the review')
    .option('--plan-only', 'stop at the plan; "continue" starts it')
    .option('--repo <dir>', 'work in a clone of this git repository', path)
    .option('--test <command>', "the repository's tests, which Muster runs after each change")
    .option('--out <dir>', OUT_HELP, path)
    .action(action('own', run))
  program
    .command('continue')
    .description('go on with a project from where it stopped')
    .argument('<id>', "the project's id, or its start")
    .option('--out <dir>', OUT_HELP, path)
    .action(withRunConnection(continueProject))
}

async function run(session: Session, brief: string | undefined, options: RunOptions): Promise<ExitStatus> {
  const { call } = session
  const { plan, planOnly = false, test, out } = options
  const team = options.team === undefined ? undefined : await resolveTeam(call, options.team)
  if (!brief?.trim() && !plan && !team?.plan) {
    throw new MusterError('invalid', 'There is nothing to run.', 'Give a brief in quotes, or --plan FILE.')
  }
  if (test && !options.repo) throw new MusterError('invalid', '--test needs --repo.')
  const needsPlanner = brief !== undefined && !plan
  if (needsPlanner || !planOnly) await requireModel(session)
  if (out) await checkOutFolder(out)

  const { id: projectId, title } = await call('projects.create', {
    brief,
    planFile: plan,
    inputs: options.input,
    attachments: options.attach,
    repo: options.repo,
    team,
    concurrency: options.concurrency,
    review: options.review ? undefined : false,
    start: !planOnly,
  })
  if (test) await call('repo.setTest', { projectId, command: test })
  session.report([bold(oneLine(title)), '  ', dim(projectId)])
  return follow(session, projectId, followProgress(session, projectId, await readTrace(call, projectId)), out)
}

async function continueProject(session: Session, id: string, { out }: { out?: string }): Promise<ExitStatus> {
  const { call, flags } = session
  const projectId = await findProject(session, id)
  const project = await call('projects.get', { projectId })
  if (out) await checkOutFolder(out)
  if (!project.model) await requireModel(session)
  const model = project.model ? modelOverride(project.model, session.env) : undefined
  const stopProgress = followProgress(session, projectId)
  await call('projects.continue', { projectId, budgetUsd: flags.budget, model }).catch((error: unknown) => {
    // An open app may have finished it since, which is no failure.
    const finished = project.status === 'done' && exitStatus(project) === EXIT.done
    if (!finished || toErrorShape(error).code !== 'conflict') throw error
  })
  const unfinished = (await call('chats.list', { projectId })).filter(isUnfinished).map((chat) => chat.id)
  const status = await follow(session, projectId, stopProgress, out)

  // A project's status says nothing of the chats that have gone on with it.
  const chats = (await call('chats.list', { projectId })).filter((chat) => unfinished.includes(chat.id))
  if (status === EXIT.onHold || chats.some(isUnfinished)) return EXIT.onHold
  if (!chats.some(({ state }) => state === 'failed')) return status
  printError(`A chat ended with an error. "muster trace ${projectId}" tells why.`)
  return EXIT.failed
}

const isUnfinished = ({ state }: Chat): boolean => state !== 'idle' && state !== 'failed'

async function follow(
  session: Session,
  projectId: string,
  stopProgress: () => void,
  out: string | undefined,
): Promise<ExitStatus> {
  const [outFolder] = await Promise.all([
    outFolderOf(session, projectId, out),
    session.untilInterrupted(session.engine.idle(projectId)),
  ])
  stopProgress()
  let status = exitStatus(await session.call('projects.get', { projectId }))
  let copied: string[] | undefined
  try {
    // On hold, the outputs are drafts that a gate or the review may still send back.
    if (outFolder && status !== EXIT.onHold) copied = await copyOutputs(session, projectId, outFolder)
  } catch (error) {
    printError(`The outputs were not copied: ${explain(error)}`)
    status = EXIT.failed
  }
  if (!session.flags.json) session.report('')
  await printProject(session, projectId, copied)
  return status
}
