import { onTestFinished } from 'vitest'
import { testEngine } from '../engine.ts'
import { type Script, type ServerOptions, startModelServer } from '../model-server.ts'
import { anthropic } from './anthropic.ts'
import { openRouter } from './chat.ts'
import { google } from './google.ts'
import { ollama } from './ollama.ts'
import { openAi } from './openai.ts'

export const PROVIDERS = {
  OpenAI: openAi,
  Anthropic: anthropic,
  Google: google,
  'Gemini at OpenRouter': openRouter('google/gemini-3-pro-preview'),
  'Claude at OpenRouter': openRouter('anthropic/claude-opus-5.5'),
  Ollama: ollama,
}
export type ProviderName = keyof typeof PROVIDERS

/** The whole engine, with a provider's server as its saved connection and default model. */
export async function engineOn(
  name: ProviderName,
  script: Script,
  { price = '1,2', ...sizes }: Omit<ServerOptions, 'provider'> & { price?: string } = {},
) {
  const provider = PROVIDERS[name]
  const server = await startModelServer(script, {}, { provider, ...sizes })
  onTestFinished(() => server.close())
  const world = await testEngine(() => '', { env: { OPENAI_BASE_URL: '', MUSTER_MODEL: '', MUSTER_PRICE: price } })
  const { id } = await world.call('connections.save', { kind: provider.kind, baseUrl: server.url, apiKey: 'secret' })
  const model = { connectionId: id, model: provider.model }
  await world.call('settings.update', { model })
  return { ...world, server, model }
}
