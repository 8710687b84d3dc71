import { statements } from './statements.ts'

export const teams = statements()
