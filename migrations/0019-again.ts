import { statements } from './statements.ts'

export const again = statements(
  `alter table projects add column seriesId text`,
  `alter table projects add column fresh integer not null default 0`,
  `alter table projects add column staysLocal integer not null default 0`,
  `create index projectsBySeries on projects (seriesId) where seriesId is not null`,
  `alter table directions add column carried integer not null default 0`,
  `alter table tasks add column reuse integer not null default 0`,
  `alter table tasks add column basis text`,
  `alter table tasks add column footprint text`,
  `alter table tasks add column reusedAt integer`,
  `create table outputTexts (
    projectId text not null references projects,
    path text not null,
    stamp text not null,
    hash text not null,
    text text not null,
    primary key (projectId, path)
  ) strict`,
)
