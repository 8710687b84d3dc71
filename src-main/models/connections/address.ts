import { MusterError } from '../../contract/errors.ts'
import type { ConnectionKind } from '../../contract/models.ts'

export const PROVIDERS = {
  openai: { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1' },
  anthropic: { name: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1' },
  google: { name: 'Google', baseUrl: 'https://generativelanguage.googleapis.com/v1beta' },
} satisfies Partial<Record<ConnectionKind, object>>

/** Where a program that runs models has its own API, beside the compatible one. */
export const ownRoot = (baseUrl: string): string => baseUrl.replace(/\/v1$/, '')

/** One spelling per address. The messages never repeat `text`, which may hold a password. */
export function toBaseUrl(text: string, label: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new MusterError('invalid', `${label} is not a web address.`, 'Write it like http://localhost:11434/v1.')
  }
  if (url.username || url.password || url.search) {
    throw new MusterError('invalid', `${label} must not hold a password or a query.`, 'Give the key on its own.')
  }
  return url.origin + url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|models)$/, '')
}

/** Completes what people type for a server of their own, such as `localhost:11434`. */
export function typedBaseUrl(text: string): string {
  const scheme = text.includes('://') ? '' : /^(localhost|[\d.]+|[^/]+:\d+)(\/|$)/.test(text) ? 'http://' : 'https://'
  const url = toBaseUrl(scheme + text, 'The address')
  return /^http:\/\/[^/]+$/.test(url) ? `${url}/v1` : url
}
