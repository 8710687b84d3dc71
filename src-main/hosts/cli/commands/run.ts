import type { Command } from 'commander'
import { MusterError, toErrorShape } from '../../../contract/errors.ts'
import { oneLine } from '../../../contract/format.ts'
import { type Project, UNDER_WAY } from '../../../contract/projects.ts'
import { isBusy } from '../../../contract/teams.ts'
import { checkOutFolder, copyOutputs, keepOutFolder } from '../../../workspace/out-folder.ts'
import { assertClear, previewLines, runLines } from '../again-lines.ts'
import { waitAsking } from '../asking.ts'
import { type ChatReply, lastReplies } from '../chat-replies.ts'
import { findProject, outputPath } from '../find.ts'
import { keepModelFlags, modelsOverride, type ProjectModels, requireModel, withRunConnection } from '../model.ts'
import { eachPair, eachPath, eachText, numberFrom, path } from '../options.ts'
import { followProgress } from '../progress.ts'
import { exitStatus, printProject } from '../project-report.ts'
import { action, EXIT, type ExitStatus, type Session } from '../session.ts'
import { resolveTeam } from '../team-option.ts'
import { bold, dim, printError, styled } from '../terminal.ts'

interface RunOptions {
  attach?: string[]
  outputsOf?: string[]
  plan?: string
  input?: Record<string, string>
  concurrency?: number
  team?: string
  review: boolean
  planOnly?: boolean
  repo?: string
  uncommitted?: boolean
  test?: string
  out?: string
}

interface AgainOptions {
  attach?: string[]
  add?: string[]
  replace?: Record<string, string>
  remove?: string[]
  note?: string
  fresh?: boolean
  dryRun?: boolean
  out?: string
}

interface ReviseOptions {
  yes?: boolean
  out?: string
}

const OUT_HELP = 'copy the outputs to this folder, never over a file of yours'

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('plan a brief, staff it and run it, with live progress')
    .argument('[brief]', 'what you want done')
    .option('--attach <path>', 'a file or folder for the agents to read; repeat for more', eachPath)
    .option('--outputs-of <id>', "attach an earlier project's outputs; repeat for more", eachText)
    .option('--plan <file>', 'run this plan file, YAML or JSON', path)
    .option('--input <key=value>', "one of the plan's inputs; repeat for more", eachPair)
    .option('--concurrency <n>', 'how many tasks run at once', numberFrom(1, 64, 'whole number'))
    .option('--team <preset>', 'a preset by name or path, or "starter"')
    .option('--no-review', 'skip the reviewer; the checks by code still run')
    .option('--plan-only', 'stop at the plan; "continue" starts it')
    .option('--repo <dir>', 'work in a clone of this git repository', path)
    .option('--uncommitted', "include the repository's uncommitted changes")
    .option('--test <command>', "the repository's tests, which Muster runs when an agent has finished")
    .option('--out <dir>', OUT_HELP, path)
    .action(action('own', run))
  program
    .command('again')
    .description('run a project again, with its files read anew, and pay only for what has changed')
    .argument('<id>', "the project's id, or its start")
    .option(
      '--attach <path>',
      'a new file or folder, in place of the input that it resembles; repeat for more',
      eachPath,
    )
    .option('--replace <input=path>', 'put a file or folder in the place of this input', eachPair)
    .option('--add <path>', 'one more file or folder', eachPath)
    .option('--remove <input>', 'leave this input out', eachText)
    .option('--note <text>', 'what is different this time')
    .option('--fresh', 'reuse no result of an earlier run')
    .option('--dry-run', 'only show what would be reused, and what it should cost')
    .option('--out <dir>', OUT_HELP, path)
    .action(withRunConnection(again))
  program
    .command('runs')
    .description("list the runs of a project's series, with their cost and what changed in their outputs")
    .argument('<id>', "a run's id, or its start")
    .action(action('none', listRuns))
  program
    .command('continue')
    .description('go on with a project from where it stopped')
    .argument('<id>', "the project's id, or its start")
    .option('--out <dir>', OUT_HELP, path)
    .option('--one-task', 'do a brief that could not be planned as a single task')
    .action(withRunConnection(continueProject))
  program
    .command('revise')
    .description('ask for changes to finished work, and follow them')
    .argument('<id>', "the project's id, or its start")
    .argument('[path]', 'an output to change; without it, the change starts at the task that it concerns')
    .argument('[text]', 'what should change')
    .usage('[options] <id> [path] <text>')
    .option('--yes', 'change that output even if you have edited it; your version is kept')
    .option('--out <dir>', OUT_HELP, path)
    .action(withRunConnection(revise))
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

  const attachments = options.attach ?? []
  const earlier = await earlierOutputs(session, options.outputsOf ?? [])
  const meant = needsPlanner && (await call('projects.meant', { brief, attachments }))
  if (meant) session.report(`To repeat "${oneLine(meant.title)}" with its plan, use: muster again ${meant.id}`)

  const { id: projectId, title } = await call('projects.create', {
    brief,
    planFile: plan,
    inputs: options.input,
    attachments: [...attachments, ...earlier.paths],
    localOnly: earlier.localOnly,
    repo: options.repo,
    uncommitted: options.uncommitted,
    team,
    concurrency: options.concurrency,
    review: options.review ? undefined : false,
    start: !planOnly,
  })
  if (test) await call('repo.setTest', { projectId, command: test })
  return followNew(session, { id: projectId, title }, out)
}

