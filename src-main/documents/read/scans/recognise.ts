import { createHash } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { Line, Page, Worker } from 'tesseract.js'
import writeAtomically from 'write-file-atomic'
import { MusterError } from '../../../contract/errors.ts'
import type { Reading, Recognised, Recognition } from '../../types.ts'
import { runsRightToLeft } from '../pdf/direction.ts'
import { byBaseline, layOut } from '../pdf/layout.ts'
import type { Stretch } from '../pdf/lines.ts'
import { asPgm, eraseRules, type Grey, toGrey, turned } from './grey.ts'

/** Confidences, out of 100. A page below the first is tried turned, and one below the second is not believed. */
const UPRIGHT = 70
const LEGIBLE = 55
const SURE_WORD = 60
/** The texture of a photo gives a few stray words too. */
const SOME_WORDS = 8

const ENGLISH = join(dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng')), '4.0.0_best_int')

let engine: { codes: string; worker: Promise<Worker> } | undefined

/** Recognises each page once: what was found is kept in `folder` under the file's hash. */
export function createRecogniser(
  { folder, languages }: Recognition,
  report: (done: number, total: number) => void,
): Reading['recognise'] {
  return async (bytes, pages, draw) => {
    const hash = createHash('sha256')
      .update(bytes)
      .update(languages?.codes.join() ?? '')
      .digest('hex')
    const found = new Map<number, Recognised>()
    let isReported = false
    try {
      for (const [done, page] of pages.entries()) {
        const file = folder && join(folder, `${hash}-${page}.json`)
        let result = file
          ? await readFile(file, 'utf8')
              .then((json): Recognised => JSON.parse(json))
              .catch(() => undefined)
          : undefined
        if (!result) {
          isReported = true
          report(done, pages.length)
          result = await recognise(await workerFor(languages), await toGrey(await draw(page)))
          if (file) await mkdir(folder, { recursive: true }).then(() => writeAtomically(file, JSON.stringify(result)))
        }
        found.set(page, result)
      }
    } finally {
      if (isReported) report(pages.length, pages.length)
    }
    return found
  }
}

function workerFor(languages: Recognition['languages']): Promise<Worker> {
  const codes = [...(languages?.codes ?? []), 'eng'].join('+')
  if (engine?.codes !== codes) {
    void engine?.worker.then((worker) => worker.terminate())
    engine = { codes, worker: startWorker(codes, languages?.folder ?? ENGLISH) }
  }
  return engine.worker
}

async function startWorker(codes: string, cachePath: string): Promise<Worker> {
  const { createWorker, OEM, PSM } = await import('tesseract.js')
  // The engine takes added languages from its cache. Without `langPath` it would download English.
  const options = { langPath: ENGLISH, cachePath, cacheMethod: 'readOnly' }
  // A start that fails is reported only to the handler.
  const worker = await new Promise<Worker>((resolve, reject) => {
    const errorHandler = (): void => {
      engine = undefined
      reject(
        new MusterError(
          'unavailable',
          'Text recognition could not start.',
          'Remove its added languages, and add them again.',
        ),
      )
    }
    createWorker(codes, OEM.LSTM_ONLY, { ...options, errorHandler }).then(resolve, reject)
  })
  // The default mode takes a page for one block, and drops ruled tables.
  await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO, debug_file: '/dev/null' })
  return worker
}

async function recognise(worker: Worker, picture: Grey): Promise<Recognised> {
  eraseRules(picture)
  const read = async (image: Grey): Promise<Page> =>
    (await worker.recognize(asPgm(image), { rotateAuto: true }, { text: false, blocks: true })).data
  const linesOf = ({ blocks }: Page): Line[][] =>
    (blocks ?? []).map(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines))
  const isLevel = (page: Page): boolean => {
    const lines = linesOf(page).flat()
    return lines.filter(({ bbox }) => bbox.x1 - bbox.x0 > bbox.y1 - bbox.y0).length >= lines.length / 2
  }
  const score = (page: Page): number => (isLevel(page) ? page.confidence : 0)

  let best = await read(picture)
  const hasWriting =
    linesOf(best)
      .flat()
      .flatMap(({ words }) => words)
      .filter(({ text }) => text.trim()).length >= SOME_WORDS
  for (let [quarters, image] = [1, picture]; quarters < 4; quarters++) {
    if (!hasWriting || score(best) >= UPRIGHT) break
    const page = await read((image = turned(image)))
    if (score(page) > score(best)) best = page
  }
  if (best.confidence < LEGIBLE) return { text: '', isIllegible: hasWriting }
  const blocks = linesOf(best).map((lines) => lines.flatMap(stretchesOf))
  // The columns of a table come as blocks of their own, so only those of an article keep the engine's order.
  const stretches = hasColumnsOfProse(blocks)
    ? blocks.flat()
    : byBaseline(blocks.flat()).flatMap((row) => row.flat().sort((a, b) => a.left - b.left))
  return { text: layOut(stretches, []), isIllegible: false }
}

function stretchesOf({ words, baseline, rowAttributes }: Line): Stretch[] {
  const stretches: Stretch[] = []
  const size = rowAttributes.rowHeight
  for (const { text, confidence, bbox } of words) {
    // A table's rules are read as bars and brackets.
    const word = text.replaceAll(/^[|_]+|[|_]+$/g, '')
    if (!word.trim() || (confidence < SURE_WORD && /^[^\p{L}\p{N}]+$/u.test(word))) continue
    const shown = confidence < SURE_WORD && /\d/.test(word) ? `${word} (?)` : word
    const last = stretches.at(-1)
    if (last && Math.max(bbox.x0 - last.right, last.left - bbox.x1) < 1.5 * size) {
      Object.assign(last, {
        text: `${last.text} ${shown}`,
        left: Math.min(last.left, bbox.x0),
        right: Math.max(last.right, bbox.x1),
      })
    } else {
      const y = (baseline.y0 + baseline.y1) / 2
      stretches.push({
        text: shown,
        left: bbox.x0,
        right: bbox.x1,
        y,
        size,
        isRightToLeft: runsRightToLeft([{ text }]),
      })
    }
  }
  return stretches
}

function hasColumnsOfProse(blocks: Stretch[][]): boolean {
  const prose = blocks.filter(
    (lines) => lines.length > 3 && lines.filter(({ text }) => text.length > 25).length > lines.length / 2,
  )
  const isBeside = (a: Stretch, b: Stretch): boolean => a.right < b.left && Math.abs(a.y - b.y) < a.size
  return prose.some((one) => prose.some((other) => one !== other && one.some((a) => other.some((b) => isBeside(a, b)))))
}
