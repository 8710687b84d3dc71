// Offers are derived from what the user has typed, so withdrawing a direction withdraws its offer.
import { MusterError } from '../contract/errors.ts'
import type { NoteOffer } from '../contract/memory.ts'
import { listDirections } from '../projects/directions.ts'
import { projectRow } from '../projects/projects.ts'
import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { hashOf } from '../workspace/history/history.ts'
import { generalSentences } from './general.ts'
import { notesFor } from './notes.ts'
import type { MemoryTables } from './tables.ts'

export interface OfferServices {
  store: Store
  /** What the user has lately sent in a project's chats, oldest first. */
  sentInChats: (projectId: string) => string[]
}

const db = queryBuilder<MemoryTables>()
const idOf = (text: string): string => hashOf(text.toLowerCase().replace(/[.!]+$/, '')).slice(0, 8)

export function listOffers({ store, sentInChats }: OfferServices, projectId: string): NoteOffer[] {
  // A note goes to every project's model, which the words of a local-only project must not.
  if (projectRow(store, projectId).localOnly) return []
  const answered = store.all(db.selectFrom('answeredOffers').select('offerId').where('projectId', '=', projectId))
  const closed = new Set([
    ...answered.map(({ offerId }) => offerId),
    ...notesFor(store, projectId).map(({ text }) => idOf(text)),
  ])
  // The text of an edit comes from a file, and a carried direction was offered in its own run.
  const typed = listDirections(store, projectId).flatMap(({ kind, carried, text }) =>
    kind === 'edit' || carried ? [] : text,
  )
  const sentences = [...typed, ...sentInChats(projectId)].toReversed().flatMap(generalSentences)
  const offers = new Map(sentences.map((text) => [idOf(text), text]))
  return Array.from(offers, ([id, text]) => ({ id, text })).filter(({ id }) => !closed.has(id))
}

export function closeOffer(services: OfferServices, projectId: string, offerId: string): NoteOffer {
  const { store } = services
  const offer = listOffers(services, projectId).find(({ id }) => id === offerId)
  if (!offer) throw new MusterError('not_found', `This project has no open offer "${offerId}".`)
  store.run(db.insertInto('answeredOffers').values({ projectId, offerId }))
  store.changed('memory', projectId)
  return offer
}
