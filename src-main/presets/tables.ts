import type { Generated, Selectable } from 'kysely'
import type { Generator, Preset } from '../contract/presets.ts'
import type { Flag, Json } from '../store/query.ts'

export interface PresetTables {
  presets: { id: string; preset: Json<Preset> }
  generators: { id: string; generator: Json<Omit<Generator, 'id' | 'builtIn'>>; removed: Generated<Flag> }
  /** Its status is its job's. Its hidden project holds its request, as the brief, and its model and cost. */
  drafts: {
    id: string
    projectId: string
    jobId: number
    preset: Json<Preset> | null
    dismissed: Generated<Flag>
  }
}

export type DraftRow = Selectable<PresetTables['drafts']>
