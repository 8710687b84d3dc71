import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser'
import {
  type DocumentOptions,
  isScalar,
  parseDocument,
  type ParseOptions,
  type ToJSOptions,
  visit,
  type visitor,
} from 'yaml'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'

interface YamlOptions extends ParseOptions, DocumentOptions, ToJSOptions {
  /** Numbers that would read back otherwise, such as `3.10` and `007`, stay text. Those of a JSON schema do not. */
  keepSpelling?: boolean
}

const SPELLING: visitor = {
  Pair: (_, { key }) => (isScalar(key) && key.value === 'schema' ? visit.SKIP : undefined),
  Scalar(_, node) {
    if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source
  },
}

/** JSON, with comments and trailing commas, for `.json` and `.jsonc`; YAML otherwise. Errors name file and line. */
export function parseData(source: string, fileName: string, { keepSpelling, ...options }: YamlOptions = {}): unknown {
  const text = source.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
  function broken(offset: number, cause: string): MusterError {
    const number = text.slice(0, offset).split('\n').length
    const line = text.split('\n', number).at(-1)?.replaceAll('\u00A0', '<no-break space>').trim()
    return new MusterError(
      'invalid',
      `${fileName}, line ${number}: ${cause}.`,
      line ? `The line is: ${clip(line, 100)}` : undefined,
    )
  }
  try {
    if (!/\.jsonc?$/i.test(fileName)) {
      const document = parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'error', ...options })
      const [error] = document.errors
      if (error)
        throw broken(error.pos[0], error.code === 'MULTIPLE_DOCS' ? 'a second document starts here' : error.message)
      if (keepSpelling) visit(document, SPELLING)
      return document.toJS({ maxAliasCount: 10_000, ...options })
    }
    const errors: ParseError[] = []
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true })
    const [first] = errors
    if (!first) return value
    const cause = printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, ' $&')
    throw broken(first.offset, cause.toLowerCase())
  } catch (error) {
    if (error instanceof MusterError) throw error
    if (error instanceof RangeError) throw new MusterError('limit', `${fileName} is nested too deeply.`)
    throw new MusterError('invalid', `${fileName}: ${explain(error)}.`)
  }
}
