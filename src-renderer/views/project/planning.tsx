import { CircleDashed } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLiveText } from '../../app/live.ts'
import { useProjectSummary } from '../../app/projects.ts'
import { Column } from '../../ui/page.tsx'
import { Status, STATES } from '../../ui/status.tsx'
import { useScope } from './scope.tsx'
import { titlesSoFar } from './titles.ts'

/** The brief, and the plan's tasks as the planner writes them. */
export function Planning({ brief }: { brief: string }): ReactNode {
  const { projectId } = useScope()
  const hold = useProjectSummary(projectId)?.hold
  const titles = titlesSoFar(useLiveText({ projectId, taskKey: null }))
  return (
    <Column>
      <p className="line-clamp-8 max-w-130 border-l-2 border-line-strong pl-4 text-prose wrap-break-word whitespace-pre-wrap">
        {brief}
      </p>
      <section aria-label="The plan so far" className="flex flex-col gap-2">
        <Status
          className="mb-1 font-medium"
          state={hold ? STATES[hold] : { ...STATES.planning, word: 'Working out the plan' }}
        />
        {titles.map((title, index) => (
          <p key={index} className="card flex h-9 items-center gap-2 px-3">
            <CircleDashed className="size-3.5 text-faint" />
            <span className="truncate">{title}</span>
          </p>
        ))}
      </section>
    </Column>
  )
}
