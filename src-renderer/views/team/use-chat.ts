import { useState } from 'react'
import type { ChatPage, ChatTurn } from '../../../src-main/contract/teams.ts'
import { call } from '../../app/client.ts'
import { type Query, useQuery } from '../../app/query.ts'

interface Kept {
  tail: ChatPage | undefined
  turns: ChatTurn[]
  cursor: number | null
}

export interface ChatHistory {
  query: Query<ChatPage>
  /** All that have been loaded, oldest first. */
  turns: ChatTurn[]
  /** Undefined at the start of the chat. */
  loadEarlier: (() => Promise<void>) | undefined
}

/** Only the last page is loaded again when the chat changes. Earlier turns have ended, so they are kept as they are. */
export function useChat(chatId: string): ChatHistory {
  const query = useQuery('chats.read', { chatId }, [
    (event) => event.type === 'changed' && event.topic === 'chat' && event.ref === chatId,
  ])
  const [kept, setKept] = useState<Kept>({ tail: undefined, turns: [], cursor: null })
  const tail = query.data
  if (tail && tail !== kept.tail) {
    const overlap = kept.turns.findIndex(({ jobId }) => jobId === tail.turns[0]?.jobId)
    setKept(
      overlap < 0
        ? { tail, turns: tail.turns, cursor: tail.cursor }
        : { ...kept, tail, turns: [...kept.turns.slice(0, overlap), ...tail.turns] },
    )
  }

  async function load(before: number): Promise<void> {
    const { turns, cursor } = await call('chats.read', { chatId, before })
    setKept((now) => (now.cursor === before ? { ...now, cursor, turns: [...turns, ...now.turns] } : now))
  }

  const { turns, cursor } = kept
  return { query, turns, loadEarlier: cursor === null ? undefined : () => load(cursor) }
}
