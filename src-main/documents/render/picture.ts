import { imageMeta } from 'image-meta'
import { checkPixels } from '../limits.ts'
import { type Canvas, createCanvas, loadImage } from './canvas.ts'

/** Decodes one frame, upright and on white, at the scale that `scaleFor` picks for its size. */
type Frame = (scaleFor: (width: number, height: number) => number) => Promise<Canvas>
type Source = Canvas | Awaited<ReturnType<typeof loadImage>>

/** The pages of a TIFF file, or the one picture of any other. The bytes tell the format, whatever the name says. */
export async function openPicture(bytes: Buffer): Promise<Frame[]> {
  if (/^(?:II\*\0|MM\0\*)/.test(bytes.toString('latin1', 0, 4))) return tiffFrames(bytes)
  if (/^ftyp(?!avif)/.test(bytes.toString('latin1', 4, 12))) {
    const { default: decode } = await import('heic-decode')
    return [
      frameOf(async () => {
        const { width, height, data } = await decode({ buffer: bytes })
        return fromPixels(width, height, data)
      }),
    ]
  }
  const { width, height } = imageMeta(bytes)
  checkPixels(width * height)
  return [frameOf(() => loadImage(bytes))]
}

async function tiffFrames(bytes: Buffer): Promise<Frame[]> {
  const { default: tiff } = await import('utif2')
  const pages = tiff.decode(bytes).filter((page) => page.t256)
  if (pages.length === 0) throw new Error('The file has no picture.')
  return pages.map((page) => {
    checkPixels(Number(page.t256) * Number(page.t257))
    return frameOf(async () => {
      // A copy, so that the pixels of a long fax are not all kept.
      const decoded = { ...page }
      tiff.decodeImage(bytes, decoded)
      return fromPixels(decoded.width, decoded.height, tiff.toRGBA8(decoded))
    })
  })
}

function fromPixels(width: number, height: number, pixels: ArrayLike<number>): Canvas {
  const canvas = createCanvas(width, height)
  const context = canvas.getContext('2d')
  const image = context.createImageData(width, height)
  image.data.set(pixels)
  context.putImageData(image, 0, 0)
  return canvas
}

function frameOf(decode: () => Promise<Source>): Frame {
  return async (scaleFor) => {
    const source = await decode()
    const scale = scaleFor(source.width, source.height)
    const canvas = createCanvas(Math.ceil(source.width * scale), Math.ceil(source.height * scale))
    const context = canvas.getContext('2d')
    context.fillStyle = 'white'
    context.fillRect(0, 0, canvas.width, canvas.height)
    context.imageSmoothingQuality = 'high'
    context.drawImage(source, 0, 0, canvas.width, canvas.height)
    return canvas
  }
}
