import { type StreamingToolCallDelta, StreamingToolCallTracker } from '@ai-sdk/provider-utils'

export interface CallDelta extends Omit<StreamingToolCallDelta, 'function'> {
  function: { name?: string | null; arguments: string }
  /** Holds Gemini's thought signature. */
  extra_content?: Record<string, never> | null
}

/** Joins the deltas of a reply's tool calls, however the server labels them. Undefined if one has no name. */
export function joinCalls(deltas: CallDelta[]): object[] | undefined {
  const calls: object[] = []
  const tracker = new StreamingToolCallTracker<CallDelta>(
    {
      enqueue(part) {
        if (part?.type !== 'tool-call') return
        const { toolCallId: id, toolName: name, input, providerMetadata } = part
        calls.push({ id, function: { name, arguments: input }, extra_content: providerMetadata })
      },
    },
    {
      extractMetadata: ({ extra_content: extra }) => extra ?? undefined,
      buildToolCallProviderMetadata: (metadata) => metadata,
    },
  )
  try {
    for (const delta of nameFirst(deltas)) tracker.processDelta(delta)
  } catch {
    return undefined
  }
  tracker.flush()
  return calls
}

/** The tracker wants a call to open with its name, so what some servers send before that is folded into it. */
function* nameFirst(deltas: CallDelta[]): Generator<CallDelta> {
  const named = new Set<CallDelta['index']>()
  const held = new Map<CallDelta['index'], CallDelta>()
  for (const delta of deltas) {
    const index = delta.index ?? null
    const before = held.get(index)
    const joined = before && {
      index,
      id: delta.id || before.id,
      extra_content: delta.extra_content ?? before.extra_content,
      function: { name: delta.function.name, arguments: before.function.arguments + delta.function.arguments },
    }
    if (delta.function.name) named.add(index)
    if (named.has(index)) {
      held.delete(index)
      yield joined ?? delta
    } else held.set(index, joined ?? delta)
  }
  yield* held.values()
}
