import { findNodeAtLocation, parseTree } from 'jsonc-parser'
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml'
import { MusterError, toErrorShape } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import { BRIEF_LIMIT } from '../../contract/projects.ts'
import { isRecord } from '../../contract/records.ts'
import { parseData } from '../../plans/delivery/data-file.ts'
import type { SourceFile } from '../import/drop.ts'

type Path = (string | number)[]

const CORRECT_IT = 'Correct the file, then try again.'

export function fileError(file: SourceFile, line: number, cause: string): MusterError {
  return new MusterError('invalid', `${file.name}, line ${line}: ${cause}`, CORRECT_IT)
}

/** Python's YAML readers take the last of two equal keys. */
const YAML_OPTIONS = { uniqueKeys: false, maxAliasCount: 200 }
const MOST_INDENT = 16

const BLOCK_TEXT = String.raw`[|>].*(?:\n(?:\1 .*| *$))*`
const DELIMITED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'|\[[^[\]]*\]`
/** A key with a block text, which is passed over, or with a value in quotes or brackets. */
const VALUE = new RegExp(String.raw`^( *)((?:- +)?[\w-]+: +)(?:${BLOCK_TEXT}|(${DELIMITED})(?= *(?:#.*)?$))`, 'gm')

/** Python's readers let a value in quotes or brackets go on at any indentation. Indenting changes neither it nor a line's number. */
function asStrictYaml(text: string): string {
  return text.replace(VALUE, (whole, indent: string, key: string, value?: string) =>
    value
      ? indent + key + value.replaceAll('\n', `\n${' '.repeat(Math.min(indent.length + key.length, MOST_INDENT))}`)
      : whole,
  )
}

const isJson = (name: string): boolean => /\.jsonc?$/i.test(name)

/** What copying from a page or a chat leaves in a file, and a parser's message does not name. */
const SLIPS: [sign: RegExp, next: string][] = [
  [/^\s*```/, 'Remove the first and the last line, which are a Markdown code fence.'],
  [/(^ *|:)\u00A0/m, 'The file has no-break spaces. Replace them with plain ones.'],
  [/^ *\t+[\w-]/m, 'The file is indented with tabs. Use spaces.'],
]

export function parseTeamData({ name, text }: SourceFile): unknown {
  try {
    return parseData(isJson(name) ? text : asStrictYaml(text), name, YAML_OPTIONS)
  } catch (error) {
    const { code, message } = toErrorShape(error)
    if (!message.includes('Excessive alias count')) {
      throw new MusterError(code, message, SLIPS.find(([sign]) => sign.test(text))?.[1] ?? CORRECT_IT)
    }
    throw new MusterError('limit', `${name} has YAML aliases that expand too far.`, 'Write the values out instead.')
  }
}

/** A value in a parsed file that remembers its place, so that whatever is wrong with it is told with its line. */
export class Field {
  readonly file: SourceFile
  readonly value: unknown
  readonly path: Path

  constructor(file: SourceFile, value: unknown, path: Path = []) {
    this.file = file
    this.value = value
    this.path = path
  }

  get key(): string {
    return String(this.path.at(-1) ?? '')
  }

  get isList(): boolean {
    return Array.isArray(this.value)
  }

  get isRecord(): boolean {
    return isRecord(this.value)
  }

  /** It says something: it is not missing, off or empty. */
  get isSet(): boolean {
    return this.isList || this.isRecord ? Object.keys(this.value as object).length > 0 : Boolean(this.value)
  }

  at(...path: Path): Field {
    const inside = (value: unknown, key: string | number): unknown =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined
    return new Field(this.file, path.reduce(inside, this.value), [...this.path, ...path])
  }

  has(key: string): boolean {
    return this.at(key).value !== undefined
  }

  /** The entries of a record or a list. */
  children(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.at(index))
    return this.isRecord ? Object.keys(this.value as object).map((key) => this.at(key)) : []
  }

  /** The items of a list, where one item may stand without its brackets. */
  items(): Field[] {
    if (this.isList) return this.children()
    return this.isSet ? [this] : []
  }

  /** Trimmed, and empty where it is missing. A list of texts is taken as lines. */
  text(): string {
    const lines = this.isList ? this.children() : [this]
    if (lines.some((line) => line.isRecord || line.isList)) {
      this.refuse(`"${this.key}" must be text. Put it in quotes if it holds a colon or starts with a brace.`)
    }
    const text = lines
      .map(({ value }) => value)
      .join('\n')
      .trim()
    return text.length <= BRIEF_LIMIT ? text : this.refuse(`"${this.key}" is over ${count(BRIEF_LIMIT, 'character')}.`)
  }

  refuse(cause: string): never {
    const { name } = this.file
    const text = isJson(name) ? this.file.text : asStrictYaml(this.file.text)
    const offset = isJson(name) ? offsetInJson(text, this.path) : offsetInYaml(text, this.path)
    throw fileError(this.file, text.slice(0, offset).split('\n').length, cause)
  }
}

/** Where the value starts or, if it is missing, the nearest one around it. */
function offsetInJson(text: string, path: Path): number {
  let node = parseTree(text)
  let offset = node?.offset ?? 0
  for (const key of path) {
    node &&= findNodeAtLocation(node, [key])
    offset = node?.offset ?? offset
  }
  return offset
}

function offsetInYaml(text: string, path: Path): number {
  let node: unknown = parseDocument(text, YAML_OPTIONS).contents
  let offset = 0
  for (const key of path) {
    const pair = isMap(node) ? node.items.findLast((item) => isScalar(item.key) && item.key.source === key) : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const start = pair?.key ?? node
    if (isNode(start)) offset = start.range?.[0] ?? offset
  }
  return offset
}
