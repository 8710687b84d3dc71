import { z } from 'zod'
import { id, method } from './method.ts'

export const PAPERS = ['a4', 'letter', 'a5', 'a3', 'legal'] as const
export type Paper = (typeof PAPERS)[number]

export const color = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^#?(?:[\da-f]{3}){1,2}$/, 'a colour is written like #1b3563')
  .transform((value) => `#${value.replace('#', '').replace(/^(.)(.)(.)$/, '$1$1$2$2$3$3')}`)
export const fontName = z
  .string()
  .trim()
  .regex(/^[\p{L}\d][\p{L}\d .+-]{0,62}$/u, 'a font is named like Georgia')

export interface LookStyle {
  accent?: string
  /** For the second series of a chart, and for highlights. */
  secondary?: string
  font?: string
  headingFont?: string
  paper?: Paper
}

export const LOOK_FILES = ['logo', 'wordTemplate', 'slidesTemplate'] as const
export type LookFile = (typeof LOOK_FILES)[number]

/** What was chosen, with the name of each file. */
export type Look = LookStyle & Partial<Record<LookFile, string>>

export const LOOK_LABELS: Record<keyof Look, string> = {
  accent: 'Main colour',
  secondary: 'Second colour',
  font: 'Font',
  headingFont: 'Heading font',
  paper: 'Paper',
  logo: 'Logo',
  wordTemplate: 'Word template',
  slidesTemplate: 'Slides template',
}

const path = z.string().min(1).max(4000).nullish()
const lookChange = z.object({
  accent: color.nullish(),
  secondary: color.nullish(),
  font: fontName.nullish(),
  headingFont: fontName.nullish(),
  paper: z.enum(PAPERS).nullish(),
  logo: path,
  wordTemplate: path,
  slidesTemplate: path,
})
export type LookChange = z.infer<typeof lookChange>

/** Without a project, these concern the user's own look. A project's choices come before it, one by one. */
const owner = { projectId: id.optional() }

export const lookMethods = {
  'look.get': method(owner).returns<Look>(),
  /** Null clears a choice. A file is given by its path, and is copied. */
  'look.update': method({ ...owner, ...lookChange.shape }).returns<Look>(),
  /** A sample page or slide, as a PNG data URL. */
  'look.preview': method({ ...owner, format: z.enum(['docx', 'pptx']) }).returns<string>(),
}
