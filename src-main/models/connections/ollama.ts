import { z } from 'zod'
import type { Http } from '../../net/http.ts'
import { WORKING_CONTEXT } from '../backend.ts'
import { memoryGb } from '../built-in/memory.ts'
import { ownRoot } from './address.ts'
import { type Endpoint, fetchJson } from './discovery.ts'

/** What Ollama tells of one model. */
export interface OllamaModel {
  /** The context that it was trained for. */
  trainedContext: number | undefined
  /** `num_ctx` in its Modelfile. */
  chosenContext: number | undefined
  callsTools: boolean
  /** Most thinking models know only on and off, and refuse a level. */
  thinking: 'none' | 'switch' | 'levels'
}

const shown = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(''),
  model_info: z.record(z.string(), z.unknown()).default({}),
})

export async function showModel(http: Http, endpoint: Endpoint, model: string): Promise<OllamaModel | undefined> {
  const { json } = await fetchJson(http, endpoint, `${ownRoot(endpoint.baseUrl)}/api/show`, { model })
  const found = shown.safeParse(json).data
  if (!found) return undefined
  const { capabilities, parameters, model_info: info } = found
  const family = String(info['general.architecture'])
  return {
    trainedContext: Number(info[`${family}.context_length`]) || undefined,
    chosenContext: Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]) || undefined,
    callsTools: capabilities?.includes('tools') ?? true,
    thinking: capabilities?.includes('thinking') ? (family === 'gptoss' ? 'levels' : 'switch') : 'none',
  }
}

/** The context to ask for. A larger one that is `loaded` already is kept, since a change makes Ollama load again. */
export function ollamaContext(model: OllamaModel | undefined, loaded: number | undefined, isHere: boolean): number {
  const usual = isHere && memoryGb() >= 32 ? 32_768 : 16_384
  const wanted = model?.chosenContext ? Math.max(model.chosenContext, WORKING_CONTEXT) : usual
  return Math.min(Math.max(wanted, loaded ?? 0), model?.trainedContext ?? Infinity)
}
