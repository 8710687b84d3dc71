import { statements } from './statements.ts'

export const jobs = statements()
