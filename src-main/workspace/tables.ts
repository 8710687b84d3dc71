import type { Generated } from 'kysely'
import type { Json } from '../store/query.ts'
import type { Extent } from './extent.ts'
import type { LeftOut } from './types.ts'

export interface WorkspaceTables {
  attachments: { projectId: string; path: string; original: string; leftOut: Json<LeftOut[]> | null }
  versions: {
    id: Generated<number>
    projectId: string
    path: string
    at: number
    jobId: number | null
    taskKey: string | null
    once: string | null
    /** Null where the file was removed. */
    hash: string | null
    bytes: number
    /** The Markdown that a document was made from. */
    source: string | null
    /** The code that wrote the file through `run_js`. */
    script: string | null
    content: Buffer | null
    /** The names of the pieces of a large content or source, which is then null. */
    pieces: Buffer | null
    sourcePieces: Buffer | null
  }
  pieces: { projectId: string; hash: Buffer; content: Buffer }
  reads: {
    projectId: string
    source: string
    jobId: number
    taskKey: string | null
    /** The state of the file when the job last read it. */
    stamp: string | null
    cause: string | null
    extent: Json<Extent> | null
  }
}
