import type { NotificationActionEventParams, NotificationConstructorOptions } from 'electron'
import { clip, count } from '../../contract/format.ts'
import type { HostEvent } from '../../contract/host.ts'
import type { Call } from '../../contract/methods.ts'
import type { Signal, SignalAction } from '../../contract/signals.ts'
import { SIGNAL_ACTIONS } from '../../contract/signals.ts'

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
  call: Call
}

/** Keeps one native notification up for each Signal that opens while the app runs. */
export class Notifier {
  readonly #desktop: Desktop
  /** By Signal. A notification without a reference is collected, and its handlers with it. */
  readonly #known: Map<string, Notice | undefined>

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

  #summarize(signals: Signal[]): Notice {
    const notice = this.#desktop.notice({ title: 'Muster', body: `${count(signals.length, 'thing')} need you.` })
    notice.on('click', () => this.#desktop.open({ type: 'command', id: 'work' }))
    notice.show()
    return notice
  }

  #raise(signal: Signal): Notice {
    const { platform, call } = this.#desktop
    const { call: toolCall } = signal.detail
    const text = toolCall ? `${signal.question}\n${JSON.stringify(toolCall.input)}` : signal.question
    const body = clip(text, BODY_LIMIT)
    // Nobody should allow a call of which they have seen only the start.
    const hasButtons = platform !== 'linux' && (!toolCall || body === text)
    const buttons = hasButtons ? (Object.entries(SIGNAL_ACTIONS[signal.kind]) as [SignalAction, string][]) : []

    const notice = this.#desktop.notice({
      title: signal.projectTitle,
      body: platform === 'linux' ? escapeMarkup(body) : body,
      actions: buttons.map(([, label]) => ({ type: 'button', text: label })),
    })
    const open = (): void =>
      this.#desktop.open({ type: 'open.signal', projectId: signal.projectId, signalId: signal.id })
    notice.on('click', open)
    notice.on('action', ({ actionIndex }) => {
      const action = buttons[actionIndex]?.[0]
      // The other answers need text, which is typed in the window. It also explains a refusal.
      if (action === 'approve' || action === 'reject')
        call('signals.answer', { signalId: signal.id, action }).catch(open)
      else open()
    })
    notice.show()
    return notice
  }
}

/** Linux's notification servers read the body as markup, links and images included. */
function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}
