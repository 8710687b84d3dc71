import { type ModelCall, useTool } from './model-server.ts'
import { seededRandom } from './plans.ts'

/**
 * A model that breaks the conventions at random: notes for documents, documents for notes, no edit, and stray files.
 * Each document has a `text-N` of its own and no note has one, so a test can tell where each has gone.
 */
export function unrulyModel(seed: number) {
  const random = seededRandom(seed)
  const pick = <Item>(...items: Item[]) => items[Math.floor(random() * items.length)]!
  let documents = 0
  /** By task: the document that its last reply was, and the first one that was due to become its file. */
  const lastReplies = new Map<string, string | undefined>()
  const firstDocuments = new Map<string, string>()
  const attempts = new Map<string, number>()
  const wroteItsFile = new Set<string>()
  /** "path: text" for all that the reviewer has passed. */
  const passed = new Set<string>()

  function review(prompt: string) {
    const shown = prompt.matchAll(/^# Output: (.*)$[^]*?<content>\n([^]*?)\n<\/content>/gm)
    const outputs = Array.from(shown, ([, path, text]) => {
      const verdict = pick(...Array(8).fill('passed'), 'changes', 'changes', 'could_not_check')
      if (verdict === 'passed') passed.add(`${path}: ${text}`)
      return { path, verdict, reasons: ['It reads so.'] }
    })
    return JSON.stringify({ outputs })
  }

  function script({ kind, task = '', prompt, turn }: ModelCall) {
    if (kind === 'review') return review(prompt)
    if (turn === 0) attempts.set(task, (attempts.get(task) ?? 0) + 1)
    const isFirst = attempts.get(task) === 1
    // A reply that is followed by another turn has been sent back, and the model has been told so.
    lastReplies.set(task, undefined)
    if (isFirst) firstDocuments.delete(task)

    const text = `text-${++documents}.`
    const document = `# On ${task}\n\nThis is ${text}`
    const file = /^The user gets ([\w.-]+\.md)/m.exec(prompt)?.[1] ?? `${task}.md`
    const isLeaf = !prompt.includes('Later tasks get your reply')
    const move = isLeaf ? pick('document', 'document', 'note', 'note', 'write', 'stray') : 'document'
    if (move === 'write') wroteItsFile.add(task)
    if (move === 'write' || move === 'stray') {
      const path = move === 'write' ? file : `stray-${task}.md`
      const steps = [useTool('files_read', { path }), useTool('files_write', { path, content: document })]
      return { calls: steps.flatMap(({ calls }) => calls!) }
    }
    if (move === 'document') {
      lastReplies.set(task, text)
      if (isFirst && isLeaf && !wroteItsFile.has(task)) firstDocuments.set(task, text)
      return document
    }
    const claim = `Done. I have created ${file}`
    if (!prompt.includes('# Changes asked for')) return claim
    return pick(claim, 'I have changed it.', 'Sorry, I cannot.', 'Ist erledigt.', 'UNCHANGED: It is right as it is.')
  }

  function reset() {
    for (const record of [lastReplies, firstDocuments, attempts, wroteItsFile, passed]) record.clear()
  }
  return { script, reset, lastReplies, firstDocuments, passed }
}