/** Work that builds on a local-only project's outputs is local only too. */
async function earlierOutputs(session: Session, ids: string[]): Promise<{ paths: string[]; localOnly: boolean }> {
  const earlier = { paths: [] as string[], localOnly: false }
  for (const id of ids) {
    const projectId = await findProject(session, id)
    earlier.paths.push(...(await session.call('outputs.locate', { projectId })))
    earlier.localOnly ||= (await session.call('projects.get', { projectId })).localOnly
  }
  return earlier
}

async function again(session: Session, id: string, options: AgainOptions): Promise<ExitStatus> {
  const { call, flags } = session
  const { attach: attachments, replace = {}, dryRun, out, ...changes } = options
  const { project, models } = await takeUp(session, id, undefined)
  if (out) await checkOutFolder(out)
  const request = {
    ...changes,
    ...models,
    projectId: project.id,
    attachments,
    replace: Object.fromEntries(Object.entries(replace).map(([input, file]) => [input, path(file)])),
    budgetUsd: flags.budget,
  }
  const preview = await call('projects.previewAgain', request)
  if (preview.problem) throw new MusterError('invalid', preview.problem)
  assertClear(preview)
  if (dryRun) {
    session.print(preview, () => previewLines(preview))
    return EXIT.done
  }
  session.report(...previewLines(preview))
  return followNew(session, await call('projects.again', request), out)
}

async function listRuns(session: Session, id: string): Promise<void> {
  const runs = await session.call('series.runs', { projectId: await findProject(session, id) })
  session.print(runs, () => runs.flatMap(runLines))
}

async function followNew(
  session: Session,
  { id: projectId, title }: Pick<Project, 'id' | 'title'>,
  out: string | undefined,
): Promise<ExitStatus> {
  const { call } = session
  session.report([bold(oneLine(title)), '  ', dim(projectId)])
  const stopProgress = await followProgress(session, projectId, { fromStart: true })
  // The run is moving already, so Ctrl-C is listened for before anything else is waited on.
  await Promise.all([follow(session, projectId, stopProgress), afterStart(session, projectId, out)])
  return conclude(session, projectId, exitStatus(await call('projects.get', { projectId })))
}

async function afterStart(session: Session, projectId: string, out: string | undefined): Promise<void> {
  const { warnings } = await session.call('projects.resume', { projectId })
  session.report(...warnings.map((warning) => styled('yellow', warning)))
  await keepModelFlags(session, projectId)
  if (out) await keepOutFolder(session, projectId, out)
}

