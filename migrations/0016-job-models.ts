import { statements } from './statements.ts'

export const jobModels = statements(
  `alter table projects add column fastModel text`,
  `alter table projects add column reviewModel text`,
  `alter table savedAgents add column model text`,
  `alter table tasks add column model text not null default 'main'`,
  `alter table jobs add column isFast integer not null default 0`,
  `alter table jobs add column awaitsModel integer not null default 0`,
  `create table digests (
    projectId text not null references projects,
    hash text not null,
    notes text not null,
    primary key (projectId, hash)
  ) strict`,
)
