import { z } from 'zod'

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
