import { sum } from '../text.ts'
import type { Box, Piece } from '../types.ts'

export const GAP = 16

/** One below the other. Spare height goes to the pieces that can use it, and what is then left lies mostly below. */
export function stack(pieces: Piece[], gap = GAP, above = 0): Piece {
  const gaps = gap * Math.max(0, pieces.length - 1)
  const least = sum(pieces.map((piece) => piece.least)) + gaps
  return {
    least,
    most: sum(pieces.map((piece) => piece.most)) + gaps,
    async draw(stage, box) {
      const spare = Math.max(0, box.height - least)
      // A chart can use any height, and gets most of it.
      const wishes = pieces.map((piece) => Math.min(piece.most - piece.least, spare * 4))
      const granted = Math.min(1, spare / (sum(wishes) || 1))
      let y = box.y + (spare - sum(wishes) * granted) * above
      for (const [index, piece] of pieces.entries()) {
        const height = piece.least + (wishes[index] ?? 0) * granted
        await piece.draw(stage, { ...box, y, height })
        y += height + gap
      }
    },
  }
}

/** Side by side, and equally high. `make` gets the width of each. */
export function row(shares: number[], width: number, make: (width: number, index: number) => Piece, gap = GAP): Piece {
  const widths = shares.map((share) => (share / sum(shares)) * (width - gap * (shares.length - 1)))
  const pieces = widths.map(make)
  return {
    least: Math.max(0, ...pieces.map(({ least }) => least)),
    most: Math.max(0, ...pieces.map(({ most }) => most)),
    async draw(stage, box) {
      let { x } = box
      for (const [index, piece] of pieces.entries()) {
        await piece.draw(stage, { ...box, x, width: widths[index] ?? 0 })
        x += (widths[index] ?? 0) + gap
      }
    },
  }
}

/** Cells of one size, `across` to a row. */
export function grid(cells: Piece[], across: number): Piece {
  const rows = Math.ceil(cells.length / across)
  const whole = (height: number): number => rows * (height + GAP) - GAP
  return {
    least: whole(Math.max(...cells.map(({ least }) => least))),
    most: whole(Math.max(...cells.map(({ most }) => most))),
    async draw(stage, box) {
      const [width, height] = [cellWidth(box.width, across), cellWidth(box.height, rows)]
      for (const [index, cell] of cells.entries()) {
        const [x, y] = [box.x + (index % across) * (width + GAP), box.y + Math.floor(index / across) * (height + GAP)]
        await cell.draw(stage, { x, y, width, height })
      }
    },
  }
}

export const cellWidth = (width: number, across: number): number => (width + GAP) / across - GAP

/** As few rows as `most` to a row allows, filled evenly. */
export const evenRows = (count: number, most: number): number => Math.ceil(count / Math.ceil(count / Math.max(1, most)))

export function inset({ x, y, width, height }: Box, across: number, down = across): Box {
  return { x: x + across, y: y + down, width: width - 2 * across, height: height - 2 * down }
}

/** The first `height` of a box, and the rest. */
export function cut(box: Box, height: number): [Box, Box] {
  return [
    { ...box, height },
    { ...box, y: box.y + height, height: box.height - height },
  ]
}
