import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { MusterError } from '../../../contract/errors.ts'
import { formatUsd, oneLine } from '../../../contract/format.ts'
import { matchKey } from '../../../contract/names.ts'
import { describeTrigger, formatTime, QUIET_MS, type Routine } from '../../../contract/routines.ts'
import { findProject } from '../find.ts'
import { eachPair, eachPath, numberFrom, path } from '../options.ts'
import { exitStatus } from '../project-report.ts'
import { action, EXIT, type ExitStatus, type Session } from '../session.ts'
import { projectState, spent, state } from '../status.ts'
import { bold, dim, styled, table, type Text } from '../terminal.ts'

interface AddOptions {
  generator?: string
  input?: Record<string, string>
  attach?: string[]
  schedule?: string
  watch?: string
  name?: string
  monthlyBudget?: number
  out?: string
  notify: boolean
}

const WHICH = "the routine's name, its id, or the start of that"

export function addRoutineCommands(program: Command): void {
  const routine = program.command('routine').description('run a job on a schedule, or when files arrive in a folder')
  routine
    .command('add')
    .description('make a routine of a project or a generator; --budget is the most that one run may spend')
    .argument('[id]', "the project's id, or its start")
    .option('--schedule <words>', 'when it runs, such as "every Monday at 9:00"')
    .option('--watch <dir>', 'run when files arrive in this folder', path)
    .option('--generator <name>', 'run this generator instead of a project')
    .option('--input <key=value>', "one of the generator's inputs; repeat for more", eachPair)
    .option('--attach <path>', 'a file or folder that each run of the generator reads anew', eachPath)
    .option('--name <text>', 'what to call it')
    .option('--monthly-budget <usd>', 'the most that its runs may spend in a month', numberFrom(0, 1e6, 'number'))
    .option('--out <dir>', "copy each run's outputs to a dated folder in this one", path)
    .option('--no-notify', 'raise no notification for a run that went well')
    .action(action('none', add))
  routine.command('list').description('list the routines, with their next three times').action(action('none', list))
  for (const [verb, description] of [
    ['pause', 'start no more runs of a routine'],
    ['resume', 'end the pause of a routine'],
  ] as const) {
    routine
      .command(verb)
      .description(description)
      .argument('<routine>', WHICH)
      .action(
        action('none', async (session, typed: string) => {
          const changed = await session.call(`routines.${verb}`, { id: (await findRoutine(session, typed)).id })
          session.print(changed, () => describe(changed))
        }),
      )
  }
  routine
    .command('remove')
    .description('remove a routine; its runs and their outputs stay')
    .argument('<routine>', WHICH)
    .action(action('none', remove))
  routine
    .command('run')
    .description('run a routine now, or all that are due')
    .argument('[routine]', WHICH)
    .option('--due', "run what is due and exit, silently if nothing is; for the system's scheduler")
    .action(action('own', run))
}

async function add(session: Session, id: string | undefined, options: AddOptions): Promise<void> {
  const { generator, input: inputs, attach: attachments, monthlyBudget: monthlyBudgetUsd, ...choices } = options
  const added = await session.call('routines.add', {
    ...choices,
    inputs,
    attachments,
    monthlyBudgetUsd,
    projectId: id && (await findProject(session, id)),
    generatorId: generator && choose('generator', await session.call('generators.list', {}), generator).id,
    budgetUsd: session.flags.budget,
  })
  const how = dim('It runs while Muster is open, or when "muster routine run --due" is called.')
  session.print(added, () => [...describe(added), '', how])
}

async function list({ call, print }: Session): Promise<void> {
  const routines = await call('routines.list', {})
  const none = 'There are no routines. "muster routine add" makes one.'
  print(routines, () => (routines.length > 0 ? routines.flatMap((one) => ['', ...describe(one)]).slice(1) : [none]))
}

async function remove(session: Session, typed: string): Promise<void> {
  const { id, name } = await findRoutine(session, typed)
  await session.call('routines.remove', { id })
  session.print({ id }, () => [`Removed the routine "${oneLine(name)}". Its runs stay.`])
}

