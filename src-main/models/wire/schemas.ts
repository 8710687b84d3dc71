import { LONGEST_REPETITION } from '../built-in/grammar.ts'

const loosened = new WeakMap<object, object>()

/** One large bound in a schema makes llama.cpp silently drop its whole grammar, and calls then come out malformed. */
export function withoutLargeBounds(schema: object): object {
  const drop = (key: string, value: unknown): unknown =>
    /^max(Length|Items)$/.test(key) && typeof value === 'number' && value > LONGEST_REPETITION ? undefined : value
  const result = loosened.get(schema) ?? (JSON.parse(JSON.stringify(schema, drop)) as object)
  loosened.set(schema, result)
  return result
}
