import zlib from 'node:zlib'
import type { Canvas } from './canvas.ts'

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')
/** Eight bits for each of red, green, blue and alpha. */
const RGBA = Buffer.from([8, 6, 0, 0, 0])

/** The canvas's own encoder tries every filter on every row. For a page that takes seven times as long, and saves nothing. */
export function toPng(canvas: Canvas): Buffer {
  const { width, height } = canvas
  const [pixels, stride] = [canvas.data(), width * 4]
  // Each row starts with a zero, which stands for no filter.
  const rows = Buffer.alloc((stride + 1) * height)
  for (let row = 0; row < height; row++) pixels.copy(rows, row * (stride + 1) + 1, row * stride, (row + 1) * stride)
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', word(width), word(height), RGBA),
    chunk('IDAT', zlib.deflateSync(rows, { level: 2 })),
    chunk('IEND'),
  ])
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data])
  return Buffer.concat([word(body.length - 4), body, word(zlib.crc32(body))])
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}