/** Gets ready to go on with a project. */
async function takeUp(
  session: Session,
  id: string,
  out: string | undefined,
): Promise<{ project: Project; models: ProjectModels }> {
  const projectId = await findProject(session, id)
  const project = await session.call('projects.get', { projectId })
  if (out) await checkOutFolder(out)
  if (!project.model) await requireModel(session)
  if (out) await keepOutFolder(session, projectId, out)
  return { project, models: modelsOverride(project, session.env) }
}

async function revise(
  session: Session,
  id: string,
  first: string | undefined,
  second: string | undefined,
  options: ReviseOptions,
): Promise<ExitStatus> {
  const [file, request] = second === undefined ? [undefined, first] : [first, second]
  if (!request?.trim()) throw new MusterError('invalid', 'The request is empty.', 'Say in quotes what should change.')
  const { call, flags } = session
  const { project, models } = await takeUp(session, id, options.out)
  const projectId = project.id
  // A forgotten request must not be paid for as if the path were one.
  if (file === undefined && (await call('outputs.list', { projectId })).some((output) => output.path === request)) {
    throw new MusterError(
      'invalid',
      `"${request}" is an output, and no request follows it.`,
      'Say in quotes what should change.',
    )
  }
  await call('projects.update', { projectId, ...models, budgetUsd: flags.budget })
  const stopProgress = await followProgress(session, projectId)
  if (file === undefined) await call('projects.revise', { projectId, request })
  else
    await call('outputs.revise', { projectId, path: outputPath(project.folder, file), request, confirmed: options.yes })
  await follow(session, projectId, stopProgress)
  return conclude(session, projectId, exitStatus(await call('projects.get', { projectId })))
}

async function continueProject(
  session: Session,
  id: string,
  { out, oneTask }: { out?: string; oneTask?: boolean },
): Promise<ExitStatus> {
  const { call, flags } = session
  const { project, models } = await takeUp(session, id, out)
  const projectId = project.id
  if (oneTask) await call('plans.useOneTask', { projectId })
  const stopProgress = await followProgress(session, projectId)
  const request = { projectId, chats: true, budgetUsd: flags.budget, ...models }
  const continued = await call('projects.continue', request).catch((error: unknown) => {
    // An open app may have finished it since, which is no failure.
    const finished = project.status === 'done' && exitStatus(project) === EXIT.done
    if (!finished || toErrorShape(error).code !== 'conflict') throw error
    return project
  })
  const unfinished = (await call('chats.list', { projectId }))
    .filter(({ state }) => isBusy(state))
    .map((chat) => chat.id)
  await follow(session, projectId, stopProgress)

  const chats = (await call('chats.list', { projectId })).filter((chat) => unfinished.includes(chat.id))
  const ended = await call('projects.get', { projectId })
  // A plan that was left alone has no part in the status.
  let status = UNDER_WAY.includes(continued.status) || ended.hold ? exitStatus(ended) : EXIT.done
  if (chats.some(({ state }) => isBusy(state))) status = EXIT.onHold
  else if (status !== EXIT.onHold && chats.some(({ state }) => state === 'failed')) {
    printError(`A chat ended with an error. "muster trace ${projectId}" tells why.`)
    status = EXIT.failed
  }
  return conclude(session, projectId, status, await lastReplies(call, projectId, chats))
}

async function follow(session: Session, projectId: string, stopProgress: () => void): Promise<void> {
  await waitAsking(session, { projectId, settled: () => session.engine.idle(projectId) })
  stopProgress()
}

/** Copies the outputs so far and prints the project. Gives `status`, unless the copying fails. */
async function conclude(
  session: Session,
  projectId: string,
  status: ExitStatus,
  replies?: ChatReply[],
): Promise<ExitStatus> {
  const { copied, problems } = await copyOutputs(session, projectId)
  for (const problem of problems) printError(problem)
  if (problems.length > 0 && status === EXIT.done) status = EXIT.failed
  if (!session.flags.json) session.report('')
  await printProject(session, projectId, { copied, replies })
  return status
}
