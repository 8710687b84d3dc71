import { isDeepStrictEqual } from 'node:util'
import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ToolReply } from '../../tools/tool.ts'
import type { JobTables } from '../tables.ts'
import type { Job } from '../types.ts'
import { callsOf, readJournal, type Stored, type ToolCall } from './journal.ts'

// A new attempt starts with a new journal, so its model may ask for an outside action that has already taken place.

export type EarlierAttempt = Pick<Job, 'id' | 'status'>

/** The earlier jobs of the same task, oldest first. */
export function earlierJobsOfTask(store: Store, { id, projectId, taskKey }: Job): EarlierAttempt[] {
  const jobs = queryBuilder<JobTables>().selectFrom('jobs').select(['id', 'status']).where('projectId', '=', projectId)
  return store.all(jobs.where('taskKey', '=', taskKey).where('id', '<', id).orderBy('id'))
}

interface PastCall {
  /** False if it was denied, or answered without being run. */
  started: boolean
  result?: Stored<'tool'>
}

/** What became of the calls in a journal that have the same tool and arguments as `call`. */
function identicalCalls(journal: Stored[], call: ToolCall): PastCall[] {
  const all: (PastCall & ToolCall)[] = []
  let unanswered: PastCall[] = []
  for (const entry of journal) {
    if (entry.role === 'assistant') {
      const made = callsOf(entry).map((one) => ({ ...one, started: false }))
      all.push(...made)
      unanswered = made
    } else if (entry.role === 'started') Object.assign(unanswered[0] ?? {}, { started: true })
    else if (entry.role === 'tool') Object.assign(unanswered.shift() ?? {}, { result: entry })
  }
  return all.filter(({ name, input }) => name === call.name && isDeepStrictEqual(input, call.input))
}

/**
 * How to treat an outside call that an earlier attempt has made too. The first time, the job gets the recorded result.
 * If it insists, or there is no result, the user is asked.
 */
export function checkRepeat(
  store: Store,
  attempts: EarlierAttempt[],
  journal: Stored[],
  call: ToolCall,
): ToolReply | 'ask' | undefined {
  const earlier = attempts
    .flatMap(({ id }) => identicalCalls(readJournal(store, id), call))
    .findLast(({ started }) => started)
  if (!earlier) return undefined
  const insists = identicalCalls(journal, call).some(({ result }) => result)
  if (insists || !earlier.result) return 'ask'
  const note =
    'An earlier attempt made this very call, so it was not made again, and above is its result from then. ' +
    'Call it once more only if it must really run anew.'
  return { text: `${earlier.result.text}\n\n[${note}]`, failed: earlier.result.failed }
}
