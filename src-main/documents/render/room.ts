import { createCanvas, loadImage } from './canvas.ts'
import { drawPages } from './pages.ts'

/** Past this, how full each page is says little to the author. */
const MOST_PAGES = 12
const WIDTH = 200
/** The part of a page's height that lies between the usual margins. */
const TEXT = { from: 0.07, to: 0.92 }

/** For each page of a short document, its tallest empty band as a percentage of the text's height, to the nearest 5. */
export async function roomLeft(bytes: Uint8Array, name: string, count: number): Promise<number[] | undefined> {
  if (count > MOST_PAGES) return undefined
  const pages = Array.from({ length: count }, (_, at) => at + 1)
  const { pictures } = await drawPages(bytes, name, { pages, width: WIDTH })
  return Promise.all(pictures.map(({ png }) => emptyBand(png)))
}

async function emptyBand(png: Uint8Array): Promise<number> {
  const image = await loadImage(png)
  const { width, height } = image
  const canvas = createCanvas(width, height)
  canvas.getContext('2d').drawImage(image, 0, 0)
  const pixels = canvas.data()
  const [from, to] = [Math.round(height * TEXT.from), Math.round(height * TEXT.to)]
  let [band, tallest] = [0, 0]
  for (let row = from; row < to; row++) {
    band = pixels.subarray(row * width * 4, (row + 1) * width * 4).every((value) => value > 250) ? band + 1 : 0
    tallest = Math.max(tallest, band)
  }
  return Math.round((20 * tallest) / (to - from)) * 5
}
