import { statements } from './statements.ts'

export const scripts = statements(`alter table versions add column script text`)
