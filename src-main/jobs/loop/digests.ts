import { MusterError } from '../../contract/errors.ts'
import type { Found } from '../../models/search.ts'
import type { CallOutcome } from '../../models/types.ts'
import { projectRow } from '../../projects/projects.ts'
import { queryBuilder } from '../../store/query.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { JobTables } from '../tables.ts'
import type { Digest } from '../types.ts'
import type { Conversation } from './conversation.ts'
import type { LoopServices } from './services.ts'

const db = queryBuilder<JobTables>()

/** A digest's call or a search got no reply. The replies to the others are stored, and serve when the job goes on. */
export class Unanswered extends Error {
  readonly outcome: Exclude<CallOutcome, { kind: 'replied' }>

  constructor(outcome: Unanswered['outcome']) {
    super(outcome.kind)
    this.outcome = outcome
  }
}

/** The reply that is stored under `key`. Where there is none, `call` gets one and stores it as it is paid for. */
async function paidOnce(
  { store, job: { projectId } }: LoopServices,
  key: string,
  call: (record: (notes: string) => void) => Promise<CallOutcome>,
): Promise<string | undefined> {
  const hash = hashOf(key)
  const stored = (): string | undefined =>
    store.get(db.selectFrom('digests').select('notes').where('projectId', '=', projectId).where('hash', '=', hash))
      ?.notes
  const known = stored()
  if (known) return known
  const outcome = await call((notes) => {
    if (notes) store.run(db.replaceInto('digests').values({ projectId, hash, notes }))
  })
  if (outcome.kind !== 'replied') throw new Unanswered(outcome)
  return stored()
}

/** A search for one tool call. Its result is stored at once, since the journal takes results only in their order. */
export async function searchOnce(
  services: LoopServices,
  conversation: Conversation,
  callKey: string,
  query: string,
): Promise<Found> {
  const found = await paidOnce(services, `search ${callKey} ${query}`, async (record) => {
    const outcome = await conversation.search(query, (given) => record(JSON.stringify(given)))
    if (outcome.kind !== 'refused' && outcome.kind !== 'overflow') return outcome
    throw new MusterError(
      'unavailable',
      outcome.kind === 'refused' ? outcome.message : "The results did not fit the model's context.",
      'The user can set up a search service in Settings.',
    )
  })
  return JSON.parse(found as string) as Found
}

/** Makes as many calls at once as the project runs tasks. */
export function digestFor(services: LoopServices, conversation: Conversation): Digest {
  async function notesOn(system: string, prompt: string): Promise<string> {
    const notes = await paidOnce(services, system + prompt, (record) => conversation.aside(system, prompt, record))
    if (!notes) throw new MusterError('invalid', 'The model wrote no notes on the results that it was to read.')
    return notes
  }

  return async (system, prompts) => {
    const notes: string[] = []
    const errors: unknown[] = []
    const queue = prompts.entries()
    async function work(): Promise<void> {
      for (const [index, prompt] of queue) if (errors.length === 0) notes[index] = await notesOn(system, prompt)
    }
    // The job keeps its slot until every call in flight has stored its reply.
    const { concurrency } = projectRow(services.store, services.job.projectId)
    await Promise.all(Array.from({ length: concurrency }, () => work().catch((error) => errors.push(error))))
    if (errors.length > 0) throw errors[0]
    return notes
  }
}
