import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { clip } from '../../contract/format.ts'
import type { ModelChoice, Probe } from '../../contract/models.ts'
import { DEFAULT_SETTINGS } from '../../contract/settings.ts'
import { parseJson } from '../../net/http.ts'
import { insertProject } from '../../projects/projects.ts'
import type { Store } from '../../store/store.ts'
import type { ModelRequest, Models, ReplyPart } from '../types.ts'

const place = z.object({ city: z.string() })
const PLACE: JSONSchema7 = {
  type: 'object',
  properties: { city: { type: 'string' } },
  required: ['city'],
  additionalProperties: false,
}

/** Tries what Muster needs of a model. The calls are in the ledger like any other, under a hidden project. */
export async function testModel(
  store: Store,
  models: Models,
  model: ModelChoice,
): Promise<{ toolCall: Probe; json: Probe }> {
  const projectId = insertProject(store, DEFAULT_SETTINGS, { title: 'Model test', mode: 'chat', hidden: true })
  const { signal } = new AbortController()

  async function ask(text: string, extras: Partial<ModelRequest>): Promise<ReplyPart[] | Probe> {
    let parts: ReplyPart[] = []
    const outcome = await models.call({
      payer: { projectId, jobId: 0, taskKey: null, agentId: null },
      model: { ...model, maxOutputTokens: Math.min(model.maxOutputTokens ?? Infinity, 2048) },
      system: 'You are a helpful assistant.',
      messages: [{ role: 'user', text }],
      tools: [],
      abort: signal,
      pause: signal,
      mayStart: () => true,
      record: (reply) => void (parts = reply.parts),
      onText: () => {},
      onRetry: () => {},
      ...extras,
    })
    if (outcome.kind === 'replied') return parts
    if ('message' in outcome) return { ok: false, detail: outcome.message }
    const detail = outcome.kind === 'short' ? 'A test would cost too much at this price.' : 'Its context is too small.'
    return { ok: false, detail }
  }

  const weather = await ask('What is the weather in Paris? Use the tool.', {
    tools: [{ type: 'function', name: 'get_weather', description: 'The weather in a city.', inputSchema: PLACE }],
  })
  const capital = await ask('Name the capital of France. Reply with only JSON, like {"city": "..."}.', {
    schema: PLACE,
  })
  return {
    toolCall: Array.isArray(weather) ? judgeCall(weather) : weather,
    json: Array.isArray(capital) ? judgeJson(capital) : capital,
  }
}

const textOf = (parts: ReplyPart[]): string => parts.map((part) => (part.type === 'text' ? part.text : '')).join('')

function judgeCall(parts: ReplyPart[]): Probe {
  const call = parts.find((part) => part.type === 'call')
  if (!call)
    return { ok: false, detail: 'It answered without calling the tool, so agents may not read or write files.' }
  const ok = call.name === 'get_weather' && place.safeParse(call.input).success
  return { ok, detail: ok ? 'It called the tool correctly.' : 'It called a tool, but not as described.' }
}

function judgeJson(parts: ReplyPart[]): Probe {
  const text = textOf(parts)
  const ok = place.safeParse(parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))).success
  return { ok, detail: ok ? 'It replied with valid JSON.' : `It replied "${clip(text, 80)}", so planning may fail.` }
}
