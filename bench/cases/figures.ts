import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { CheckedFigure } from '../../src-main/contract/outputs.ts'
import { type Engine, openEngine } from '../../src-main/engine.ts'
import { modelEnv, startModelServer, useTool } from '../../tests/support/model-server.ts'
import { seededRandom } from '../../tests/support/plans.ts'
import type { Figure } from '../figure.ts'

// Plants wrong figures in cited reports, one at a time, and counts what the figure check finds.
// `BENCH_HOMES` names data folders whose outputs are used in place of the fixtures, and `BENCH_LIST=1` lists each error.
// Real reports cite few of their figures one by one, so there every line is planted in, and not only the cited ones.

const REPORTS = join(import.meta.dirname, '../fixtures/reports')
const homes = process.env.BENCH_HOMES?.split(delimiter)
const ROUNDS = homes ? 1 : 3
const random = seededRandom(Number(process.env.MUSTER_TEST_SEED ?? 1))
const tally = { right: 0, listed: 0, sentBack: 0, planted: 0, found: 0, mismatched: 0 }

/** It shares no code with the check, so a figure that the check overlooks counts against it. */
const AMOUNT = /(?<![\w.,^§]|(?:clause|section|year|§|pp?\.) )(?!(?:19|20)\d\d\b|\d+\. |95% CI)\d+(?:[.,]\d+)*/gi
const MARKUP = /^---\n[^]*?\n---\n|```[^]*?```|\{[^{}\n]*\}/g
const CITATION = /\[\^[^\]]+\]|[\w-]+\.(?:txt|csv|pdf|docx|xlsx)[^"|]*"[^"]*"/g

/** The slips that a writer makes: another digit, two digits swapped, a digit too many, or one too few. */
function slip(number: string): string {
  const places = [...number.matchAll(/\d/g)].map(({ index }) => index).slice(0, 3)
  const at = places[Math.floor(random() * places.length)]!
  const [head, digit, tail] = [number.slice(0, at), number[at]!, number.slice(at + 1)]
  const other = String(1 + Math.floor(random() * 9))
  const slips = [head + other + tail, head + other + tail, head + tail.replace(/^\d?/, `$&${digit}`), other + number]
  const wrong = [...slips, number.slice(1)][Math.floor(random() * 5)]!
  const isWellFormed = /^(?:0(?=[.,])|[1-9]\d{0,2})(?:[.,]\d+)*$|^[1-9]\d*$/.test(wrong)
  return wrong !== number && isWellFormed && !/^0,\d{3}/.test(wrong)
    ? wrong
    : slip(number.replace(/^\d{4,}(?=[.,])|^0(?=\d)/, '1'))
}

function* plantings(text: string): Generator<{ text: string; right: string; wrong: string; line: string }> {
  const prose = text.replaceAll(MARKUP, (markup) => markup.replaceAll(/./g, ' '))
  for (const { 0: line, index: start } of prose.matchAll(/^(?!\[\^|Sources?:).+/gm)) {
    const blanked = line.replaceAll(CITATION, ({ length }) => ' '.repeat(length))
    for (const { 0: right, index } of blanked === line && !homes ? [] : blanked.matchAll(AMOUNT)) {
      for (let round = 0; round < ROUNDS; round++) {
        const [wrong, at] = [slip(right), start + index]
        const around = line.slice(Math.max(0, index - 30), index + 30)
        yield { text: text.slice(0, at) + wrong + text.slice(at + right.length), right, wrong, line: around }
      }
    }
  }
}

async function tryOutputs({ call }: Engine): Promise<void> {
  const list = (line: string): unknown => process.env.BENCH_LIST && console.log(`    ${line}`)
  const flagged = (figures: CheckedFigure[]): CheckedFigure[] =>
    figures.filter(({ verdict }) => verdict === 'mismatch' || verdict === 'unsourced')
  for (const { id: projectId } of await call('projects.list', {})) {
    for (const { path } of await call('outputs.list', { projectId })) {
      const right = await call('outputs.figures', { projectId, path })
      const text = right.length > 0 && (await call('files.text', { projectId, path }))
      if (!text) continue
      tally.right += right.length
      for (const { figure, verdict, sentence, instead } of flagged(right)) {
        tally[verdict === 'mismatch' ? 'sentBack' : 'listed']++
        list(`${path}: ${verdict}: ${figure} in "${sentence}" ${instead ?? ''}`)
      }
      for (const planted of plantings(text)) {
        const figures = await call('outputs.figures', { projectId, path, text: planted.text })
        const isIt = ({ figure }: CheckedFigure): boolean => figure.match(/\d+(?:[.,]\d+)*/)?.[0] === planted.wrong
        const hits = flagged(figures).filter(isIt)
        const isFound = hits.length > flagged(right).filter(isIt).length
        tally.planted++
        tally.found += Number(isFound)
        tally.mismatched += Number(isFound && hits.some(({ verdict }) => verdict === 'mismatch'))
        if (!isFound) list(`${path}: missed ${planted.wrong} for ${planted.right} in "${planted.line}"`)
      }
    }
  }
}

/** Has a scripted model hand in each report, after a calculation that prints the report's results. */
async function tryFixtures(): Promise<void> {
  const read = (name: string, file: string): string | false =>
    existsSync(join(REPORTS, name, file)) && readFileSync(join(REPORTS, name, file), 'utf8')
  const server = await startModelServer(({ task = '', turn }) => {
    const results = turn === 0 && read(task, 'calculation-1.txt')
    return results ? useTool('run_js', { code: JSON.stringify(results) }) : read(task, 'report.md') || ''
  })
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'))
  const engine = await openEngine({ home, runs: 'all', env: { MUSTER_KEYS: 'file', ...modelEnv(server.url) } })
  try {
    for (const name of readdirSync(REPORTS)) {
      const sources = readdirSync(join(REPORTS, name)).filter((file) => !/^(?:report|calculation-1|brief)\./.test(file))
      const tasks = [{ key: name, instructions: 'Write the report.', output: `${name}.md` }]
      const { id } = await engine.call('projects.create', {
        plan: { title: name, brief: read(name, 'brief.txt') || undefined, tasks },
        attachments: sources.map((file) => join(REPORTS, name, file)),
        start: true,
        review: false,
      })
      await engine.idle(id)
    }
    await tryOutputs(engine)
  } finally {
    await engine.close()
    await server.close()
    rmSync(home, { recursive: true })
  }
}

export async function measure(): Promise<Figure[]> {
  for (const home of homes ?? []) {
    const engine = await openEngine({ home, runs: 'none', env: { MUSTER_KEYS: 'file' } })
    await tryOutputs(engine).finally(() => engine.close())
  }
  if (!homes) await tryFixtures()
  const { right, listed, sentBack, planted, found, mismatched } = tally
  const share = (name: string, part: number, whole: number): Figure => ({
    name,
    value: (100 * part) / whole,
    unit: '%',
  })
  return [
    { ...share(`Of ${planted} planted wrong figures, found`, found, planted), atLeast: 90 },
    share('  as a mismatch, which goes back to the task', mismatched, planted),
    { ...share(`Of ${right} right figures, flagged`, listed + sentBack, right), atMost: 5 },
    share('  as a mismatch', sentBack, right),
  ]
}
