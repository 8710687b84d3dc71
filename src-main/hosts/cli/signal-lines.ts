import { type Signal, SIGNAL_ACTIONS } from '../../contract/signals.ts'
import { state } from './status.ts'
import { bold, dim, table, type Text } from './terminal.ts'

const NEEDS_TEXT = new Set(['changes', 'done'])

/** A Signal, with the commands that answer it. */
export function signalLines({ id, kind, question, detail }: Signal): Text[] {
  const answers = Object.entries(SIGNAL_ACTIONS[kind]).map(([action, label]) => [
    `muster answer ${id} ${action}${NEEDS_TEXT.has(action) ? ' --note "..."' : ''}`,
    dim(label),
  ])
  return [
    [state('waiting', detail.person ? `step for ${detail.person}` : kind), '  ', bold(question)],
    detail.call ? `  ${detail.call.tool} ${JSON.stringify(detail.call.input)}` : null,
    ...table(answers, '  '),
  ]
}
