import { z } from 'zod'
import { clip } from '../contract/format.ts'
import { ask } from '../signals/signals.ts'
import type { Store } from '../store/store.ts'
import { defineTool, type Tool, WAIT } from './tool.ts'

export function askUser(store: Store): Tool {
  return defineTool({
    name: 'ask_user',
    description:
      'Ask the user a question and wait for the answer. Only for what you cannot find out or sensibly assume.',
    input: z.object({ question: z.string().trim().min(1).max(4000) }),
    effect: 'read',
    describe: ({ question }) => `Asked: ${clip(question, 200)}`,
    run:
      ({ question }, { projectId, jobId, taskKey, agentId, callKey }) =>
      () => {
        const ref = `question:${callKey}`
        const answer = ask(store, { projectId, kind: 'question', question, jobId, taskKey, agentId, ref })
        if (!answer) return WAIT
        if (answer.action === 'done') return { text: answer.note ?? '' }
        return { text: 'The user skipped this question. Use your own judgement, and say what you assumed.' }
      },
  })
}
