import type { Interface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { explain } from '../../contract/errors.ts'
import { type Answer, type Signal, SIGNAL_ACTIONS, signalAction } from '../../contract/signals.ts'
import type { Session } from './session.ts'
import { NEEDS_TEXT, recordedLine, signalLinesWithOutput } from './signal-lines.ts'
import { bold, printError, withOutputHeld, writeLines } from './terminal.ts'

/** What was typed before a question appeared arrives within this time, and must not answer it. */
const TYPED_AHEAD_MS = 100

interface Choice {
  label: string
  /** Without one, the Signal stays open. */
  answer?: Answer
}

interface Wait {
  projectId: string
  /** Resolves once nothing more can happen without an answer. */
  settled: () => Promise<void>
  concerns?: (signal: Signal) => boolean
}

/** Waits until the work has settled, and gives false at Ctrl-C. In a terminal it asks each Signal as it is raised. */
export async function waitAsking(session: Session, wait: Wait): Promise<boolean> {
  if (session.flags.json || !process.stdin.isTTY || !process.stdout.isTTY)
    return session.untilInterrupted(wait.settled())
  const ended = new AbortController()
  return session.untilInterrupted(askUntilSettled(session, wait, ended.signal), () => ended.abort())
}

async function askUntilSettled(session: Session, wait: Wait, interrupted: AbortSignal): Promise<void> {
  const { engine } = session
  const { projectId, settled, concerns = () => true } = wait
  const left = new Set<string>()
  let onChange = (): void => {}
  const unsubscribe = engine.subscribe(
    (events) => events.some((event) => event.type === 'changed' && event.topic === 'signals') && onChange(),
    ['changed'],
  )
  const open = (): Promise<Signal[]> => engine.call('signals.list', { projectId })
  try {
    for (let isSettled = false; !interrupted.aborted;) {
      const changed = new Promise<false>((resolve) => (onChange = () => resolve(false)))
      const signal = (await open()).find((one) => concerns(one) && !left.has(one.id))
      if (!signal) {
        if (isSettled) return
        isSettled = await Promise.race([settled().then(() => true), changed])
        continue
      }
      // The app may answer it meanwhile.
      const closed = new AbortController()
      onChange = () => void open().then((all) => all.some(({ id }) => id === signal.id) || closed.abort(), printFailure)
      const answer = await ask(session, signal, AbortSignal.any([interrupted, closed.signal]))
      onChange = () => {}
      if (answer) await record(session, signal, answer).catch(printFailure)
      else left.add(signal.id)
      if (closed.signal.aborted) session.report('That no longer waits for you.')
      isSettled = false
    }
  } finally {
    unsubscribe()
  }
}

const printFailure = (error: unknown): void => printError(explain(error))

async function record({ call, report }: Session, { id }: Signal, answer: Answer): Promise<void> {
  report(await recordedLine(call, await call('signals.answer', { signalId: id, ...answer })), '')
}

function choicesFor({ kind, detail }: Signal): Choice[] {
  const choices: Choice[] = Object.entries(SIGNAL_ACTIONS[kind]).map(([action, label]) => ({
    label,
    answer: { action: signalAction.parse(action) },
  }))
  if (detail.grant) {
    const label = `Allow from now on in this project: ${detail.grant.label}`
    choices.splice(1, 0, { label, answer: { action: 'approve', remember: true } })
  }
  return [...choices, { label: 'Leave it for later' }]
}

/** Gives nothing if the user leaves the Signal open, ends the input, or `stop` comes first. */
async function ask({ call }: Session, signal: Signal, stop: AbortSignal): Promise<Answer | undefined> {
  const choices = choicesFor(signal)
  const menu = choices.map(({ label }, at) => ['  ', bold(`${at + 1}`), '  ', label])
  const lines = await signalLinesWithOutput(call, signal, menu)
  const { createInterface } = await import('node:readline/promises')
  writeLines(process.stdout, ['', ...lines])
  return withOutputHeld(async () => {
    const closed = new AbortController()
    const reader = createInterface({ input: process.stdin, output: process.stdout, prompt: '' })
    // Readline takes Ctrl-C for itself.
    reader.on('SIGINT', () => process.emit('SIGINT', 'SIGINT')).on('close', () => closed.abort())
    const either = AbortSignal.any([stop, closed.signal])
    try {
      await sleep(TYPED_AHEAD_MS)
      reader.write(null, { ctrl: true, name: 'u' })
      return await choose(reader, choices, either)
    } catch (error) {
      if (!either.aborted) throw error
      return undefined
    } finally {
      reader.close()
    }
  })
}

async function choose(reader: Interface, choices: Choice[], signal: AbortSignal): Promise<Answer | undefined> {
  for (;;) {
    const choice = choices[Number(await reader.question(`Choose 1 to ${choices.length}: `, { signal })) - 1]
    if (!choice) continue
    const { answer } = choice
    if (!answer || !NEEDS_TEXT.has(answer.action)) return answer
    const note = await reader.question(answer.action === 'changes' ? 'What should change? ' : 'Your answer: ', {
      signal,
    })
    if (note.trim()) return { ...answer, note }
  }
}
