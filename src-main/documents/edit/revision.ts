import { z } from 'zod'

const textEdit = z.object({
  old: z.string().min(1),
  new: z.string().optional(),
  comment: z.string().optional(),
  all: z.boolean().optional(),
  slide: z.int().min(1).optional(),
})
const value = z.object({ at: z.string().min(1), value: z.union([z.string(), z.number(), z.boolean()]) })

/** Changes to a finished file. Each format takes some of these fields, as the guide to revising says. */
export const revisionSchema = z.object({
  edits: z.array(textEdit).max(1000).optional(),
  track: z.boolean().optional(),
  slides: z.array(z.int().min(1)).min(1).max(500).optional(),
  values: z.array(value).max(50_000).optional(),
  sheets: z.string().optional(),
})

export type TextEdit = z.infer<typeof textEdit>
export type FieldValue = z.infer<typeof value>
export type Revision = z.infer<typeof revisionSchema> & {
  /** The user made or changed the file, so changes to it are tracked unless `track` says otherwise. */
  isUsers?: boolean
}
