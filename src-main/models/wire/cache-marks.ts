// Claude's cache serves a prompt only up to a marked block.

export const EPHEMERAL = { type: 'ephemeral' }

/** A message as Anthropic's API and chat completions both write it. */
export interface MarkedMessage {
  role?: string
  content: string | { type?: string; text?: string; cache_control?: object }[] | null
}

/** Gives a message's content as blocks, which it has from then on. */
export function blocksOf(message: MarkedMessage): Extract<MarkedMessage['content'], unknown[]> {
  if (typeof message.content === 'string') message.content = [{ type: 'text', text: message.content }]
  return message.content ?? []
}

/** Ends a marked block where the part of the opening that other jobs share ends. */
export function markShared(messages: MarkedMessage[], shared: string | undefined): void {
  const opening = shared && messages.find(({ role }) => role === 'user')
  if (!opening) return
  const blocks = blocksOf(opening)
  const [first] = blocks
  const rest = first?.text?.startsWith(shared) && first.text.slice(shared.length)
  if (rest) blocks.splice(0, 1, { type: 'text', text: shared, cache_control: EPHEMERAL }, { ...first, text: rest })
}
