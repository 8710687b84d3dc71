import { z } from 'zod'
import type { Http } from '../../net/http.ts'
import { type ModelSize, WORKING_CONTEXT } from '../backend.ts'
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
  sees: boolean | undefined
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
    sees: capabilities?.includes('vision'),
    thinking: capabilities?.includes('thinking') ? (family === 'gptoss' ? 'levels' : 'switch') : 'none',
  }
}

/** What the system and a context of 32,768 tokens take beside the weights. */
const ROOMY_GB = 10

/**
 * The context to ask for. `listed` has the size of the weights, and the context if the model is loaded already.
 * A larger one that is loaded is kept, since a change makes Ollama load the model again.
 */
export function ollamaContext(model: OllamaModel | undefined, listed: ModelSize | undefined, isHere: boolean): number {
  const { contextTokens: loaded, bytes = Infinity } = listed ?? {}
  const usual = isHere && memoryGb() - bytes / 2 ** 30 >= ROOMY_GB ? 32_768 : 16_384
  const wanted = model?.chosenContext ? Math.max(model.chosenContext, WORKING_CONTEXT) : usual
  return Math.min(Math.max(wanted, loaded ?? 0), model?.trainedContext ?? Infinity)
}
