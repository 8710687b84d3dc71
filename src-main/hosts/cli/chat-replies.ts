import type { Call } from '../../contract/methods.ts'
import type { Chat } from '../../contract/teams.ts'

export interface ChatReply {
  /** The agent's name, or the conversation's title. */
  from: string
  reply: string
}

/** The last reply of each of these chats that has finished, but for those that answered a colleague. */
export async function lastReplies(call: Call, projectId: string, chats: Chat[]): Promise<ChatReply[]> {
  const agents = await call('agents.list', { projectId })
  const replies: ChatReply[] = []
  for (const { id: chatId, agentId, title } of chats.filter(({ state }) => state === 'idle')) {
    const messages = (await call('chats.read', { chatId, limit: 1 })).turns.flatMap((turn) => turn.messages)
    const last = messages.findLast((message) => message.kind === 'reply')
    if (last?.kind !== 'reply' || messages[0]?.kind === 'assignment') continue
    replies.push({ from: agents.find(({ id }) => id === agentId)?.name ?? title ?? 'Reply', reply: last.text })
  }
  return replies
}
