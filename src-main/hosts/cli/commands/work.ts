import { Argument, type Command } from 'commander'
import { oneLine } from '../../../contract/format.ts'
import { type ProjectSummary, UNDER_WAY } from '../../../contract/projects.ts'
import { type SignalAction, signalAction } from '../../../contract/signals.ts'
import { parsePrice } from '../../../models/connections/environment.ts'
import { modelOverride } from '../model.ts'
import { eachPath } from '../options.ts'
import { section } from '../project-report.ts'
import { action, modelFlags, type Session } from '../session.ts'
import { recordedLine, signalLinesWithOutput } from '../signal-lines.ts'
import { dim, styled, table, type Text } from '../terminal.ts'

export function addWorkCommands(program: Command): void {
  program.command('work').description('list everything that waits for you').action(action('none', work))
  program
    .command('answer')
    .description('answer a gate, a question, an approval or a step of yours')
    .argument('<signal>', 'its id, from "work" or "show"')
    .addArgument(new Argument('<answer>').choices(signalAction.options))
    .option('--note <text>', 'what should change; with "done", your text')
    .option('--attach <path>', 'a file to hand in for a step of yours; repeat for more', eachPath)
    .option('--remember', 'allow such calls in this project from now on')
    .action(action('none', answer))
}

async function work({ call, print }: Session): Promise<void> {
  const waiting = await call('work.list', {})
  const signals = await Promise.all(
    waiting.signals.map(async (signal) => [
      '',
      [oneLine(signal.projectTitle), '  ', dim(signal.projectId)],
      ...(await signalLinesWithOutput(call, signal)),
    ]),
  )
  const toContinue = (projects: ProjectSummary[]): Text[] =>
    table(
      projects.map(({ id, title }) => [oneLine(title), dim(`muster continue ${id}`)]),
      '  ',
    )
  const due = waiting.due.map((item) => [
    item.overdue ? styled('red', `${item.due} overdue`) : item.due,
    oneLine(item.title),
    item.taskKey && dim(oneLine(item.projectTitle)),
  ])
  print(waiting, () => {
    const lines = [
      ...signals.flat(),
      ...section('Plans to start', toContinue(waiting.toStart)),
      ...section('Interrupted', toContinue(waiting.interrupted)),
      ...section('Due', table(due, '  ')),
    ]
    return lines.length > 0 ? lines.slice(1) : ['Nothing is waiting for you.']
  })
}

async function answer(
  { call, print, flags }: Session,
  signalId: string,
  chosen: SignalAction,
  { note, attach, remember }: { note?: string; attach?: string[]; remember?: boolean },
): Promise<void> {
  const { kind, detail } = await call('signals.get', { signalId })
  // Only flags count here: the variables name the model that the Signal is about.
  const isNewModel = kind === 'connection' && (flags.model ?? flags.baseUrl) !== undefined
  const model =
    isNewModel && detail.model
      ? modelOverride(detail.model, { ...modelFlags(flags), MUSTER_MODEL: flags.model ?? detail.model.model })
      : undefined
  const price = kind === 'budget' && flags.price !== undefined ? parsePrice(flags.price) : undefined
  const input = { model, price, signalId, action: chosen, note, files: attach, remember, budgetUsd: flags.budget }
  const signal = await call('signals.answer', input)
  const { id, status } = await call('projects.get', { projectId: signal.projectId })
  const recorded = await recordedLine(call, signal)
  print(signal, () => [
    recorded,
    (UNDER_WAY.includes(status) || signal.jobId !== null) &&
      dim(`An open Muster goes on by itself. Otherwise: muster continue ${id}`),
  ])
}
