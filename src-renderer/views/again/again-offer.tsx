import { Repeat } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { seriesTitle } from '../../../src-main/contract/again.ts'
import { BRIEF_LIMIT } from '../../../src-main/contract/projects.ts'
import { openAgain } from '../../app/again.ts'
import { useQuery } from '../../app/query.ts'
import { useLatest } from '../../app/use-latest.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Ago } from '../../ui/time.tsx'

const TYPING_PAUSE_MS = 300

interface OfferProps {
  brief: string
  attachments: string[]
  onStarted: () => void
}

/** Shows nothing unless the brief asks for an earlier job. */
export function AgainOffer({ brief, attachments, onStarted }: OfferProps): ReactNode {
  const [typed, setTyped] = useState(brief)
  useEffect(() => {
    const timer = setTimeout(() => setTyped(brief), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [brief])
  const meant = useLatest(useQuery('projects.meant', { brief: typed.slice(0, BRIEF_LIMIT), attachments }).data)
  if (!meant) return null
  const run = (
    <Button size="sm" onClick={() => openAgain({ projectId: meant.id, attachments, onStarted })}>
      Run it again…
    </Button>
  )
  return (
    <Notice icon={Repeat} action={run}>
      Do you mean <span className="font-medium">{seriesTitle(meant.title)}</span>? It last ran{' '}
      <Ago at={meant.createdAt} />.
    </Notice>
  )
}
