import { matchKey } from '../contract/names.ts'
import type { Staffing } from '../contract/work.ts'
import { avatarColor, stockProfile } from '../crews/assembly/souls.ts'
import { choosePosts, type Post } from '../crews/assembly/staffing.ts'
import { crewSeats, getBinding, listGroups } from '../crews/directory/groups.ts'
import type { JobTables } from '../jobs/tables.ts'
import type { PlanTables } from '../plans/tables.ts'
import { fromJson, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'

const db = queryBuilder<PlanTables & JobTables>()

export function previewStaffing(store: Store, projectId: string): Staffing {
  const open = store.all(
    db
      .selectFrom('tasks')
      .select(['key', 'role', 'skills'])
      .where('projectId', '=', projectId)
      .where('pinned', '=', 0)
      .where('status', '!=', 'done')
      .orderBy('position'),
  )
  const needs = open.map((task) => ({ ...task, skills: fromJson(task.skills) }))
  const posts = choosePosts(store, projectId, needs)
  const groupNames = new Map(listGroups(store).map(({ id, name }) => [id, name]))
  const seats = crewSeats(store, projectId)
  return {
    binding: getBinding(store, projectId),
    seats: seats.map((seat) => ({
      ...seat,
      groupName: groupNames.get(seat.groupId) ?? '',
      tasks: posts.find((post) => post.rule === 'seat' && post.seat.id === seat.id)?.taskKeys.length ?? 0,
      shadowed: seats.find(({ role }) => matchKey(role) === matchKey(seat.role)) !== seat,
    })),
    others: posts.flatMap((post) =>
      post.rule === 'seat' ? [] : { role: post.role, tasks: post.taskKeys.length, ...takerOf(post) },
    ),
  }
}

function takerOf(post: Post): Pick<Staffing['others'][number], 'name' | 'color' | 'source'> {
  if (post.rule === 'member') {
    const { name, color, origin } = post.agent
    return { name, color, source: origin === 'saved' || origin === 'ephemeral' ? origin : 'member' }
  }
  if (post.rule === 'saved') return { name: post.saved.name, color: post.saved.color, source: 'saved' }
  return { name: stockProfile(post.role).name, color: avatarColor(post.role), source: 'ephemeral' }
}

export function agentsOnTasks(store: Store, projectId: string): string[] {
  const running = db
    .selectFrom('jobs')
    .select('agentId')
    .distinct()
    .where('projectId', '=', projectId)
    .where('status', '=', 'running')
    .where('lane', '=', 'graph')
  return store.all(running).flatMap(({ agentId }) => agentId ?? [])
}
