import { availableParallelism } from 'node:os'
import { getLlama, LlamaChat, type LlamaContextSequence, LlamaLogLevel, resolveChatWrapper } from 'node-llama-cpp'
import { explain } from '../../contract/errors.ts'
import type { ReplyPart } from '../types.ts'
import { newCallId, unpackText } from '../wire/parts.ts'
import { toGrammar } from './grammar.ts'
import { toFunctions, toHistory, withoutNulls } from './history.ts'
import type { Ending, Generation, LoadOptions, WorkerMessage } from './protocol.ts'

/** Less room than this for the reply counts as an overflow. */
const LEAST_OUTPUT = 256
/** Keeps clear of the end of the context, where the library would start dropping the prompt. */
const SLACK = 64
const THINKING_SHARE = { none: 0, low: 0.15, medium: 0.35, high: 0.6 }

const post = (message: WorkerMessage): void => void process.send?.(message)
let loading: Promise<LlamaContextSequence> | undefined

async function load({ path, contextTokens, threads }: LoadOptions): Promise<LlamaContextSequence> {
  const llama = await getLlama({ build: 'never', logLevel: LlamaLogLevel.error })
  // The library takes at least four threads. They spin while they wait, so one too many is many times slower.
  llama.maxThreads = threads ?? Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1))
  const model = await llama.loadModel({ modelPath: path })
  const context = await model.createContext({ contextSize: { max: contextTokens } })
  post({ type: 'loaded', contextTokens: context.contextSize })
  return context.getSequence()
}

async function generate(sequence: LlamaContextSequence, generation: Generation): Promise<Ending> {
  const { model } = sequence
  const { schema, tools, outputTokens, temperature } = generation
  const isTiny = model.fileInsights.totalParameters < 1e9
  // A tiny model that was not taught to call tools only repeats their descriptions, so it does better without.
  const canCall = !isTiny || /tool/.test(model.fileInfo.metadata.tokenizer.chat_template ?? '')
  // A grammar binds from the first token, which leaves no place for thinking or for calls.
  const thinking = schema ? 0 : THINKING_SHARE[generation.reasoning ?? 'none']
  const functions = schema || tools.length === 0 || !canCall ? undefined : toFunctions(tools)
  const chatWrapper = resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: { thoughts: thinking ? 'auto' : 'discourage' },
      gemma4: { reasoning: thinking > 0 },
      jinjaTemplate: { reasoning: thinking > 0 },
    },
  })
  const chatHistory = toHistory(generation)
  const { contextText } = chatWrapper.generateContextState({ chatHistory, availableFunctions: functions })
  const input = contextText.tokenize(model.tokenizer).length
  const maxTokens = Math.min(outputTokens, sequence.contextSize - input - SLACK)
  if (maxTokens < Math.min(outputTokens, LEAST_OUTPUT)) return { type: 'overflow' }

  const before = sequence.tokenMeter.usedOutputTokens
  const chat = new LlamaChat({ contextSequence: sequence, chatWrapper, autoDisposeSequence: false })
  const { response, fullResponse, functionCalls, metadata } = await chat.generateResponse(chatHistory, {
    maxTokens,
    temperature: temperature ?? 0.3,
    // A penalty spoils exact quotes and code, so only tiny models get one, which would otherwise fall into loops.
    repeatPenalty: false,
    dryRepeatPenalty: isTiny ? { strength: 0.8, allowedLength: 12, lastTokens: 1024, sequenceBreakers: [] } : undefined,
    budgets: { thoughtTokens: Math.floor(maxTokens * thinking) },
    onTextChunk: (text) => post({ type: 'text', text }),
    ...(schema
      ? { grammar: await model.llama.createGrammar({ grammar: toGrammar(schema) }) }
      : { functions, maxParallelFunctionCalls: 4 }),
  })
  chat.dispose()
  const thought = fullResponse.map((piece) => (typeof piece === 'string' ? '' : piece.text)).join('')
  const parts: ReplyPart[] = [
    ...(thought.trim() ? [{ type: 'reasoning', text: thought } as const] : []),
    { type: 'text', text: response.trim() },
    ...(functionCalls ?? []).map(
      ({ functionName: name, params }) =>
        ({ type: 'call', id: newCallId(), name, input: withoutNulls(params) }) as const,
    ),
  ]
  const finish = metadata.stopReason === 'maxTokens' ? 'length' : 'stop'
  return {
    type: 'reply',
    parts: unpackText(parts, functions && finish === 'stop' ? tools : []),
    finish,
    input,
    output: Math.min(maxTokens, sequence.tokenMeter.usedOutputTokens - before),
  }
}

process.on('message', ({ options, generation }: { options: LoadOptions; generation: Generation }) => {
  void (loading ??= load(options))
    .then((sequence) => generate(sequence, generation))
    .then(post, (error) => post({ type: 'error', message: explain(error) }))
})
// An orderly exit would wait for the computation under way.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
// Ctrl-C reaches the whole process group, and means a pause: the call in flight may finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})
