import type { Theme } from '../look.ts'
import { type Element, everyElement } from '../pages/elements.ts'
import { fontsFor } from '../pages/fonts.ts'
import type { Layout } from '../pages/layout.ts'
import { flowSvg } from '../pages/svg.ts'
import { loadPicture } from '../pictures.ts'
import type { Part } from './part.ts'

const PIXELS_A_POINT = 4

/**
 * Pictures of the equations and diagrams, which the file holds beside the editable ones. LibreOffice shows no equation
 * without its Math module, and its older versions lose the text in grouped shapes.
 */
export async function drawFallbacks({ sections, styles }: Layout, theme: Theme): Promise<Part['fallbacks']> {
  const fallbacks: Part['fallbacks'] = new Map()
  async function add(element: Element, description: string, svg: string): Promise<void> {
    const [width = 1, height = 1] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? []
    const picture = await loadPicture(Buffer.from(svg), 'drawing.svg', PIXELS_A_POINT * Math.max(width, height))
    fallbacks.set(element, { kind: 'picture', picture, width, height, description })
  }
  for (const element of everyElement(sections.flatMap(({ elements }) => elements))) {
    if (element.kind === 'flow') {
      const { layout, description } = element
      await add(element, description, flowSvg(layout, theme, fontsFor(theme.font, description)))
    } else if (element.kind === 'math') {
      const { equationSvg } = await import('../typst/compile.ts')
      await add(element, element.tex, equationSvg(element.tex, styles.Normal.size, theme.ink))
    }
  }
  return fallbacks
}
