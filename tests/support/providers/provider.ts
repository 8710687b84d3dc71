import { createHash } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { imageMeta } from 'image-meta'

/** A request in no provider's form. */
export interface Asked {
  model: string
  messages: Said[]
  /** In Base64, with the type that each was sent as, if the API names one. */
  pictures: { type?: string; data: string }[]
  tools: { name: string; schema: any }[]
  limit: number | undefined
  /** How often the provider's own search may run. */
  mostSearches?: number
}

export interface Said {
  role: 'system' | 'user' | 'assistant' | 'tool'
  text: string
  /** The ids of an assistant's calls, or of the call that a tool's result answers. */
  ids?: string[]
}

/** A reply in no provider's form, already cut to the request's limit. */
export interface Answer {
  thinking: string
  /** In the pieces that it arrives in. */
  text: AsyncIterable<string>
  calls: { id: string; name: string; json: string; isCut: boolean }[]
  /** The results of each search that the provider ran. */
  searches: { url: string; title: string }[][]
  /** As chat completions word it. */
  finish: string
  usage: { input: number; output: number; cached?: number } | null
}

/** The sizes of the model that a server runs. */
export interface Served {
  model: string
  contextTokens: number
  outputTokens: number
  /** What it lists about pictures. With false it also refuses them. */
  sees?: boolean
}

/** One provider's API: what it lists, what it refuses and how it replies. */
export interface Provider {
  kind: 'openai' | 'anthropic' | 'google' | 'compatible'
  model: string
  path: RegExp
  pages: (served: Served) => Record<string, unknown>
  read: (body: any, url: string) => Asked
  /** The provider's words for a rule of its own that the request breaks. */
  objection: (body: any, asked: Asked, served: Served, inputTokens: number) => string | false | undefined
  error?: (message: string, status: number) => object
  write: (response: ServerResponse, answer: Answer, body: any) => Promise<void>
}

export const signatureOf = (value: unknown) => createHash('sha1').update(JSON.stringify(value)).digest('hex')

export const textIn = (content: any): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')

/** The values under `key`, at any depth. */
export const valuesOf = (value: any, key: string): any[] =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([name, inner]) => (name === key ? inner : valuesOf(inner, key)))
    : []

export function fromDataUrl(url: string) {
  const [, type, data = ''] = /^data:([^;]+);base64,(.*)$/s.exec(url) ?? []
  return { type, data }
}

export const eventsTo = (response: ServerResponse) => (event: object) =>
  response.write(`data: ${JSON.stringify(event)}\n\n`)

/** The rules that all providers share. */
export function commonObjection({ messages, tools, pictures }: Asked, { sees }: Served): string | undefined {
  if (sees === false && pictures.length > 0) return 'This model does not support image input.'
  for (const { type, data } of pictures) {
    const real = data.startsWith('iVBOR') ? 'image/png' : data.startsWith('/9j/') && 'image/jpeg'
    if (!real || (type ?? real) !== real) return 'The image does not match its media type.'
    const { width, height } = imageMeta(Buffer.from(data, 'base64'))
    if (data.length > 5e6 || Math.max(width!, height!) > 2000) return 'The image exceeds the maximum size.'
  }
  if (tools.length > 128) return `Invalid 'tools': array too long. Expected an array with maximum length 128.`
  for (const { name, schema } of tools) {
    if (!/^[\w-]{1,64}$/.test(name)) return `Invalid tool name '${name}'.`
    if (schema.anyOf ?? schema.oneOf ?? schema.allOf) return `${name}: oneOf, allOf or anyOf at the top level`
  }
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return 'Tool names must be unique.'
  let open: string[] = []
  for (const { role, ids = [] } of messages) {
    if (role === 'tool' && !ids.every((id) => open.includes(id))) return 'A tool result answers no call.'
    if (role !== 'tool' && open.length > 0) break
    open = role === 'tool' ? open.filter((id) => !ids.includes(id)) : ids
  }
  return open.length > 0 ? `No tool output found for the call ${open[0]}.` : undefined
}
