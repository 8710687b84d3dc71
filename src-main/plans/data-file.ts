import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser'
import { type DocumentOptions, type ParseOptions, parse as parseYaml, type ToJSOptions, YAMLParseError } from 'yaml'
import { explain, MusterError } from '../contract/errors.ts'

/** JSON, with comments and trailing commas, for `.json` and `.jsonc`; YAML otherwise. Errors name file and line. */
export function parseData(
  source: string,
  fileName: string,
  options: ParseOptions & DocumentOptions & ToJSOptions = {},
): unknown {
  const text = source.replace(/^\uFEFF/, '')
  const broken = (offset: number, cause: string): MusterError =>
    new MusterError('invalid', `${fileName}, line ${text.slice(0, offset).split('\n').length}: ${cause}.`)
  try {
    if (!/\.jsonc?$/i.test(fileName)) {
      return parseYaml(text, { merge: true, prettyErrors: false, logLevel: 'error', maxAliasCount: 10_000, ...options })
    }
    const errors: ParseError[] = []
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true })
    const [first] = errors
    if (!first) return value
    const cause = printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, ' $&')
    throw broken(first.offset, cause.toLowerCase())
  } catch (error) {
    if (error instanceof MusterError) throw error
    if (error instanceof YAMLParseError) throw broken(error.pos[0], error.message)
    if (error instanceof RangeError) throw new MusterError('limit', `${fileName} is nested too deeply.`)
    throw new MusterError('invalid', `${fileName}: ${explain(error)}.`)
  }
}
