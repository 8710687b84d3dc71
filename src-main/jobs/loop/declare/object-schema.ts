import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider'

/** Schemas can refer to themselves. */
const DEEPEST = 8

interface Fields {
  /** The shapes that each property may have. */
  shapes: Map<string, JSONSchema7[]>
  required: string[]
}

/**
 * A tool's schema as one plain object, since providers refuse alternatives at its root. It offers the properties of
 * all alternatives and requires those that each one requires. The tool's own server still checks the arguments.
 */
export function asObjectSchema(root: JSONSchema7): JSONSchema7 {
  const { anyOf, oneOf, allOf, $ref, not, enum: choices, if: condition, then: _, else: __, ...plain } = root
  const hasBoolean = Object.values(root.properties ?? {}).some((shape) => typeof shape === 'boolean')
  if (root.type === 'object' && !hasBoolean && !(anyOf ?? oneOf ?? allOf ?? $ref ?? not ?? choices ?? condition))
    return root

  function resolve(pointer: string): JSONSchema7 {
    const steps = pointer.split('/').slice(1)
    return steps.reduce<unknown>((at, step) => (at as Record<string, unknown> | undefined)?.[step], root) ?? {}
  }
  function fieldsOf(schema: JSONSchema7Definition, depth: number): Fields {
    if (typeof schema === 'boolean' || depth > DEEPEST) return { shapes: new Map(), required: [] }
    const below = (list: JSONSchema7Definition[] = []): Fields[] => list.map((each) => fieldsOf(each, depth + 1))
    const all = below([...(schema.allOf ?? []), ...(schema.$ref ? [resolve(schema.$ref)] : [])])
    const alternatives = below(schema.anyOf ?? schema.oneOf)
    const shapes = new Map<string, JSONSchema7[]>()
    for (const [name, shape] of Object.entries(schema.properties ?? {})) {
      // Ollama cannot read a schema that is only true or false.
      if (shape !== false) shapes.set(name, [shape === true ? {} : shape])
    }
    for (const [name, more] of [...all, ...alternatives].flatMap((fields) => [...fields.shapes])) {
      shapes.set(name, [...new Map([...(shapes.get(name) ?? []), ...more].map((s) => [JSON.stringify(s), s])).values()])
    }
    const common = alternatives[0]?.required.filter((name) =>
      alternatives.every(({ required }) => required.includes(name)),
    )
    const required = [schema.required, ...all.map((fields) => fields.required), common].flatMap((names) => names ?? [])
    return { shapes, required: [...new Set(required)] }
  }

  const { shapes, required } = fieldsOf(root, 0)
  const sets = (anyOf ?? oneOf ?? []).map((each) => fieldsOf(each, 1).required.join(' and ')).filter(Boolean)
  const hint = new Set(sets).size > 1 ? `Give ${[...new Set(sets)].join(', or ')}.` : undefined
  return {
    ...plain,
    type: 'object',
    description: [plain.description, hint].filter(Boolean).join(' ') || undefined,
    properties: Object.fromEntries(
      [...shapes].map(([name, list]) => [name, list.length > 1 ? { anyOf: list } : (list[0] ?? {})]),
    ),
    required,
  }
}
