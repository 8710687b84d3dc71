import { join } from 'node:path'
import { clip } from '../../contract/format.ts'
import type { Call } from '../../contract/methods.ts'
import { type Signal, SIGNAL_ACTIONS, STALE_AT_GATE } from '../../contract/signals.ts'
import { state } from './status.ts'
import { bold, dim, styled, table, type Text } from './terminal.ts'

const NEEDS_TEXT = new Set(['changes', 'done'])
const EXCERPT_LIMIT = 600

/** A Signal, with the commands that answer it. */
export function signalLines({ id, kind, question, detail }: Signal): Text[] {
  const answers = Object.entries(SIGNAL_ACTIONS[kind]).map(([action, label]) => [
    `muster answer ${id} ${action}${NEEDS_TEXT.has(action) ? ' --note "..."' : ''}`,
    dim(label),
  ])
  if (detail.estimate) answers.splice(1, 0, [`muster answer ${id} approve --price IN,OUT`, dim('Give the real price')])
  if (kind === 'connection')
    answers.splice(1, 0, [`muster answer ${id} approve --model NAME`, dim('Use another model')])
  return [
    [state('waiting', detail.person ? `step for ${detail.person}` : kind), '  ', bold(question)],
    detail.call ? `  ${detail.call.tool} ${JSON.stringify(detail.call.input)}` : null,
    ...table(answers, '  '),
  ]
}

/** `signalLines`, and for a decision what it is about: the start of the reply, and the files. */
export async function signalLinesWithOutput(call: Call, signal: Signal): Promise<Text[]> {
  const { kind, projectId, taskKey: key, detail } = signal
  if (kind !== 'decision' || key === null) return signalLines(signal)
  const task = await call('tasks.get', { projectId, key })
  const output = task.output?.trim() ?? ''
  const quoted = clip(output, EXCERPT_LIMIT).split('\n')
  if (output.length > EXCERPT_LIMIT) quoted.push(`(all of it: muster show ${projectId} ${JSON.stringify(key)})`)
  const { folder } = await call('projects.get', { projectId })
  const files = detail.files?.map((path) => `  ${join(folder, path)}`) ?? []
  const warning = task.stale ? [styled('yellow', `  ${STALE_AT_GATE}`)] : []
  return signalLines(signal).toSpliced(1, 0, ...quoted.map((line) => [dim('  │ '), line]), ...files, ...warning)
}
