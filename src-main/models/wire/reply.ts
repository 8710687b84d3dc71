import type {
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider'
import type { Usage } from '../money/cost.ts'
import type { ModelReply, ModelRequest, ReplyPart, Source } from '../types.ts'

type Prose = Extract<ReplyPart, { text: string }>

/** Gathers a provider's reply. The `input` of its calls is still text. */
export class ReplyBuilder {
  readonly parts: ReplyPart[] = []
  readonly sources: Source[] = []
  /** How often the provider has run its search. One that failed is not billed. */
  searches = 0
  /** Undefined until the provider says that the reply is whole. */
  finish: ModelReply['finish'] | undefined
  usage: Usage | null = null
  error: unknown
  /** In bytes. */
  written = 0
  readonly #open = new Map<string, Prose>()
  readonly #show: (text: string) => void
  readonly #onBegin: (() => void) | undefined

  constructor(onText: ModelRequest['onText'], onBegin?: () => void) {
    this.#onBegin = onBegin
    this.#show = liveText(onText)
  }

  /** Counts what the model has just written, and passes on the part that is for the reader. */
  readonly arrived = (shown: string, unshown = ''): void => {
    if (this.written === 0 && (shown || unshown)) this.#onBegin?.()
    this.written += Buffer.byteLength(shown) + Buffer.byteLength(unshown)
    if (shown) this.#show(shown)
  }

  addStreamed(part: LanguageModelV4StreamPart): void {
    if (part.type === 'text-delta') this.arrived(part.delta)
    if (part.type === 'reasoning-delta' || part.type === 'tool-input-delta') this.arrived('', part.delta)
    this.#add(part)
  }

  /** A reply that `arrived` has been told of already. */
  addWhole({ content, finishReason, usage }: LanguageModelV4GenerateResult): void {
    for (const part of content) {
      if (part.type === 'text' || part.type === 'reasoning') this.#prose(part.type, { id: '', delta: part.text })
      if (part.type === 'tool-call') this.#add(part)
    }
    this.#add({ type: 'finish', finishReason, usage })
  }

  #add(part: LanguageModelV4StreamPart): void {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        return this.#prose('text', part)
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        return this.#prose('reasoning', part)
      case 'source':
        if (part.sourceType === 'url') this.sources.push({ url: part.url, title: part.title })
        return
      case 'tool-result':
        if (!part.isError) this.searches++
        return
      case 'tool-call': {
        if (part.providerExecuted) return
        const { toolCallId: id, toolName: name, input, providerMetadata: meta } = part
        this.parts.push({ type: 'call', id, name, input, ...(meta && { meta }) })
        return
      }
      case 'error':
        this.error ??= part.error
        return
      case 'finish': {
        const { unified, raw } = part.finishReason
        if (unified === 'interrupted' || (unified === 'other' && raw === undefined)) return
        this.usage = toUsage(part.usage)
        if (unified === 'error' || /^(abort|insufficient_system_resource)|MALFORMED_FUNCTION_CALL/.test(raw ?? ''))
          this.error ??= raw
        else if (unified === 'length' || /length|max_tokens/i.test(raw ?? '')) this.finish = 'length'
        else this.finish = unified === 'content-filter' ? 'filtered' : 'stop'
        return
      }
      default:
    }
  }

  #prose(type: Prose['type'], part: { id: string; delta?: string; providerMetadata?: SharedV4ProviderMetadata }): void {
    let prose = this.#open.get(type + part.id)
    if (!prose) {
      this.parts.push((prose = { type, text: '' }))
      this.#open.set(type + part.id, prose)
    }
    for (const [provider, values] of Object.entries(part.providerMetadata ?? {})) {
      prose.meta = { ...prose.meta, [provider]: { ...prose.meta?.[provider], ...values } }
    }
    prose.text += part.delta ?? ''
  }
}

function toUsage({ inputTokens, outputTokens }: LanguageModelV4Usage): Usage | null {
  if (!inputTokens.total || outputTokens.total === undefined) return null
  const whole = (count = 0): number => Math.max(0, Math.ceil(count))
  return {
    input: whole(inputTokens.total),
    cached: whole(inputTokens.cacheRead),
    cacheWrite: whole(inputTokens.cacheWrite),
    output: whole(outputTokens.total),
  }
}

const UNSHOWN = ['<think>', '<tool_call>', '<function=']
const THOUGHT_END = '</think>'

/** Passes text on for display, without the thinking or the calls that some models begin it with. */
export function liveText(onText: ModelRequest['onText']): (text: string) => void {
  let held = ''
  let offset = 0
  return (text) => {
    if (offset === 0) {
      // Only the end is searched, so that long thinking stays cheap.
      const tail = held.slice(-THOUGHT_END.length) + text
      const end = held.startsWith('<think>') || text.includes('<think>') ? tail.indexOf(THOUGHT_END) : -1
      held = (end < 0 ? held + text : tail.slice(end + THOUGHT_END.length)).trimStart()
      if (UNSHOWN.some((tag) => held.startsWith(tag) || tag.startsWith(held))) return
      text = held
    }
    onText(text, offset)
    offset += text.length
  }
}
