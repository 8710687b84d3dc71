import { join } from 'node:path'
import { clip, formatUsd } from '../../contract/format.ts'
import type { Call } from '../../contract/methods.ts'
import { type Signal, SIGNAL_ACTIONS, STALE_AT_GATE } from '../../contract/signals.ts'
import { state } from './status.ts'
import { bold, dim, styled, table, type Text } from './terminal.ts'

export const NEEDS_TEXT = new Set(['changes', 'done'])
const EXCERPT_LIMIT = 600

function answerCommands({ id, kind, detail }: Signal): Text[] {
  const answers = Object.entries(SIGNAL_ACTIONS[kind]).map(([action, label]) => [
    `muster answer ${id} ${action}${NEEDS_TEXT.has(action) ? ' --note "..."' : ''}`,
    dim(label),
  ])
  if (detail.estimate) answers.splice(1, 0, [`muster answer ${id} approve --price IN,OUT`, dim('Give the real price')])
  if (detail.server) answers.unshift([`muster sign-in '${detail.server.replaceAll("'", `'\\''`)}'`, dim('Sign in')])
  if (kind === 'connection')
    answers.splice(1, 0, [`muster answer ${id} approve --model NAME`, dim('Use another model')])
  if (detail.grant) answers.splice(1, 0, [`muster answer ${id} approve --remember`, dim('Allow from now on')])
  return table(answers, '  ')
}

/** A Signal, with the ways to answer it. */
export function signalLines(signal: Signal, answers = answerCommands(signal)): Text[] {
  const { kind, question, detail } = signal
  return [
    [state('waiting', detail.person ? `step for ${detail.person}` : kind), '  ', bold(question)],
    detail.call ? `  ${detail.call.tool} ${JSON.stringify(detail.call.input)}` : null,
    ...answers,
  ]
}

/** `signalLines`, and for a decision what it is about: the start of the reply, and the files. */
export async function signalLinesWithOutput(call: Call, signal: Signal, answers?: Text[]): Promise<Text[]> {
  const { kind, projectId, taskKey: key, detail } = signal
  if (kind !== 'decision' || key === null) return signalLines(signal, answers)
  const task = await call('tasks.get', { projectId, key })
  const output = task.output?.trim() ?? ''
  const quoted = clip(output, EXCERPT_LIMIT).split('\n')
  if (output.length > EXCERPT_LIMIT) quoted.push(`(all of it: muster show ${projectId} ${JSON.stringify(key)})`)
  const { folder } = await call('projects.get', { projectId })
  const files = detail.files?.map((path) => `  ${join(folder, path)}`) ?? []
  const warning = task.stale ? [styled('yellow', `  ${STALE_AT_GATE}`)] : []
  return signalLines(signal, answers).toSpliced(
    1,
    0,
    ...quoted.map((line) => [dim('  │ '), line]),
    ...files,
    ...warning,
  )
}

/** What an answer has really done. */
export async function recordedLine(call: Call, { projectId, kind, detail, answer }: Signal): Promise<Text> {
  let text = answer && SIGNAL_ACTIONS[kind][answer.action]
  if (answer?.action === 'approve') {
    if (answer.remember)
      text = detail.grant
        ? `Allowed from now on in this project: ${detail.grant.label}`
        : `${text}. This cannot be remembered`
    if (kind === 'budget')
      text = `Continue with a budget of ${formatUsd((await call('projects.get', { projectId })).budgetUsd)}`
    if (answer.model) text = `Try again with ${answer.model.model}`
  }
  return state('done', `Recorded: ${text}`)
}
