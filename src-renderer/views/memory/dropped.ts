import { create } from 'zustand'
import type { PlaybookReading } from '../../../src-main/contract/memory.ts'
import { call } from '../../app/client.ts'
import { navigate } from '../../app/navigation.ts'

export interface Dropped extends PlaybookReading {
  paths: string[]
}

/** The playbooks that wait for the user's yes. */
export const useDropped = create<{ dropped?: Dropped }>(() => ({}))

export async function reviewPlaybooks(paths: string[]): Promise<void> {
  if (paths.length === 0) return
  useDropped.setState({ dropped: { ...(await call('playbooks.read', { paths })), paths } })
  navigate({ view: 'settings', at: 'memory' })
}
