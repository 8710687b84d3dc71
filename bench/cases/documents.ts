import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { readDocument, renderDocument } from '../../src-main/documents/documents.ts'
import { scannedPdf } from '../../tests/support/scan.ts'
import { type Figure, median, timed } from '../figure.ts'

const ROUNDS = 3
const PAGE_CHARS = 20_000
const PARAGRAPHS_A_PAGE = 10.5
const PARAGRAPH =
  'Demand is strongest where oil boilers are near the end of their life, and buyers choose the installer first. '.repeat(
    3,
  )

const lines = (amount: number, line: (index: number) => string) =>
  Array.from({ length: amount }, (_, index) => line(index)).join('\n')
const pages = (amount: number) => lines(amount * PARAGRAPHS_A_PAGE, (index) => `Note ${index}: ${PARAGRAPH}\n`)
const rows = (amount: number) =>
  `Day,Customer,Region,Units,Sum\n${lines(amount, (index) => `2031-01-${10 + (index % 19)},Customer ${index},North,${index % 97},${index}.25`)}`

export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  try {
    return [
      ...(await measureFormat(folder, 'pdf', '300-page PDF', pages(30), pages(300))),
      ...(await measureFormat(folder, 'xlsx', '100,000-row XLSX', rows(10_000), rows(100_000))),
      ...(await measureFormat(folder, 'csv', '100,000-row CSV', rows(10_000), rows(100_000))),
      ...(await measureScan(folder)),
    ]
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

async function measureScan(folder: string): Promise<Figure[]> {
  async function cpuSeconds(name: string, lines: number): Promise<number> {
    writeFileSync(join(folder, name), scannedPdf(lines))
    const before = process.cpuUsage()
    await readDocument(join(folder, name), name, () => ({ folder }))
    const { user, system } = process.cpuUsage(before)
    return (user + system) / 1e6
  }
  // Starts the engine.
  await cpuSeconds('start.pdf', 5)
  const [first, again] = [await cpuSeconds('scan.pdf', 20), await cpuSeconds('copy.pdf', 20)]
  return [
    { name: 'Scanned page of 240 words: CPU', value: first, unit: 's', atMost: 2.5 },
    { name: 'Scanned page: CPU of a later read over the first', value: again / first, unit: 'x', atMost: 0.1 },
  ]
}

async function measureFormat(
  folder: string,
  extension: string,
  title: string,
  ...sources: string[]
): Promise<Figure[]> {
  const files = sources.map((_, size) => join(folder, `${size}.${extension}`))
  for (const [size, file] of files.entries()) writeFileSync(file, (await renderDocument(file, sources[size]!)).bytes)
  const [small, large] = files as [string, string]
  // Loads the parser.
  await readDocument(small)

  let stall = 0
  let copies = 0
  async function firstRead(file: string): Promise<number> {
    const copy = join(folder, `copy-${copies++}.${extension}`)
    copyFileSync(file, copy)
    const delay = monitorEventLoopDelay({ resolution: 1 })
    delay.enable()
    const time = await timed(() => readDocument(copy), 1)
    // The monitor notices a stall only on its next tick.
    await sleep(5)
    delay.disable()
    stall = Math.max(stall, delay.max / 1e6)
    return time
  }
  const [tenth, whole]: [number[], number[]] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    tenth.push(await firstRead(small))
    whole.push(await firstRead(large))
  }

  // Each parse gives a new object.
  const parses = new Set([await readDocument(large)])
  const { length } = [...parses][0]!.text
  for (let offset = 0; offset < length; offset += PAGE_CHARS) parses.add(await readDocument(large))
  return [
    { name: `${title}: first read`, value: median(whole), unit: 'ms' },
    { name: `${title}: parses to read all of it in pages`, value: parses.size, unit: '', atMost: 1 },
    { name: `${title}: longest main-thread stall`, value: stall, unit: 'ms', atMost: 50 },
    { name: `${title}: time over a tenth of the input`, value: median(whole) / median(tenth), unit: 'x', atMost: 12 },
  ]
}
