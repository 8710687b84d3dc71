// What follows the end of a routine's run: the copies of its outputs, the count of failures and the news.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { count, formatMinute } from '../contract/format.ts'
import { outcomeOf, OUTCOMES } from '../contract/outcome.ts'
import { listOutputs } from '../plans/delivery/outputs.ts'
import { copyOutputs, keepOutFolder } from '../workspace/out-folder.ts'
import { readNotes } from '../workspace/run-notes.ts'
import { noteFailure, type Run, tell, updateRoutine, updateRun } from './rows.ts'
import type { RoutineServices } from './services.ts'
import type { RoutineRow } from './tables.ts'

/** Copying again changes nothing, so a process that is killed before the transaction loses nothing. */
export async function windUp(services: RoutineServices, { id, out }: RoutineRow, run: Run): Promise<void> {
  const { store, home } = services
  const outcome = outcomeOf(run) ?? 'cancelled'
  const outputs = outcome === 'cancelled' ? [] : listOutputs(store, run.id)
  if (out && outputs.length > 0 && !(await readNotes(home, run.id)).out)
    await keepOutFolder(services, run.id, datedFolder(out, run.createdAt))
  const { problems } = outputs.length > 0 ? await copyOutputs(services, run.id) : { problems: [] }
  const hasFailed = outcome === 'failed' || (outcome === 'problems' && run.tasksDone < run.tasksTotal)
  const failure = hasFailed ? (run.problem ?? 'The run failed.') : problems[0]
  const { ready } = OUTCOMES[outcome]

  store.write(() => {
    updateRun(store, run.id, { woundUpAt: run.finishedAt, costUsd: run.ceilingUsd, cutOff: 0 })
    if (outcome === 'cancelled') return store.changed('routines')
    // A run counts once, however often the user tries it again.
    if (failure && run.woundUpAt === null) return noteFailure(store, id, failure, run.id)
    if (!failure) updateRoutine(store, id, { failures: 0 })
    const [only, second] = outputs
    const made = second ? `${count(outputs.length, 'output')} are` : `${only?.path} is`
    const problem = failure ?? run.problem
    tell(store, id, { kind: problem ? 'problem' : 'ready', text: problem ?? `${made} ${ready}.`, projectId: run.id })
  })
}

/** Named after the start of the run, such as `2031-12-31 09.00`. */
function datedFolder(out: string, at: number): string {
  const name = formatMinute(at).replace(':', '.')
  let folder = join(out, name)
  for (let number = 2; existsSync(folder); number++) folder = join(out, `${name} (${number})`)
  return folder
}
