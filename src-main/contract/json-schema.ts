import { z } from 'zod'
import { isRecord } from './records.ts'

// A validator ignores what it does not understand, so a slip in a schema would pass every output, or none.

const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'])
const pattern = z.string().refine((source) => succeeds(() => new RegExp(source, 'u')), 'not a regular expression')

function succeeds(work: () => unknown): boolean {
  try {
    work()
    return true
  } catch {
    return false
  }
}

/** Follows `#/$defs/name`. Nothing is fetched, so no other reference can lead anywhere. */
function leadsSomewhere(root: unknown, reference: string): boolean {
  const [start, ...steps] = reference.split('/')
  const into = (at: unknown, step: string): unknown =>
    (at as Record<string, unknown> | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')]
  return start === '#' && steps.reduce(into, root) !== undefined
}

/** The keywords of the schema itself, and what each takes. `schema` stands for one inside it. */
function keywords(root: unknown, schema: z.ZodType): Map<string, z.ZodType> {
  const kinds: [names: string, takes: z.ZodType][] = [
    ['type', z.union([typeName, z.array(typeName)], `give one of ${typeName.options.join(', ')}`)],
    ['required', z.array(z.string())],
    ['dependentRequired', z.record(z.string(), z.array(z.string()))],
    ['enum', z.array(z.unknown()).min(1)],
    ['pattern', pattern],
    ['uniqueItems', z.boolean()],
    ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', z.number()],
    ['minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties', z.int().min(0)],
    ['items contains additionalItems unevaluatedItems not if then else', schema],
    ['additionalProperties unevaluatedProperties propertyNames', schema],
    ['allOf anyOf oneOf prefixItems', z.array(schema).min(1)],
    ['properties dependentSchemas $defs definitions', z.record(z.string(), schema)],
    ['patternProperties', z.record(pattern, schema)],
    ['$ref', z.string().refine((to) => leadsSomewhere(root, to), 'it leads nowhere in this schema')],
    ['const format dependencies title description default examples deprecated readOnly writeOnly', z.unknown()],
    ['$schema $id $comment contentEncoding contentMediaType', z.unknown()],
  ]
  return new Map(kinds.flatMap(([names, takes]) => names.split(' ').map((name) => [name, takes] as const)))
}

/** A JSON schema that can be used as it is meant. Keywords of one's own start with `x-`. */
export const jsonSchema = z.record(z.string(), z.unknown()).superRefine((root, outer) => {
  const schema = z.unknown().superRefine(check)
  const known = keywords(root, schema)

  function check(value: unknown, context: z.RefinementCtx): void {
    const refuse = (message: string, ...path: PropertyKey[]): void =>
      context.addIssue({ code: 'custom', message, path })
    if (typeof value === 'boolean') return
    if (!isRecord(value)) return refuse('give a schema, such as { type: string }')
    for (const [name, given] of Object.entries(value)) {
      const takes = known.get(name)
      if (!takes && !name.startsWith('x-')) refuse('JSON Schema has no such keyword', name)
      for (const { message, path } of takes?.safeParse(given).error?.issues ?? []) refuse(message, name, ...path)
    }
  }
  check(root, outer)
})
