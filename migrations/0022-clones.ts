import { statements } from './statements.ts'

export const clones = statements(
  `alter table repos add column withUncommitted integer not null default 0`,
  `alter table repos add column conventions text`,
)