async function run(session: Session, typed: string | undefined, { due = false }): Promise<ExitStatus> {
  const { call, engine, print, untilInterrupted } = session
  if (due === (typed !== undefined)) throw new MusterError('invalid', 'Name a routine, or give --due.')
  const before = new Set((await call('routines.list', {})).map(({ news }) => news?.id))
  const ran = new Set<string>()
  const follow = (ids: string[]): Promise<boolean> => {
    for (const id of ids) ran.add(id)
    return untilInterrupted(Promise.all(ids.map((id) => engine.idle(id))))
  }

  if (typed !== undefined) {
    const started = await call('routines.run', { id: (await findRoutine(session, typed)).id })
    session.report([bold(oneLine(started.title)), '  ', dim(started.id)])
    await follow([started.id])
  }
  // The end of one run can make way for the next. New files get one wait, since a file may never stop changing.
  for (let isFirst = true, hasWaited = false; due; isFirst = false) {
    const { moving, settling } = await call('routines.runDue', { reconnect: isFirst })
    if (moving.length > 0) {
      if (!(await follow(moving))) break
    } else if (settling && !hasWaited) hasWaited = await sleep(QUIET_MS + 100, true)
    else break
  }
  await call('routines.runDue', { start: false })

  const runs = await Promise.all([...ran].map((projectId) => call('projects.get', { projectId })))
  const hasNews = ({ news }: Routine): boolean => news !== null && !before.has(news.id)
  const routines = (await call('routines.list', {})).filter((one) => hasNews(one) || ran.has(one.lastRun?.id ?? ''))
  print({ runs, routines }, () => routines.flatMap(describe))
  const statuses = runs.map(exitStatus)
  const kinds = routines.filter(hasNews).map(({ news }) => news?.kind)
  if (statuses.includes(EXIT.failed) || kinds.includes('problem') || kinds.includes('paused')) return EXIT.failed
  return statuses.includes(EXIT.onHold) || kinds.includes('waiting') ? EXIT.onHold : EXIT.done
}

const findRoutine = async ({ call }: Session, typed: string): Promise<Routine> =>
  choose('routine', await call('routines.list', {}), typed)

function choose<Item extends { id: string; name: string }>(noun: string, items: Item[], typed: string): Item {
  const named = items.filter(({ id, name }) => id === typed || matchKey(name) === matchKey(typed))
  const [match, rival] = named.length > 0 ? named : items.filter(({ id }) => typed.length >= 4 && id.startsWith(typed))
  if (rival) throw new MusterError('invalid', `"${typed}" fits several ${noun}s.`, 'Give the whole id.')
  if (match) return match
  const known = items.map(({ name }) => `"${oneLine(name)}"`).join(', ')
  throw new MusterError('not_found', `There is no ${noun} "${typed}".`, known ? `Choose from ${known}.` : undefined)
}

function describe(routine: Routine): Text[] {
  const { id, name, paused, next, timeZone, out, lastRun, news } = routine
  const month = `${formatUsd(routine.spentThisMonthUsd)} of ${formatUsd(routine.monthlyBudgetUsd)} this month`
  const facts: [string, Text][] = [
    ['When', describeTrigger(routine)],
    ['Next', next.map((at) => formatTime(at, timeZone)).join(' · ')],
    ['Budget', `${formatUsd(routine.budgetUsd)} a run; ${month}`],
    ['Outputs', out],
    ['Last run', lastRun && [projectState(lastRun), `, ${spent(lastRun)}  `, dim(lastRun.id)]],
    ['Note', news && (news.kind === 'ready' ? oneLine(news.text) : styled('yellow', oneLine(news.text)))],
  ]
  const rows = facts.flatMap(([label, fact]) => (fact ? [[dim(label), fact]] : []))
  return [[bold(oneLine(name)), '  ', dim(id), paused && ['  ', state('waiting', 'paused')]], ...table(rows, '  ')]
}
