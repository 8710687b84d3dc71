import { ArrowRight, GitFork } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Project } from '../../../src-main/contract/projects.ts'
import type { Handoff } from '../../../src-main/contract/teams.ts'
import { useAgents } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { formatClock } from '../../ui/format.ts'
import { Column, Section } from '../../ui/page.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Status } from '../../ui/status.tsx'
import { Ago, Elapsed } from '../../ui/time.tsx'
import { AgentLink, HandoffAction } from './mirror.tsx'
import { handoffState } from './states.ts'

const PAGE = 100

/** The handoffs as trees, one for each message that set work going, newest first. */
export function Activity({ project }: { project: Project }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const query = useQuery('handoffs.list', { projectId: project.id, limit }, ['handoffs'])
  return (
    <Loaded query={query}>
      {({ handoffs, more }) => {
        const trees = toTrees(handoffs)
        if (trees.length === 0) {
          return (
            <Empty icon={GitFork} title="No handoffs yet">
              When an agent gives a colleague part of its work, you can follow it here.
            </Empty>
          )
        }
        return (
          <Column>
            <Section title="Activity" hint="What the agents have handed to each other.">
              {trees.map((tree) => (
                <div key={tree[0]?.id} className="card px-4">
                  <Branches project={project} tree={tree} parentId={null} />
                </div>
              ))}
              {more && <Button onClick={() => setLimit(limit + PAGE)}>Show earlier ones</Button>}
            </Section>
          </Column>
        )
      }}
    </Loaded>
  )
}

/** Newest first. A retry that a later message led to has that message's root, but is shown with the attempt that it follows. */
function toTrees(handoffs: Handoff[]): Handoff[][] {
  const treeOf = new Map<string | null, Handoff[]>()
  for (const handoff of handoffs) {
    const tree = treeOf.get(handoff.rootId) ?? treeOf.get(handoff.retryOf) ?? []
    tree.push(handoff)
    treeOf.set(handoff.rootId, tree).set(handoff.id, tree)
  }
  return [...new Set(treeOf.values())].reverse()
}

function Branches({
  project,
  tree,
  parentId,
}: {
  project: Project
  tree: Handoff[]
  parentId: string | null
}): ReactNode {
  const level = tree.filter((handoff) => handoff.parentId === parentId)
  if (level.length === 0) return null
  return (
    <ul className={cx('divide-y', parentId && 'mb-3 ml-2.5 border-l pl-4')}>
      {level.map((handoff) => (
        <li key={handoff.id}>
          <Row project={project} handoff={handoff} />
          <Branches project={project} tree={tree} parentId={handoff.id} />
        </li>
      ))}
    </ul>
  )
}

function Row({ project, handoff }: { project: Project; handoff: Handoff }): ReactNode {
  const { senderId, recipientId, task, status, result, retryOf, deadline, createdAt, finishedAt } = handoff
  const agents = useAgents(project.id)
  return (
    <div className="flex flex-col gap-0.5 pt-3 pb-2">
      <div className="mb-0.5 flex items-center gap-2">
        <AgentLink projectId={project.id} agent={agents.get(senderId)} />
        <ArrowRight className="size-3.5 text-faint" aria-label="to" />
        <AgentLink projectId={project.id} agent={agents.get(recipientId)} />
      </div>
      <p className="line-clamp-2 wrap-anywhere">{task}</p>
      {result && (
        <p className={cx('line-clamp-2 wrap-anywhere', status === 'error' ? 'text-fail' : 'text-muted')}>{result}</p>
      )}
      <div className="-mr-2 flex h-6 items-center gap-3">
        <Status state={handoffState(handoff)} className="text-sm" />
        <p className="grow truncate text-sm text-muted">
          {retryOf && 'Another try · '}
          <Ago at={createdAt} /> · <Elapsed from={createdAt} to={finishedAt} />
          {finishedAt === null && deadline !== null && ` · until ${formatClock(deadline)}`}
        </p>
        {!project.trashed && <HandoffAction handoff={handoff} />}
      </div>
    </div>
  )
}
