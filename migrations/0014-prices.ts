import { statements } from './statements.ts'

/** A later statement overrules an earlier one, and a newer row an older one. */
const collectPrices = (table: string, column: string, where = 'true', order = 'rowid'): string[] => [
  `replace into prices
    select ${column} ->> 'connectionId', ${column} ->> 'model', ${column} -> 'price' from ${table}
    where ${where} and ${column} -> 'price' is not null order by ${order}`,
  `update ${table} set ${column} = json_remove(${column}, '$.price') where ${where} and ${column} is not null`,
]

export const prices = statements(
  `create table prices (
    connectionId text not null,
    model text not null,
    price text not null,
    primary key (connectionId, model)
  ) strict, without rowid`,
  ...collectPrices('chats', 'model'),
  ...collectPrices('projects', 'model'),
  ...collectPrices('settings', 'value', `key = 'model'`, 'key'),
  `create table overruns (
    connectionId text not null,
    model text not null,
    thinkingTokens integer not null,
    markup real not null,
    primary key (connectionId, model)
  ) strict, without rowid`,
  `alter table ledger add column guessed integer not null default 0`,
  `alter table ledger add column cutOffUsd real`,
  `update ledger set guessed = 1 where costUsd is null`,
  `create index guessedCalls on ledger (connectionId, model) where guessed = 1`,
  // A connection Signal held its whole project, and now names the model and who waits for it.
  `update signals set detail = json_object(
    'model', json((select json_object('connectionId', model ->> 'connectionId', 'model', model ->> 'model')
      from projects where id = signals.projectId and model is not null)),
    'waiting', json((select json_group_array(distinct coalesce(chatId, agentId, kind))
      from jobs where projectId = signals.projectId and status = 'queued'))
  ) where kind = 'connection' and status = 'open'`,
)
