import { statements } from './statements.ts'

export const keeping = statements(
  `create table pieces (
    projectId text not null references projects,
    hash blob not null,
    content blob not null,
    unique (projectId, hash)
  ) strict`,
  `alter table versions add column pieces blob`,
  `alter table versions add column sourcePieces blob`,
  `alter table repos add column testWrites text`,
  `create table typedTexts (
    projectId text not null references projects,
    key text not null,
    value text not null,
    primary key (projectId, key)
  ) strict`,
)
