import { clip } from '../../contract/format.ts'
import type { Signal } from '../../contract/signals.ts'
import { addDirection } from '../../projects/directions.ts'
import type { Store } from '../../store/store.ts'
import type { TaskRow } from '../tables.ts'
import { findTask } from '../tasks.ts'

// The user's answers and edits become directions here.

const EDIT_SHOWN = 1500

export const aboutTask = ({ title }: TaskRow): string => `the task "${title}"`

export function recordAnswer(store: Store, { projectId, kind, question, taskKey, answer }: Signal): void {
  const text = answer?.note?.trim()
  // The text of a person's step is that task's result, and reaches what builds on it as such.
  if (!answer || !text || (kind === 'task' && answer.action === 'done')) return
  if (kind === 'question') return addDirection(store, projectId, { kind: 'answer', about: question, text, taskKey })
  const task = taskKey !== null && kind !== 'approval' && findTask(store, { projectId, key: taskKey })
  const about = task ? aboutTask(task) : `the request "${question}"`
  addDirection(store, projectId, { kind: answer.action === 'changes' ? 'change' : 'note', about, text, taskKey })
}

/** Keeps the lines that the user has changed, so that no later attempt or review changes them back. */
export function recordEdit(store: Store, projectId: string, about: string, before: string, after: string): void {
  const linesOnlyIn = (text: string, other: string): string => {
    const shared = new Set(other.split('\n').map((line) => line.trim()))
    const lines = text.split('\n').filter((line) => line.trim() && !shared.has(line.trim()))
    return clip(lines.join('\n'), EDIT_SHOWN)
  }
  const [removed, added] = [linesOnlyIn(before, after), linesOnlyIn(after, before)]
  const text = [removed && `Took out: ${removed}`, added && `Put in: ${added}`].filter(Boolean).join('\n')
  if (text) addDirection(store, projectId, { kind: 'edit', about, text })
}
