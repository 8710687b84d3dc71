import { MusterError } from '../contract/errors.ts'
import { clip, oneLine } from '../contract/format.ts'
import type { ModelChoice } from '../contract/models.ts'
import type { Failure } from './failures.ts'

export interface Speaker {
  name: string
  baseUrl: string
  key: string | undefined
  fromEnvironment: boolean
}

/** What happened, as a sentence. Every word of a server's passes through here, which takes the key out. */
export function describeFailure({ name, baseUrl, key, fromEnvironment }: Speaker, failure: Failure): string {
  const safe = key ? failure.detail.replaceAll(key, '[key]') : failure.detail
  if (failure.kind === 'broken') return safe
  const detail = clip(oneLine(safe).replace(/\.$/, ''), 400)
  switch (failure.kind) {
    case 'unreachable':
      return `The model server at ${baseUrl} cannot be reached: ${detail}.`
    case 'key': {
      const next = fromEnvironment ? 'Set OPENAI_API_KEY to a valid key.' : 'Enter a valid key in Settings.'
      return `${name} ${key ? 'did not accept the API key' : 'needs an API key'}: ${detail}. ${next}`
    }
    case 'quota':
      return `The quota or credit at ${name} is used up: ${detail}.`
    case 'redirect':
      return `${baseUrl} redirects to ${detail}, and a key is sent only to the address it was saved for.`
    case 'rate':
      return `${name} is limiting the rate of calls: ${detail}.`
    case 'server':
      return `${name} had an error: ${detail}.`
    case 'dropped':
    case 'empty':
      return `The reply from ${name} broke off: ${detail}.`
    case 'malformed':
      return `The model wrote a tool call that ${name} could not read.`
    case 'overflow':
    case 'refused':
      return `${name} refused the request: ${detail}.`
  }
}

/** The step for a key depends on the connection, so `describeFailure` gives it. */
export const NEXT_STEP: Partial<Record<Failure['kind'], string>> = {
  unreachable: 'Check that it is running and that the address is right.',
  quota: 'Add credit there, or choose another model.',
  redirect: "Change the connection's address.",
  rate: 'Try again later, or choose another model.',
  server: 'Try again later.',
  dropped: 'Try again later.',
  empty: "Look at the server's log.",
}

export function notLocal({ model }: ModelChoice): MusterError {
  return new MusterError(
    'forbidden',
    `This project is local only, and ${model} is not known to run on this computer.`,
    'Choose the built-in model or a running local server. Another server on this computer counts once it is marked free.',
  )
}
