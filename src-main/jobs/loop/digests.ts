import { MusterError } from '../../contract/errors.ts'
import type { CallOutcome } from '../../models/types.ts'
import { projectRow } from '../../projects/projects.ts'
import { queryBuilder } from '../../store/query.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { JobTables } from '../tables.ts'
import type { Digest } from '../types.ts'
import type { Conversation } from './conversation.ts'
import type { LoopServices } from './services.ts'

const db = queryBuilder<JobTables>()

/** A digest's call got no reply. The replies to the others are stored, and serve when the job goes on. */
export class Unanswered extends Error {
  readonly outcome: Exclude<CallOutcome, { kind: 'replied' }>

  constructor(outcome: Unanswered['outcome']) {
    super(outcome.kind)
    this.outcome = outcome
  }
}

/** Makes as many calls at once as the project runs tasks. */
export function digestFor({ store, job: { projectId } }: LoopServices, conversation: Conversation): Digest {
  const stored = (hash: string): string | undefined =>
    store.get(db.selectFrom('digests').select('notes').where('projectId', '=', projectId).where('hash', '=', hash))
      ?.notes

  async function notesOn(system: string, prompt: string): Promise<string> {
    const hash = hashOf(system + prompt)
    const known = stored(hash)
    if (known) return known
    const outcome = await conversation.aside(system, prompt, (notes) => {
      if (notes) store.run(db.replaceInto('digests').values({ projectId, hash, notes }))
    })
    if (outcome.kind !== 'replied') throw new Unanswered(outcome)
    const notes = stored(hash)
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
    const { concurrency } = projectRow(store, projectId)
    await Promise.all(Array.from({ length: concurrency }, () => work().catch((error) => errors.push(error))))
    if (errors.length > 0) throw errors[0]
    return notes
  }
}
