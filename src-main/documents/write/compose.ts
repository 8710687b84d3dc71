import { MusterError } from '../../contract/errors.ts'
import type { LookStyle } from '../../contract/look.ts'
import type { Materials } from '../materials.ts'
import { paperOf, type Theme, themeOf } from './look.ts'
import { everyBlock, type Outline } from './markdown/blocks.ts'
import type { fencedBlock } from './markdown/fences.ts'
import { outline } from './markdown/outline.ts'
import { loadPicture, type Picture } from './pictures.ts'

/** All that a writer needs. */
export interface Composed extends Outline {
  /** The choices behind the theme, for a writer that adds those of a template. */
  style: LookStyle
  theme: Theme
  /** By the path in their block. */
  pictures: Map<string, Picture>
}

/** Reads the Markdown, and joins it with its pictures and the look. The front matter comes before the look. */
export async function compose(
  markdown: string,
  { style, logo, template, files }: Materials,
  /** A workbook brings its own reader of fenced blocks. */
  readFence?: typeof fencedBlock,
): Promise<Composed> {
  const read = outline(markdown, readFence)
  const { accent = style.accent, font = style.font, headingfont, lang } = read.meta
  // A language with a region says where the readers are. American English is written all over the world, so it does not.
  const regional = lang && /-(?!us)/i.test(lang) ? paperOf({ locale: lang, timeZone: '' }) : undefined
  const paper = read.meta.paper ?? style.paper ?? regional
  const fileAt = (path: string): Uint8Array => {
    const bytes = files.get(path)
    if (bytes) return bytes
    throw new MusterError('invalid', `There is no file ${path}.`, "Give its path from the project's folder.")
  }
  const pictures = new Map<string, Picture>()
  for (const block of everyBlock(read.blocks)) {
    if (block.kind === 'picture' && !pictures.has(block.path))
      pictures.set(block.path, await loadPicture(fileAt(block.path), block.path))
  }
  const ownLogo = read.meta.logo ? { name: read.meta.logo, bytes: fileAt(read.meta.logo) } : logo
  const chosen = { ...style, accent, font, paper, headingFont: headingfont ?? style.headingFont }
  const theme: Theme = {
    ...themeOf(chosen),
    logo: ownLogo && (await loadPicture(ownLogo.bytes, ownLogo.name)),
    template: read.meta.template ? fileAt(read.meta.template) : template,
  }
  return { ...read, style: chosen, theme, pictures }
}
