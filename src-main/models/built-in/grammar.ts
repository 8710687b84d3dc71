import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider'

// node-llama-cpp has a converter of its own, but it makes every optional field required and knows no patterns.

const COMMON = String.raw`
ws ::= " "?
char ::= [^"\\\x00-\x1F\x7F] | "\\" ["\\/nt]
string ::= "\"" char* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,14})
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
null ::= "null"
value ::= string | number | boolean | null | object | "[" ws (value ("," ws value)*)? ws "]"
object ::= "{" ws (string ":" ws value ("," ws string ":" ws value)*)? ws "}"`

/** llama.cpp spells a bounded repetition out, and refuses long ones. */
export const LONGEST_REPETITION = 1000
/** Patterns of this much syntax mean the same in a grammar, and match nothing that JSON would have to escape. */
const PATTERN_PIECE = /\[[\w -]+\]|\{\d+(?:,\d*)?\}|[()|?*+]|((?:\\\.|[\w/ -]))/g

const literal = (value: unknown): string => JSON.stringify(JSON.stringify(value))
const either = (choices: string[]): string => `(${choices.join(' | ')})`
const repeat = (least: number, most = Infinity): string => `{${least},${most > LONGEST_REPETITION ? '' : most}}`

/** A llama.cpp grammar (GBNF) for JSON of this shape. What it cannot express it leaves open, for the caller to check. */
export function toGrammar(root: JSONSchema7): string {
  const names = new Map<string, string>()

  function rule(body: string): string {
    const name = names.get(body) ?? `r${names.size}`
    names.set(body, name)
    return name
  }

  function value(schema: JSONSchema7Definition | undefined): string {
    if (typeof schema !== 'object') return 'value'
    if (schema.const !== undefined) return literal(schema.const)
    if (schema.enum) return either(schema.enum.map(literal))
    const choices = schema.anyOf ?? schema.oneOf
    if (choices) return either(choices.map(value))
    if (Array.isArray(schema.type)) return either(schema.type.map((type) => value({ ...schema, type })))
    if (schema.type === 'string') return rule(text(schema))
    if (schema.type === 'array') return rule(`"[" ws ${items(schema)} ws "]"`)
    if (schema.type === 'object' && schema.properties) return rule(`"{" ws ${fields(schema)} ws "}"`)
    return schema.type ?? 'value'
  }

  function items({ items: item, minItems = 0, maxItems = Infinity, uniqueItems }: JSONSchema7): string {
    if (maxItems === 0) return ''
    if (Array.isArray(item)) {
      const nest = (rest: string, next: JSONSchema7Definition, index: number): string =>
        `(${index > 0 ? '"," ws ' : ''}${value(next)} ${rest})${index < minItems ? '' : '?'}`
      return item.reduceRight(nest, '')
    }
    if (uniqueItems && typeof item === 'object' && item.enum) {
      return someOf(item.enum.map(literal)) + (minItems > 0 ? '' : '?')
    }
    const more = maxItems > 1 ? `("," ws ${value(item)})${repeat(Math.max(0, minItems - 1), maxItems - 1)}` : ''
    return `(${value(item)} ${more})${minItems > 0 ? '' : '?'}`
  }

  function fields({ properties = {}, required = [] }: JSONSchema7): string {
    const field = (name: string): string => rule(`${literal(name)} ":" ws ${value(properties[name])}`)
    const all = Object.keys(properties)
    const needed = all.filter((name) => required.includes(name)).map(field)
    const optional = all.filter((name) => !required.includes(name)).map(field)
    if (needed.length > 0) return `${needed.join(' "," ws ')} ${anyAfter(optional)}`
    return optional.length > 0 ? `${someOf(optional)}?` : ''
  }

  const start = value(root)
  return [`root ::= ${start}`, ...[...names].map(([body, name]) => `${name} ::= ${body}`), COMMON.trim()].join('\n')
}

const anyAfter = (elements: string[]): string => elements.map((element) => `("," ws ${element})?`).join(' ')

/** Matches one or more of the elements, in their order. */
const someOf = (elements: string[]): string =>
  either(elements.map((first, index) => `${first} ${anyAfter(elements.slice(index + 1))}`))

function text({ pattern, minLength = 0, maxLength }: JSONSchema7): string {
  const inner = /^\^(.*)\$$/.exec(pattern ?? '')?.[1]
  const body =
    inner && inner.replace(PATTERN_PIECE, '') === '' && !inner.includes('(?')
      ? inner.replace(PATTERN_PIECE, (piece, plain?: string) => (plain ? ` "${plain.at(-1)}"` : piece))
      : `char${repeat(minLength, maxLength)}`
  return `"\\"" (${body}) "\\""`
}
