import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import type { Fitted, PictureSource } from '../types.ts'
import { createCanvas } from './canvas.ts'
import { openPicture } from './picture.ts'

/** Providers shrink a longer picture themselves. */
const LONGEST_SIDE = 1568
/** Some models refuse a picture that is thinner than one of their patches. */
const SHORTEST_SIDE = 32
/** Text and charts stay below this as a PNG, which keeps them sharp. A photo does not. */
const LARGEST_PNG = 300_000
const WHOLE = { left: 0, top: 0, right: 100, bottom: 100 }

/** Draws a picture anew, upright and with at most `pixels`. That also leaves behind where a photo was taken. */
export async function fitPicture(
  { label, bytes, frame = 1, zoom = WHOLE }: PictureSource,
  pixels: number,
): Promise<Fitted> {
  const frames = await openPicture(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  const [across, down] = [(zoom.right - zoom.left) / 100, (zoom.bottom - zoom.top) / 100]
  const whole = await frames[frame - 1]?.((fullWidth, fullHeight) => {
    const [width, height] = [fullWidth * across, fullHeight * down]
    return Math.min(1, LONGEST_SIDE / Math.max(width, height), Math.sqrt(pixels / (width * height)))
  })
  if (!whole) throw new MusterError('invalid', `There is no ${label}: the file has ${count(frames.length, 'page')}.`)
  const side = (length: number): number => Math.min(LONGEST_SIDE, Math.max(SHORTEST_SIDE, Math.floor(length)))
  const [width, height] = [side(whole.width * across), side(whole.height * down)]
  const canvas = createCanvas(width, height)
  const context = canvas.getContext('2d')
  context.fillStyle = 'white'
  context.fillRect(0, 0, width, height)
  context.drawImage(whole, -Math.round((whole.width * zoom.left) / 100), -Math.round((whole.height * zoom.top) / 100))
  const png = await canvas.encode('png')
  if (png.length <= LARGEST_PNG) return { bytes: png, format: 'png', width, height }
  return { bytes: await canvas.encode('jpeg', 85), format: 'jpeg', width, height }
}
