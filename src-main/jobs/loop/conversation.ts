import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import type { Illustrated } from '../../documents/types.ts'
import { type Found, searchRequest } from '../../models/search.ts'
import type { CallOutcome, ModelLimits, ModelReply, ModelRequest, Sight } from '../../models/types.ts'
import { projectRow } from '../../projects/projects.ts'
import { trace, type TraceLine } from '../../projects/trace.ts'
import { toolsNamedIn } from '../../prompts/small-models.ts'
import type { Entry } from '../tables.ts'
import type { LoopSetup } from '../types.ts'
import { BYTES_PER_TOKEN, squeeze, toCondense, toMessages, totalSize, uncovered } from './context.ts'
import { nextRequest, toEntry } from './cuts/cut-off.ts'
import { appendEntry, readHistory, readJournal, type Stored, textOf } from './journal.ts'
import { finishNotes, NOTES_SHARE, NOTES_SYSTEM, notesPrompt } from './notes.ts'
import { filesOf, keepPictures, type Kept, loadPictures, picturesFolder, withRecentPictures } from './pictures.ts'
import type { LoopServices } from './services.ts'
import { declareTool } from './tool-schema.ts'

/** The part of the room that pictures may take. */
const PICTURES_SHARE = 0.5
const PAGE_LIMIT = 20_000
const SHRINKS = 5

/** A job's journal, and the requests built from it, each sized to the model's context. */
export class Conversation {
  /** The job's own entries. They are only ever added to after their commit. */
  readonly journal: Stored[]
  readonly #history: Stored[]
  readonly #services: LoopServices
  readonly #setup: LoopSetup
  readonly #tools: LanguageModelV4FunctionTool[]
  readonly #fixedSize: number
  #limits: ModelLimits
  /** Falls below 1 when the server finds a request too large all the same. */
  #trust = 1
  /** The count holds only while those messages have the same `pictures`. */
  #counted: (ModelRequest['counted'] & { pictures: string }) | undefined

  constructor(services: LoopServices, setup: LoopSetup, limits: ModelLimits) {
    this.#services = services
    this.#setup = setup
    this.#limits = limits
    this.journal = readJournal(services.store, services.job.id)
    this.#history = readHistory(services.store, services.job)
    const declared = setup.tools.map(declareTool)
    this.#tools = declared.map(({ declaration }) => declaration)
    this.#fixedSize = declared.reduce((sum, { size }) => sum + size, Buffer.byteLength(setup.system))
  }

  /** The bytes that the messages of a request may take. */
  get room(): number {
    return Math.max(this.#capacity - this.#fixedSize, 1000)
  }

  /** A page has to fit beside the opening and the notes, and takes more bytes in some scripts. */
  get pageChars(): number {
    const free = this.room * (1 - NOTES_SHARE) - totalSize(this.journal.slice(0, 1))
    const last = this.journal.findLast((entry) => entry.role === 'tool')?.text
    const bytesPerChar = last ? Buffer.byteLength(last) / last.length : 1
    return Math.max(500, Math.min(PAGE_LIMIT, Math.floor((free * 0.8) / bytesPerChar)))
  }

  get isSmall(): boolean {
    return this.#limits.isSmall
  }

  get sight(): Sight {
    return this.#limits.sight
  }

  get isFirstTry(): boolean {
    return this.#corrections === 0
  }

  /** No more corrections are allowed. */
  get isLastTry(): boolean {
    return this.#corrections >= (this.#setup.corrections ?? 2)
  }

  /**
   * A reply that missed its schema is asked for again without tools, since servers enforce a schema only then.
   * Not once a tool was called: some refuse such a history unless its tools are declared.
   */
  get #owesData(): boolean {
    if (!this.#setup.schema || this.journal.some(({ role }) => role === 'tool')) return false
    return this.#corrections > 0
  }

  get #grammar(): ModelRequest['grammar'] {
    return this.isSmall ? this.#setup.grammar : undefined
  }

  get #offeredTools(): LanguageModelV4FunctionTool[] {
    // A grammar binds from the first token, which leaves no place for a call.
    if (this.#owesData || this.#grammar) return []
    if (!this.#setup.toolsOnDemand) return this.#tools
    const instructions = this.journal.flatMap((entry) => (entry.role === 'user' ? entry.text : []))
    return toolsNamedIn(instructions, this.#tools)
  }

  get #corrections(): number {
    return this.journal.filter((entry) => entry.role === 'user' && entry.nudge === 'correction').length
  }

  get #capacity(): number {
    return (this.#limits.contextTokens - this.#limits.outputTokens) * BYTES_PER_TOKEN * this.#trust
  }

  get #pictureTokens(): number {
    return (this.room * PICTURES_SHARE) / BYTES_PER_TOKEN
  }

  get #pictures(): string {
    return picturesFolder(this.#services.home, this.#services.job.projectId)
  }

