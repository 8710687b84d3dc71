import { matchKey } from '../contract/names.ts'
import type { Staffing } from '../contract/work.ts'
import { crewSeats, getBinding, listGroups } from '../crews/groups.ts'
import { stockProfile } from '../crews/souls.ts'
import { choosePosts } from '../crews/staffing.ts'
import type { PlanTables } from '../plans/tables.ts'
import { fromJson, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'

const db = queryBuilder<PlanTables>()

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
    others: posts.flatMap((post) => {
      if (post.rule === 'seat') return []
      const { name } =
        post.rule === 'member' ? post.agent : post.rule === 'saved' ? post.saved : stockProfile(post.role)
      return { role: post.role, name, source: post.rule, tasks: post.taskKeys.length }
    }),
  }
}
