import { statements } from './statements.ts'

export const plans = statements()
