import { createHash } from 'node:crypto'
import { MusterError } from '../../contract/errors.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { WorkspaceTables } from '../tables.ts'

// Large contents are stored in pieces, each once per project. The bytes themselves decide where a piece ends, so an
// insertion changes only the pieces around it, and no version depends on another.

type Piece = WorkspaceTables['pieces']

/** Anything smaller is stored whole, in its version's row. */
export const SMALLEST_PIECE = 4096
const LARGEST_PIECE = 32_768
/** A piece ends where these twelve bits of the rolling hash are zero, which is every 4 kB on average. */
const END_MASK = 0xfff00000
const NAME_BYTES = 16
/** A fixed random number for each value of a byte. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => Math.imul(byte + 1, 0x9e3779b1) ^ (byte * byte * 0x85eb))

const db = queryBuilder<WorkspaceTables>()
const insert = prepare((p: Piece) =>
  db
    .insertInto('pieces')
    .orIgnore()
    .values({ ...p }),
)
const byName = prepare((p: Omit<Piece, 'content'>) =>
  db.selectFrom('pieces').select('content').where('projectId', '=', p.projectId).where('hash', '=', p.hash),
)

function endOfPiece(content: Buffer, start: number): number {
  const limit = Math.min(start + LARGEST_PIECE, content.length)
  let rolling = 0
  for (let at = start + SMALLEST_PIECE; at < limit; at++) {
    rolling = ((rolling << 1) + (GEAR[content[at] ?? 0] ?? 0)) | 0
    if ((rolling & END_MASK) === 0) return at + 1
  }
  return limit
}

/** Stores the pieces that the project lacks, and gives the names of all of them, one after the other. */
export function storePieces(store: Store, projectId: string, whole: Buffer): Buffer {
  const names: Buffer[] = []
  for (let start = 0; start < whole.length;) {
    const content = whole.subarray(start, endOfPiece(whole, start))
    const name = createHash('sha256').update(content).digest().subarray(0, NAME_BYTES)
    store.run(insert({ projectId, hash: name, content }))
    names.push(name)
    start += content.length
  }
  return Buffer.concat(names)
}

const namesIn = (names: Buffer): Buffer[] =>
  Array.from({ length: names.length / NAME_BYTES }, (_, at) => names.subarray(at * NAME_BYTES, (at + 1) * NAME_BYTES))

export function joinPieces(store: Store, projectId: string, names: Buffer): Buffer {
  return Buffer.concat(
    namesIn(names).map((name) => {
      const piece = store.get(byName({ projectId, hash: name }))
      if (!piece) throw new MusterError('not_found', 'A part of this version is missing.', 'Use another version.')
      return piece.content
    }),
  )
}

/** Removes the pieces that no version of the project is made of. */
export function prunePieces(store: Store, projectId: string): void {
  const lists = store.all(
    db.selectFrom('versions').select(['pieces', 'sourcePieces']).where('projectId', '=', projectId),
  )
  const names = lists.flatMap((row) => Object.values(row).flatMap((list) => (list ? namesIn(list) : [])))
  const used = new Set(names.map((name) => name.toString('hex')))
  for (const { hash: name } of store.all(db.selectFrom('pieces').select('hash').where('projectId', '=', projectId))) {
    if (!used.has(name.toString('hex')))
      store.run(db.deleteFrom('pieces').where('projectId', '=', projectId).where('hash', '=', name))
  }
}
