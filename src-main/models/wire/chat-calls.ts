import { type StreamingToolCallDelta, StreamingToolCallTracker } from '@ai-sdk/provider-utils'

export interface CallDelta extends Omit<StreamingToolCallDelta, 'function'> {
  function: { name?: string | null; arguments: string }
  /** Holds Gemini's thought signature. */
  extra_content?: Record<string, never> | null
}

/** Joins the deltas of a reply's tool calls, however the server labels them. Throws where a call has no name. */
export function joinCalls(deltas: CallDelta[]): object[] {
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
  const byIndex = Map.groupBy(deltas, ({ index }) => index ?? null)
  for (const delta of deltas) {
    // The tracker wants the name first, and some servers begin with the arguments.
    const ofCall = byIndex.get(delta.index ?? null) ?? []
    const named = delta === ofCall[0] && ofCall.find(({ function: { name } }) => name)
    if (named && named !== delta) {
      delta.function.name = named.function.name
      delta.id ??= named.id
      delta.extra_content ??= named.extra_content
    }
    tracker.processDelta(delta)
  }
  tracker.flush()
  return calls
}
