import { createCanvas, loadImage } from '../../render/canvas.ts'

/** One byte a pixel, row by row. */
export interface Grey {
  pixels: Uint8Array
  width: number
  height: number
}

/** In pixels at about 200 dots per inch. No letter is as large as a grid, and none has strokes this long and thin. */
const SMALLEST_GRID = 150
const SHORTEST_RULE = 18
const THICKEST_RULE = 8
/** A rule has a pale edge. */
const EDGE = 2

export async function toGrey(picture: Uint8Array): Promise<Grey> {
  const image = await loadImage(picture)
  const { width, height } = image
  const context = createCanvas(width, height).getContext('2d')
  context.drawImage(image, 0, 0)
  const { data } = context.getImageData(0, 0, width, height)
  const pixels = new Uint8Array(width * height)
  for (let at = 0; at < pixels.length; at++)
    pixels[at] = ((data[4 * at] ?? 0) + 2 * (data[4 * at + 1] ?? 0) + (data[4 * at + 2] ?? 0)) >> 2
  return { pixels, width, height }
}

/** A quarter turn clockwise. */
export function turned({ pixels, width, height }: Grey): Grey {
  const turn = pixels.map((_, at) => pixels[(height - 1 - (at % height)) * width + Math.floor(at / height)] ?? 0)
  return { pixels: turn, width: height, height: width }
}

/** A file that costs nothing to write or to decode. */
export const asPgm = ({ pixels, width, height }: Grey): Buffer =>
  Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels])

/** Rubs out the lines of tables. The engine takes a skewed grid for a picture, and drops the figures in it unsaid. */
export function eraseRules({ pixels, width }: Grey): void {
  // A callback for each of four million pixels would take longer than all the rest.
  const sample = Uint8Array.from({ length: Math.ceil(pixels.length / 101) }, (_, at) => pixels[at * 101] ?? 0).sort()
  const paper = sample[sample.length >> 1] ?? 255
  const ink = new Uint8Array(pixels.length)
  for (let at = 0; at < ink.length; at++) if ((pixels[at] ?? paper) < paper * 0.75) ink[at] = 1
  const [across, down] = [runLengths(ink, 1), runLengths(ink, width)]
  const neighbours = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1]
  for (let start = ink.indexOf(1); start !== -1; start = ink.indexOf(1, start)) {
    const shape = [start]
    ink[start] = 0
    let [left, right, last] = [width, 0, start]
    for (const at of shape) {
      left = Math.min(left, at % width)
      right = Math.max(right, at % width)
      last = Math.max(last, at)
      for (const step of neighbours) {
        if (!ink[at + step]) continue
        ink[at + step] = 0
        shape.push(at + step)
      }
    }
    if (Math.max(right - left, (last - start) / width) < SMALLEST_GRID) continue
    for (const at of shape) {
      const [wide = 0, tall = 0] = [across[at], down[at]]
      if (Math.max(wide, tall) < SHORTEST_RULE || Math.min(wide, tall) > THICKEST_RULE) continue
      for (let row = at - EDGE * width; row <= at + EDGE * width; row += width)
        if (row >= EDGE) pixels.fill(paper, row - EDGE, row + EDGE + 1)
    }
  }
}

/** For each pixel of ink, the length of the run that it lies in, where `step` leads to the run's next pixel. */
function runLengths(ink: Uint8Array, step: number): Uint16Array {
  const lengths = new Uint16Array(ink.length)
  for (let at = 0; at < ink.length; at++) if (ink[at]) lengths[at] = 1 + (at < step ? 0 : (lengths[at - step] ?? 0))
  for (let at = ink.length - step - 1; at >= 0; at--)
    if (ink[at] && ink[at + step]) lengths[at] = lengths[at + step] ?? 0
  return lengths
}
