import type { NotificationActionEventParams, NotificationConstructorOptions } from 'electron'
import { clip, count } from '../../contract/format.ts'
import type { HostEvent } from '../../contract/host.ts'
import { inWords } from '../../contract/in-words.ts'
import type { Call } from '../../contract/methods.ts'
import { OUTCOMES } from '../../contract/outcome.ts'
import { type ProjectSummary, UNDER_WAY } from '../../contract/projects.ts'
import type { Routine } from '../../contract/routines.ts'
import { type Signal, SIGNAL_ACTIONS, type SignalAction } from '../../contract/signals.ts'

/** About what a system shows before it cuts the text off. */
const BODY_LIMIT = 160
/** More new Signals than this at once make one notification. */
const BURST_LIMIT = 4

/** The part of Electron's `Notification` that is used. */
export interface Notice {
  show: () => void
  close: () => void
  on: ((event: 'click', listener: () => void) => unknown) &
    ((event: 'action', listener: (details: NotificationActionEventParams) => void) => unknown)
}

export interface Desktop {
  platform: NodeJS.Platform
  notice: (options: NotificationConstructorOptions) => Notice
  open: (event: HostEvent) => void
  isInFront: () => boolean
  call: Call
}

/** Keeps one native notification up for each Signal that opens while the app runs, and tells of ended runs. */
export class Notifier {
  readonly #desktop: Desktop
  /** By Signal. A notification without a reference is collected, and its handlers with it. */
  readonly #known: Map<string, Notice | undefined>
  readonly #underWay = new Set<string>()
  #lastEnding: Notice | undefined
  /** By routine. It is undefined until the routines are first listed, since what they said before then is old. */
  #news: Map<string, { id: string | undefined; notice?: Notice }> | undefined
  /** A routine tells of its run itself, once the outputs are in their folder. */
  readonly #routineRuns = new Set<string>()

  constructor(desktop: Desktop, alreadyOpen: Signal[]) {
    this.#desktop = desktop
    this.#known = new Map(alreadyOpen.map(({ id }) => [id, undefined]))
  }

  update(open: Signal[]): void {
    const ids = new Set(open.map(({ id }) => id))
    for (const [id, notice] of this.#known) {
      if (ids.has(id)) continue
      notice?.close()
      this.#known.delete(id)
    }
    const fresh = open.filter(({ id }) => !this.#known.has(id))
    const summary = fresh.length > BURST_LIMIT ? this.#summarize(fresh) : undefined
    for (const signal of fresh) this.#known.set(signal.id, summary ?? this.#raise(signal))
  }

  projectChanged({ id, title, status, problem, outcome }: ProjectSummary): void {
    if (UNDER_WAY.includes(status)) return void this.#underWay.add(id)
    if (!this.#underWay.delete(id) || this.#routineRuns.has(id) || status === 'cancelled' || this.#desktop.isInFront())
      return
    const body = problem ?? (outcome ? `The outputs are ${OUTCOMES[outcome].ready}.` : 'The plan is ready to start.')
    this.#lastEnding?.close()
    this.#lastEnding = this.#show(title, body, { type: 'open.project', projectId: id })
  }

  routinesChanged(routines: Routine[]): void {
    const known = this.#news
    this.#news = new Map()
    for (const { id, name, notify, news, lastRun } of routines) {
      if (lastRun) this.#routineRuns.add(lastRun.id)
      const told = known?.get(id)
      const isNew = known && news && news.id !== told?.id && (notify || news.kind !== 'ready')
      const target: HostEvent =
        news?.projectId && news.kind !== 'paused'
          ? { type: 'open.project', projectId: news.projectId }
          : { type: 'command', id: 'routines' }
      this.#news.set(id, { id: news?.id, notice: isNew ? this.#show(name, news.text, target) : told?.notice })
    }
  }

  #summarize(signals: Signal[]): Notice {
    return this.#show('Muster', `${count(signals.length, 'thing')} need you.`, { type: 'command', id: 'work' })
  }

  #raise({ id: signalId, projectId, projectTitle, kind, question, detail }: Signal): Notice {
    const { platform, call, open } = this.#desktop
    // On one line, since a system shows only the first few.
    const text = detail.call
      ? `${question}\n${inWords(detail.call.input).replaceAll(/[\n\r\v\f\x85\u2028\u2029]/g, ' ↵ ')}`
      : question
    // Nobody should allow a call of which they have seen only the start.
    const hasButtons = platform !== 'linux' && (!detail.call || text.length <= BODY_LIMIT)
    const buttons = hasButtons ? (Object.entries(SIGNAL_ACTIONS[kind]) as [SignalAction, string][]) : []

    const event: HostEvent = { type: 'open.signal', projectId, signalId }
    const notice = this.#show(
      projectTitle,
      text,
      event,
      buttons.map(([, label]) => label),
    )
    notice.on('action', ({ actionIndex }) => {
      const action = buttons[actionIndex]?.[0]
      // The other answers need text, which is typed in the window.
      if (action !== 'approve' && action !== 'reject') return open(event)
      call('signals.answer', { signalId, action }).catch(() => open(event))
    })
    return notice
  }

  #show(title: string, text: string, onClick: HostEvent, buttons: string[] = []): Notice {
    const body = clip(text, BODY_LIMIT)
    const notice = this.#desktop.notice({
      title,
      body: this.#desktop.platform === 'linux' ? escapeMarkup(body) : body,
      actions: buttons.map((label) => ({ type: 'button', text: label })),
    })
    notice.on('click', () => this.#desktop.open(onClick))
    notice.show()
    return notice
  }
}

/** Linux's notification servers read the body as markup, links and images included. */
function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}