  /** Makes a message ready for the journal. */
  keep(message: Illustrated): Promise<Kept> {
    return keepPictures(this.#pictures, message, { sight: this.sight, tokens: this.#pictureTokens })
  }

  /** In a transaction. */
  append(entry: Entry): Stored {
    const { store, job } = this.#services
    const stored = appendEntry(store, job, entry)
    store.afterCommit(() => this.journal.push(stored))
    return stored
  }

  /** In a transaction. */
  trace(line: TraceLine): void {
    const { store, job } = this.#services
    trace(store, job.projectId, { taskKey: job.taskKey, agentId: job.agentId, ...line })
  }

  /** Gets the next reply, first replacing old turns by notes if it would not fit. `onReply` shares its transaction. */
  async next(onReply: (reply: Stored<'assistant'>) => void): Promise<Exclude<CallOutcome, { kind: 'overflow' }>> {
    const { leastOutput, continuesText, thinksLess } = nextRequest(this.journal)
    const { model, schema, tools } = this.#setup
    for (let shrinks = 0; shrinks <= SHRINKS;) {
      const [first] = this.journal as [Stored<'user'>]
      const all = [...this.#history, ...this.journal].sort((a, b) => a.at - b.at)
      const entries = withRecentPictures(all, first, this.#pictureTokens)
      const opening = entries.find(({ at }) => at === first.at) as Stored<'user'>
      const messages = toMessages(entries, opening)
      const size = totalSize(messages)
      const fits = size <= this.room
      const { notes, rest } = uncovered(entries)
      const covered = fits ? [] : toCondense(rest, opening, this.room * (1 - NOTES_SHARE))
      const pictures = filesOf(messages).join()
      if (!fits || this.#counted?.pictures !== filesOf(messages.slice(0, this.#counted?.messages)).join())
        this.#counted = undefined

      const outcome =
        covered.length > 0
          ? await this.#condense(opening, notes?.text, covered)
          : await this.#call({
              model: thinksLess && model.reasoning !== 'none' ? { ...model, reasoning: 'low' } : model,
              system: this.#setup.system,
              messages: await loadPictures(this.#pictures, fits ? messages : squeeze(messages, this.room)),
              tools: this.#offeredTools,
              ...(!continuesText && { schema, grammar: this.#grammar }),
              shared: first.sharedChars ? first.text.slice(0, first.sharedChars) : undefined,
              leastOutput,
              counted: this.#counted,
              onText: this.#stream,
              record: (reply) => {
                const { inputTokens } = reply
                this.#counted =
                  fits && inputTokens ? { messages: messages.length, tokens: inputTokens, pictures } : undefined
                onReply(this.append(toEntry(reply, tools)) as Stored<'assistant'>)
              },
            })
      // Sending a picture may have taught whether the model sees.
      if (pictures) this.#limits = await this.#services.models.limits(model)
      if (outcome.kind === 'overflow') {
        shrinks++
        await this.#shrink(Math.min(size, this.room))
      } else if (outcome.kind !== 'replied' || covered.length === 0) return outcome
    }
    return {
      kind: 'refused',
      message: "The model's context is too small for this job, even with its prompt shortened.",
    }
  }

  /** Makes sure that the next request is well below the size that was just refused. */
  async #shrink(refused: number): Promise<void> {
    this.#limits = await this.#services.models.limits(this.#setup.model)
    this.#trust *= Math.min(1, (this.#fixedSize + refused * 0.7) / this.#capacity)
  }

  #condense(opening: Stored<'user'>, earlier: string | undefined, covered: Stored[]): Promise<CallOutcome> {
    const material = covered.filter(({ at }) => at !== opening.at)
    const text = notesPrompt(opening.text, earlier, material, this.#capacity - NOTES_SYSTEM.length - 200)
    return this.aside(NOTES_SYSTEM, text, (written) => {
      const notes = finishNotes(written, earlier, this.room)
      this.append({ role: 'notes', text: notes, through: covered.at(-1)?.at ?? 0 })
      this.trace({ type: 'think', text: 'Condensed earlier turns into notes, to fit the context.', detail: notes })
    })
  }

  /** One call that is no turn of the conversation. `record` gets its text, in the transaction that settles it. */
  aside(system: string, text: string, record: (reply: string) => void): Promise<CallOutcome> {
    return this.#call({
      model: this.#setup.model,
      system,
      messages: [{ role: 'user', text }],
      tools: [],
      onText: () => {},
      record: ({ parts }) => record(textOf(parts)),
    })
  }

  /** One search by the model's provider. `record` runs in the transaction that settles it. */
  search(query: string, record: (found: Found) => void): Promise<CallOutcome> {
    return this.#call({
      ...searchRequest(this.#setup.model, query),
      onText: () => {},
      record: ({ parts, sources = [] }) => record({ summary: textOf(parts), sources }),
    })
  }

  readonly #stream = (text: string, offset: number): void => {
    const { id: jobId, projectId, taskKey, chatId } = this.#services.job
    this.#services.live({ type: 'stream', projectId, jobId, taskKey, chatId, offset, text })
    this.#setup.onText?.(text, offset)
  }

  #call(request: Omit<ModelRequest, 'payer' | 'abort' | 'pause' | 'mayStart' | 'onRetry'>): Promise<CallOutcome> {
    const { store, models, job, abort, pause, keep, isRunning } = this.#services
    return models.call({
      ...request,
      payer: { projectId: job.projectId, jobId: job.id, taskKey: job.taskKey, agentId: job.agentId },
      abort,
      pause,
      mayStart: () => isRunning() && !(job.lane === 'graph' && projectRow(store, job.projectId).paused),
      record: (reply: ModelReply) => keep(() => request.record(reply)),
      onRetry: (text) => keep(() => this.trace({ type: 'error', text, failed: false })),
    })
  }
}
