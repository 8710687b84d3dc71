import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'
import { clip } from '../../contract/format.ts'
import type { MethodResult } from '../../contract/methods.ts'
import type { ModelChoice, Probe } from '../../contract/models.ts'
import { DEFAULT_SETTINGS } from '../../contract/settings.ts'
import { parseJson } from '../../net/http.ts'
import { insertProject } from '../../projects/projects.ts'
import type { Store } from '../../store/store.ts'
import { type ModelFacts, WORKING_CONTEXT } from '../backend.ts'
import type { ModelService } from '../models.ts'
import { USUAL_OUTPUT } from '../money/allowance.ts'
import type { Message, ModelRequest, ReplyPart } from '../types.ts'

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
  models: ModelService,
  model: ModelChoice,
): Promise<MethodResult<'models.test'>> {
  const projectId = insertProject(store, DEFAULT_SETTINGS, { title: 'Model test', mode: 'chat', hidden: true })
  const { signal } = new AbortController()

  async function ask(messages: Message[], extras: Partial<ModelRequest>): Promise<ReplyPart[] | Probe> {
    let parts: ReplyPart[] = []
    const outcome = await models.call({
      payer: { projectId, jobId: 0, taskKey: null, agentId: null },
      model: { ...model, maxOutputTokens: Math.min(model.maxOutputTokens ?? Infinity, USUAL_OUTPUT) },
      system: 'You are a helpful assistant.',
      messages,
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

  /** Many servers take a first request and refuse the history of the second, so the tool's result is sent back too. */
  async function tryTool(): Promise<Probe> {
    const question: Message = { role: 'user', text: 'What is the weather in Paris? Use the tool.' }
    const tools: ModelRequest['tools'] = [
      { type: 'function', name: 'get_weather', description: 'The weather in a city.', inputSchema: PLACE },
    ]
    const parts = await ask([question], { tools })
    if (!Array.isArray(parts)) return parts
    const calls = parts.filter((part) => part.type === 'call')
    if (calls.length === 0)
      return { ok: false, detail: 'It answered without calling the tool, so agents may not read or write files.' }
    if (!calls.every(({ name, input }) => name === 'get_weather' && place.safeParse(input).success))
      return { ok: false, detail: 'It called a tool, but not as described.' }
    const results = calls.map(({ id, name }): Message => ({
      role: 'tool',
      id,
      name,
      text: 'Sunny, 17 °C.',
      failed: false,
    }))
    const next = await ask([question, { role: 'assistant', parts }, ...results], { tools })
    if (Array.isArray(next) && next.length > 0)
      return { ok: true, detail: 'It called the tool and went on with the result.' }
    return {
      ok: false,
      detail: `It called the tool, but the next turn failed. ${Array.isArray(next) ? 'Its reply was empty.' : next.detail}`,
    }
  }

  const toolCall = await tryTool()
  const question = 'Name the capital of France. Reply with only JSON, like {"city": "..."}.'
  const capital = await ask([{ role: 'user', text: question }], { schema: PLACE })
  // The context comes last, since some servers tell it only once the model is loaded.
  const facts = await (await models.backend(model.connectionId)).facts(model)
  return { toolCall, json: Array.isArray(capital) ? judgeJson(capital) : capital, context: judgeContext(facts) }
}

const textOf = (parts: ReplyPart[]): string => parts.map((part) => (part.type === 'text' ? part.text : '')).join('')

function judgeContext({ contextTokens, contextAdvice = 'Choose a model with a larger one.' }: ModelFacts): Probe {
  const [has, needs] = [contextTokens, WORKING_CONTEXT].map((tokens) => tokens.toLocaleString('en-US'))
  if (contextTokens >= WORKING_CONTEXT) return { ok: true, detail: `Muster works with a context of ${has} tokens.` }
  return { ok: false, detail: `Its context is ${has} tokens, and agents need at least ${needs}. ${contextAdvice}` }
}

function judgeJson(parts: ReplyPart[]): Probe {
  const text = textOf(parts)
  const ok = place.safeParse(parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))).success
  return { ok, detail: ok ? 'It replied with valid JSON.' : `It replied "${clip(text, 80)}", so planning may fail.` }
}
