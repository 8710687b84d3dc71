import { MusterError } from '../../contract/errors.ts'

/** About 300 dots to the inch across a page. */
const LONGEST_SIDE = 2400

/** In a format that every program shows. The sizes are in pixels. */
export interface Picture {
  bytes: Uint8Array
  type: 'png' | 'jpeg'
  width: number
  height: number
}

/** Draws the picture anew, which turns a photo upright and leaves out where and when it was taken. */
export async function loadPicture(bytes: Uint8Array, name: string, longestSide = LONGEST_SIDE): Promise<Picture> {
  const { createCanvas, loadImage } = await import('@napi-rs/canvas')
  const image = await loadImage(Buffer.from(bytes)).catch(() => undefined)
  if (!image?.width || !image.height)
    throw new MusterError('invalid', `${name} is not a picture that can be shown.`, 'Use PNG, JPEG, WebP, GIF or SVG.')
  const fit = longestSide / Math.max(image.width, image.height)
  const isDrawing = /\.svg$/i.test(name)
  const scale = isDrawing ? fit : Math.min(1, fit)
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)]
  if (isDrawing) Object.assign(image, { width, height })
  const canvas = createCanvas(width, height)
  const context = canvas.getContext('2d')
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, 0, 0, width, height)
  return bytes[0] === 0xff
    ? { bytes: await canvas.encode('jpeg', 90), type: 'jpeg', width, height }
    : { bytes: await canvas.encode('png'), type: 'png', width, height }
}
