import { type Chart, chartHeading, isRound, isSideways, isStacked } from '../../../../contract/chart.ts'
import { textOn } from '../../../../contract/color.ts'
import { MusterError } from '../../../../contract/errors.ts'
import type { Block } from '../../markdown/blocks.ts'
import type { Flow } from '../../markdown/flow.ts'
import { plain } from '../text.ts'
import type { Piece, Scene } from '../types.ts'
import { stack } from './layout.ts'
import { textPiece } from './prose.ts'

const SMALLEST_IN_DIAGRAM = 9

export function chart(chart: Chart, scene: Scene): Piece {
  const { ink } = scene.design.palette
  const { unit, labels, series } = chart
  const bars = labels.length * (isStacked(chart) ? 1 : series.length)
  const size = scene.width / (isSideways(chart) ? 1 : labels.length) < 60 || bars > 12 || scene.size < 16 ? 12 : 14
  const plot: Piece = {
    least: Math.max(scene.size * 11, isSideways(chart) ? Math.min(labels.length * 16 + 30, 300) : 0),
    most: Infinity,
    draw: (stage, box) => stage.chart(chart, box, size),
  }
  // A unit that is a single sign is printed with the values.
  const spans = plain(chartHeading({ ...chart, unit: /^[%\p{Sc}]$/u.test(unit) && !isRound(chart) ? '' : unit }))
  const heading = [{ spans, size: Math.min(scene.size + 1, 15), bold: true, color: ink }]
  return spans.length > 0 ? stack([textPiece(heading, scene, { name: 'Chart heading' }, 0), plot], 10) : plot
}

/** Whole and undistorted, as large as its room allows. */
export function picture({ path, caption }: Extract<Block, { kind: 'picture' }>, scene: Scene): Piece {
  const image = scene.document.pictures.get(path)
  const full = image ? (scene.width * image.height) / image.width : 0
  const words = textPiece(
    [{ spans: plain(caption), size: 12, color: scene.design.palette.muted, align: 'center' }],
    scene,
  )
  const under = caption ? words.least + 6 : 0
  return {
    least: Math.min(full, scene.size * 9) + under,
    most: full + under,
    draw(stage, box) {
      const height = Math.min(full, box.height - under)
      const width = (scene.width * height) / full
      const y = box.y + (box.height - under - height) / 2
      if (image) stage.picture(image, { x: box.x + (box.width - width) / 2, y, width, height }, caption)
      return caption ? words.draw(stage, { ...box, y: y + height + 6, height: words.least }) : undefined
    },
  }
}

/** A flowchart as shapes that the reader can move. */
export function diagram(flow: Flow, { design, size }: Scene): Piece {
  const { strong, tint, paper, ink, muted, second } = design.palette
  const looks = {
    box: { form: 'rect', fill: tint, outline: strong, color: ink },
    round: { form: 'roundRect', adjust: 0.5, fill: strong, color: textOn(strong) },
    decision: { form: 'diamond', fill: paper, outline: second, color: ink },
    label: { form: 'rect', fill: paper, color: muted },
  }
  return {
    least: size * (flow.direction === 'down' ? 14 : 9),
    most: Infinity,
    async draw(stage, room) {
      const { layoutFlow } = await import('../../flow-layout.ts')
      const { width, height, fontSize, boxes, arrows } = await layoutFlow(flow, {
        ...room,
        font: design.font,
        fontSize: 18,
      })
      if (fontSize < SMALLEST_IN_DIAGRAM) {
        const message = `The diagram that starts with "${flow.nodes[0]?.text}" does not fit on its slide.`
        throw new MusterError('invalid', message, 'Give it fewer boxes or shorter labels, or a slide of its own.')
      }
      const moved = ({ x, y }: { x: number; y: number }): { x: number; y: number } => ({
        x: room.x + x + (room.width - width) / 2,
        y: room.y + y + (room.height - height) / 2,
      })
      for (const { points, dashed } of arrows)
        stage.line({ points: points.map(moved), color: muted, weight: 1.5, arrow: true, dashed })
      for (const { shape, lines, ...box } of boxes) {
        const { color, ...look } = looks[shape]
        const text = [
          { spans: plain(lines.join('\n')), size: fontSize, color, bold: shape === 'round', align: 'center' } as const,
        ]
        stage.shape({ name: 'Step', box: { ...box, ...moved(box) }, text, anchor: 'ctr', unwrapped: true, ...look })
      }
    },
  }
}
