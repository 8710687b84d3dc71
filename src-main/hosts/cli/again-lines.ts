import { basename } from 'node:path'
import { type AgainPreview, describeReuse, type InputChange, type SeriesRun } from '../../contract/again.ts'
import { MusterError } from '../../contract/errors.ts'
import { count, formatMinute, formatUsd, oneLine } from '../../contract/format.ts'

function inputLine({ path, change, from }: InputChange): string {
  const what = {
    same: 'kept',
    changed: 'changed since',
    replaced: `replaced by ${from}`,
    removed: 'removed',
    added: 'added',
  }
  const isCopy = change === 'same' && from === null
  return oneLine(`${path}: ${what[change]}${isCopy ? ", from the project's copy" : ''}`)
}

/** What the window's form shows. */
export function previewLines(preview: AgainPreview): string[] {
  const { inputs, directions, cost } = preview
  const range = cost && ` It should cost ${formatUsd(cost.lowUsd)} to ${formatUsd(cost.highUsd)}.`
  const said = directions.length > 0 ? [`It follows ${count(directions.length, 'direction')} from earlier runs.`] : []
  return [...inputs.map(inputLine), ...said, describeReuse(preview) + (range ?? '')]
}

/** A guess could leave last week's file in the work, or drop one that is still needed. */
export function assertClear({ inputs }: AgainPreview): void {
  const { from, mayReplace } = inputs.find((input) => input.mayReplace) ?? {}
  if (!from || !mayReplace) return
  const names = mayReplace.slice(0, 5).map((path) => basename(path))
  throw new MusterError(
    'invalid',
    `It is unclear whether ${basename(from)} takes the place of ${names.join(' or ')}.`,
    `Say so with --replace "${names[0]}=${from}", or use --add.`,
  )
}

export function runLines({ id, createdAt, status, costUsd, reusedTasks, changes }: SeriesRun): string[] {
  const facts = [id, formatMinute(createdAt), status, costUsd === null ? 'cost unknown' : formatUsd(costUsd)]
  if (reusedTasks > 0) facts.push(`${count(reusedTasks, 'task')} reused`)
  return [
    facts.join('  '),
    ...changes.map(({ path, change }) => `  ${oneLine(path)}: ${change === 'same' ? 'unchanged' : change}`),
  ]
}
