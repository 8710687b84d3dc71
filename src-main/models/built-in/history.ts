import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider'
import type { ChatHistoryItem, ChatModelFunctionCall, ChatModelFunctions, GbnfJsonSchema } from 'node-llama-cpp'
import { joinNeighbours } from '../wire/prompt.ts'
import type { Generation } from './protocol.ts'

/** node-llama-cpp keeps a call and its result together, inside the model's turn. */
export function toHistory({ system, messages }: Pick<Generation, 'system' | 'messages'>): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [{ type: 'system', text: system }]
  const calls = new Map<string, ChatModelFunctionCall>()
  const modelTurn = (): Extract<ChatHistoryItem, { type: 'model' }>['response'] => {
    const last = history.at(-1)
    if (last?.type === 'model') return last.response
    history.push({ type: 'model', response: [] })
    return modelTurn()
  }
  for (const message of joinNeighbours(messages)) {
    if (message.role === 'user') history.push({ type: 'user', text: message.text })
    else if (message.role === 'tool') Object.assign(calls.get(message.id) ?? {}, { result: message.text })
    else {
      let startsNewChunk = true
      for (const part of message.parts) {
        if (part.type === 'text') modelTurn().push(part.text)
        if (part.type !== 'call') continue
        const call = { type: 'functionCall', name: part.name, params: part.input, result: '', startsNewChunk } as const
        calls.set(part.id, call)
        modelTurn().push(call)
        startsNewChunk = false
      }
    }
  }
  modelTurn()
  return history
}

export function toFunctions(tools: Generation['tools']): ChatModelFunctions {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [name, { description, params: toParams(inputSchema) }]),
  )
}

const ANYTHING: GbnfJsonSchema = { type: ['string', 'number', 'boolean', 'null'] }

/** Its grammar for calls requires every field, so an optional one becomes nullable. `withoutNulls` undoes that. */
function toParams(schema: JSONSchema7Definition | JSONSchema7['items']): GbnfJsonSchema {
  if (typeof schema !== 'object' || Array.isArray(schema)) return ANYTHING
  const { type, description, properties, required = [] } = schema
  const choices = schema.anyOf ?? schema.oneOf
  if (choices) return { description, oneOf: choices.map(toParams) }
  if (schema.enum ?? schema.const) return { description, enum: (schema.enum ?? [schema.const]) as string[] }
  if (Array.isArray(type)) return { description, oneOf: type.map((one) => toParams({ ...schema, type: one })) }
  if (type === 'array') return { type, description, items: toParams(schema.items) }
  if (type !== 'object') return type ? { type, description } : ANYTHING
  const entries = Object.entries(properties ?? {}).map(([name, field]): [string, GbnfJsonSchema] => {
    const params = toParams(field)
    if (required.includes(name)) return [name, params]
    return [name, { description: params.description, oneOf: [{ type: 'null' }, { ...params, description: undefined }] }]
  })
  return { type, description, properties: Object.fromEntries(entries), additionalProperties: !properties }
}

export function withoutNulls(input: unknown): unknown {
  return JSON.parse(JSON.stringify(input ?? {}, (_, value: unknown) => value ?? undefined))
}
