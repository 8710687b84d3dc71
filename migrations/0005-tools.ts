import { statements } from './statements.ts'

export const tools = statements(
  `create table webSettings (id integer primary key check (id = 1), value text not null) strict`,
  `create table knownUrls (
    projectId text not null references projects,
    url text not null,
    primary key (projectId, url)
  ) strict, without rowid`,
  `create table mcpServers (
    name text primary key,
    target text not null,
    configRef text not null,
    trusted text not null,
    problem text,
    tools text not null
  ) strict`,
  `create table repos (
    projectId text primary key references projects,
    origin text not null,
    base text not null,
    baseTree text not null,
    wasDirty integer not null,
    branch text,
    appliedTree text,
    testedTree text,
    testedBy integer,
    test text
  ) strict`,
)
