import type { Group, Seat } from '../../../src-main/contract/crews.ts'
import type { MethodInput, MethodResult } from '../../../src-main/contract/methods.ts'
import { type Query, useQuery } from '../../app/query.ts'

export type Crews = MethodResult<'crews.list'>
export type HolderInput = MethodInput<'seats.save'>['holder']

export function useCrews(): Query<Crews> {
  return useQuery('crews.list', {}, ['crews'])
}

export function seatsOf(groups: Group[], holderId: string): Seat[] {
  return groups.flatMap(({ seats }) => seats).filter(({ holder }) => holder.id === holderId)
}
