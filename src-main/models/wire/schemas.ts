import { LONGEST_REPETITION } from '../built-in/grammar.ts'

const loosened = new WeakMap<object, object>()

/** One such bound makes llama.cpp drop its whole grammar, without a word, and calls then come out malformed. */
export function withoutLargeBounds(schema: object): object {
  const drop = (key: string, value: unknown): unknown =>
    /^max(Length|Items)$/.test(key) && typeof value === 'number' && value > LONGEST_REPETITION ? undefined : value
  const result = loosened.get(schema) ?? (JSON.parse(JSON.stringify(schema, drop)) as object)
  loosened.set(schema, result)
  return result
}
