import { explain } from '../../../contract/errors.ts'
import type { Preview } from '../../../contract/files.ts'
import { clip, count, oneLine } from '../../../contract/format.ts'
import type { CheckResult } from '../../../contract/outputs.ts'
import type { Checks } from '../../../contract/plan-file.ts'
import { renderPages } from '../../../documents/documents.ts'
import { pageNoun } from '../../../documents/render/paged.ts'
import type { DocumentText } from '../../../documents/types.ts'
import { countWords, headings, visibleText } from './markdown.ts'

export function checkOutline(text: string, checks: Checks): CheckResult[] {
  const results: CheckResult[] = []
  if (checks.words) results.push(within(checks.words, countWords(text), 'word'))
  if (checks.headings) {
    const found = headings(text).map(comparable)
    // "Sources" is met by "5. Sources and method", and not by "Resources".
    const has = (wanted: string): boolean => found.some((heading) => asWords(heading).includes(asWords(wanted)))
    results.push(required('headings', checks.headings, has))
  }
  return results
}

/** Counts the pages or slides of the real file. */
export async function checkPages(file: string, path: string, range: [number, number]): Promise<CheckResult> {
  try {
    return within(range, (await renderPages(file, path)).count, pageNoun(path))
  } catch (error) {
    return { ...within(range, 0, pageNoun(path)), passed: false, detail: explain(error) }
  }
}

function within([least, most]: [number, number], amount: number, noun: string): CheckResult {
  const limit = count(most, noun)
  const label = least === most ? `Exactly ${limit}` : `Between ${least.toLocaleString('en-US')} and ${limit}`
  return { kind: 'rule', label, passed: least <= amount && amount <= most, detail: `It has ${count(amount, noun)}.` }
}

export function checkPhrases({ text, parts }: DocumentText, phrases: string[]): CheckResult {
  // On a page, a line may break after a hyphen or between any two Chinese characters.
  const unbroken = (words: string): string => (parts.length > 0 ? words.replaceAll(' ', '') : words)
  const whole = unbroken(comparable(text))
  return required('phrases', phrases, (wanted) => whole.includes(unbroken(wanted)))
}

/** Where there are several sheets, one of them must have all the columns. */
export function checkColumns(preview: Preview, { text, parts }: DocumentText, columns: string[]): CheckResult {
  // A sheet may hold several tables, and the reader takes only one header from it.
  const sheetRows = text
    .split('\n')
    .filter((line) => comparable(line).includes(comparable(columns[0] ?? '')))
    .map((line) => line.replace(/^\d+: /, '').split('|'))
  const headers =
    preview.kind === 'tables'
      ? [...preview.tables.map(({ rows }) => rows[0] ?? []), ...(parts.length > 0 ? sheetRows : [])]
      : markdownHeaders(preview)
  const check = (header: string[]): CheckResult =>
    required('columns', columns, (wanted) => header.map(comparable).includes(wanted))
  return headers.map(check).find(({ passed }) => passed) ?? check(headers[0] ?? [])
}

function markdownHeaders(preview: Preview): string[][] {
  const lines = 'text' in preview ? preview.text.split('\n') : []
  return lines.filter((_, index) => /^\|? *:?-+:? *\|/.test(lines[index + 1] ?? '')).map((line) => line.split('|'))
}

export async function checkSchema(text: string, schema: Record<string, unknown>): Promise<CheckResult> {
  const { Validator } = await import('@cfworker/json-schema')
  let detail: string | null
  try {
    // The validator writes into the schema that it is given.
    const { errors } = new Validator(structuredClone(schema), '2020-12').validate(JSON.parse(text))
    const innermost = errors.at(-1)
    detail = innermost
      ? clip(`At ${innermost.instanceLocation.slice(1) || 'the top level'}: ${innermost.error}`, 500)
      : null
  } catch (error) {
    detail = clip(
      `${error instanceof SyntaxError ? 'It is not valid JSON' : 'The schema cannot be used'}: ${explain(error)}`,
      500,
    )
  }
  return { kind: 'rule', label: 'Matches the JSON schema', passed: detail === null, detail }
}

function required(what: string, wanted: string[], has: (wanted: string) => boolean): CheckResult {
  const missing = wanted.filter((item) => !has(comparable(item)))
  const named = (missing.length > 0 ? missing : wanted).map((item) => `"${item}"`).join(', ')
  const passed = missing.length === 0
  return { kind: 'rule', label: `Has the required ${what}`, passed, detail: passed ? named : `Missing: ${named}.` }
}

function comparable(text: string): string {
  const folded = visibleText(text).normalize('NFKC').toLowerCase()
  return oneLine(folded.replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"'))
}

/** With a space on both sides of each word. In scripts without letter case, each character counts as one. */
function asWords(text: string): string {
  return ` ${(text.match(/\p{Lo}|(?:(?!\p{Lo})[\p{L}\p{M}\p{N}])+/gu) ?? [text]).join(' ')} `
}
