import { textOn } from '../../../../contract/color.ts'
import { heightOf, plain } from '../text.ts'
import type { Paragraph, Piece, Scene } from '../types.ts'
import { type Nested, panel } from './cards.ts'
import { cellWidth, cut, grid } from './layout.ts'
import { type Led, splitLead } from './prose.ts'

const POINT = 14

/** Arrows that point from each step to the next, with what happens in it below. */
export function steps(items: Led[], scene: Scene, nested: Nested): Piece {
  const { design, size } = scene
  const { strong } = design.palette
  const width = cellWidth(scene.width, items.length)
  const names = items.map(({ lead }): Paragraph[] => [
    { spans: lead, size: Math.min(size, width / 7.5), bold: true, color: textOn(strong), align: 'center' },
  ])
  const arrow =
    Math.max(32, ...names.map((text) => heightOf(text, width - POINT - 16, design))) + (scene.alone ? 30 : 16)
  const numberHeight = scene.alone ? 44 : 0
  const cells = items.map(({ rest }, index): Piece => {
    const body = rest.length > 0 ? panel(rest, { ...scene, width, size: Math.max(11, size - 2) }, nested) : undefined
    const least = numberHeight + arrow + (body ? 8 : 0)
    return {
      least: least + (body?.least ?? 0),
      most: least + (body ? body.most + (scene.alone ? 24 : 8) : 0),
      draw(stage, box) {
        const [above, under] = cut(box, numberHeight)
        const [top, below] = cut(under, arrow)
        const number = {
          spans: plain(String(index + 1).padStart(2, '0')),
          size: 28,
          bold: true,
          heading: true,
          color: strong,
        }
        if (numberHeight > 0) stage.shape({ name: 'Number', box: above, text: [number], padding: [2, 0] })
        const reach = { ...top, width: top.width + (index < items.length - 1 ? POINT + 8 : 0) }
        const form = index === 0 ? 'homePlate' : 'chevron'
        stage.shape({
          name: 'Step',
          box: reach,
          form,
          adjust: POINT / Math.min(arrow, reach.width),
          fill: strong,
          text: names[index],
          padding: [4, 0],
          anchor: 'ctr',
        })
        return body?.draw(stage, cut(below, 8)[1])
      },
    }
  })
  return grid(cells, items.length)
}

/** Dates above a line, and below it what happens then. */
export function timeline(items: Led[], scene: Scene, nested: Nested): Piece {
  const { design, size } = scene
  const { strong, second, rule } = design.palette
  const width = cellWidth(scene.width, items.length)
  const dates = items.map(({ lead }): Paragraph[] => [
    { spans: lead, size: size + 3, bold: true, heading: true, color: strong },
  ])
  const dateHeight = Math.max(...dates.map((text) => heightOf(text, width, design)))
  const [dot, axis] = [16, 48]
  const cells = items.map(({ rest }, index): Piece => {
    const { lead, rest: detail } = splitLead(rest)
    const blocks = lead.length > 0 ? [{ kind: 'heading', level: 3, spans: lead } as const, ...detail] : rest
    const body = panel(blocks, { ...scene, width, size: Math.max(11, size - 2) }, nested)
    return {
      least: dateHeight + axis + body.least,
      most: dateHeight + axis + body.most + (scene.alone ? 24 : 8),
      draw(stage, box) {
        const [top, under] = cut(box, dateHeight)
        const [x, y] = [box.x + dot / 2, under.y + 18]
        if (index === 0)
          stage.line({
            points: [
              { x, y },
              { x: box.x + scene.width, y },
            ],
            color: strong,
            weight: 2.25,
            arrow: true,
          })
        stage.line({
          points: [
            { x, y },
            { x, y: under.y + axis },
          ],
          color: rule,
          weight: 1.5,
        })
        const fill = index === items.length - 1 ? second : strong
        stage.shape({
          name: 'Milestone',
          box: { x: box.x, y: y - dot / 2, width: dot, height: dot },
          form: 'ellipse',
          fill,
        })
        stage.shape({ name: 'Date', box: top, text: dates[index], anchor: 'b' })
        return body.draw(stage, cut(under, axis)[1])
      },
    }
  })
  return grid(cells, items.length)
}
